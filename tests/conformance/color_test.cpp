// The 8-bit colour spaces are tested through their drop-ins, in tests/opencv.
#include <opencv2/imgproc.hpp>
#include <texflow/color.hpp>
#include <texflow/overlay.hpp>
#include <texflow/video.hpp>

#include "runtime/core/numbers.hpp"
#include "tests/support/conformance.hpp"

namespace texflow::test::colours {
namespace {

constexpr Size colour_size{263, 19};

cv::Mat converted(const cv::Mat& input, int code) {
  cv::Mat result;
  cv::cvtColor(input, result, code);
  return result;
}

/// Gives `change` each pixel as four doubles where white is 1, and keeps as many channels.
template <class Change>
cv::Mat each_pixel(const cv::Mat& input, double white, Change change) {
  cv::Mat result = to_double(input) / white;
  for (int y = 0; y < result.rows; ++y) {
    for (int x = 0; x < result.cols; ++x) {
      cv::Vec4d pixel;
      std::copy_n(result.ptr<double>(y, x), result.channels(), pixel.val);
      change(pixel, x, y);
      std::copy_n(pixel.val, result.channels(), result.ptr<double>(y, x));
    }
  }
  return result * white;
}

CONFORMANCE("Colour spaces match cvtColor", "[color]", 8) {
  struct Codes {
    Space space;
    int forward;
    int back;
  };
  const auto [space, forward, back] = sample.each_of<Codes>({{Space::hsv, cv::COLOR_BGR2HSV, cv::COLOR_HSV2BGR},
                                                             {Space::lab, cv::COLOR_BGR2Lab, cv::COLOR_Lab2BGR},
                                                             {Space::hls, cv::COLOR_BGR2HLS, cv::COLOR_HLS2BGR},
                                                             {Space::ycrcb, cv::COLOR_BGR2YCrCb, cv::COLOR_YCrCb2BGR}});
  const bool inverse = sample.each_of({false, true});
  const Depth depth = sample.each_of({Depth::f32, Depth::u8});
  const cv::Mat colours = picture(colour_size, make_format(depth, 3));
  // OpenCV's tables for the sRGB curve and for Lab are coarser than our floats.
  const double relative = space != Space::lab ? 1e-5 : inverse ? 2e-4 : 0.5 / 360;
  sample.add({.name = fmt::format("code {}", inverse ? back : forward),
              .filter = inverse ? Filter(FromSpace({space, Color::Order::bgr})) : ToSpace({space, Color::Order::bgr}),
              .inputs = {inverse ? converted(colours, forward) : colours},
              .reference = [code = inverse ? back : forward](const Mats& inputs) { return converted(inputs[0], code); },
              .tolerance = {.relative = relative, .range = inverse || space == Space::ycrcb ? 1.0 : 360.0},
              .place = sample.place()});
}

CONFORMANCE("16-bit colours come back from each space, with their alpha", "[color]", 2) {
  const Space space = sample.each_of({Space::lab, Space::hsv, Space::hls, Space::ycrcb});
  // A level of hue, or of Lab's a in a dark channel, is worth several of a colour.
  sample.add({.name = fmt::format("space {} and back", static_cast<int>(space)),
              .filter = ToSpace({space}) | FromSpace({space}),
              .inputs = {picture(colour_size, Format::u16x4)},
              .reference = [](const Mats& inputs) { return inputs[0]; },
              .tolerance = {.levels = space == Space::lab     ? 50.0
                                      : space == Space::ycrcb ? 20.0
                                                              : 5.0}});
}

double torch_grey(const cv::Vec4d& p, int colours) {
  return colours == 1 ? p[0] : 0.2989 * p[0] + 0.587 * p[1] + 0.114 * p[2];
}

/// By way of HSV, with the six cases of the textbooks.
void turn_hue(cv::Vec4d& p, double turns) {
  const double high = std::max({p[0], p[1], p[2]});
  const double low = std::min({p[0], p[1], p[2]});
  if (high == low) return;
  const double range = high - low;
  const double from = high == p[0]   ? (p[1] - p[2]) / range
                      : high == p[1] ? 2 + (p[2] - p[0]) / range
                                     : 4 + (p[0] - p[1]) / range;
  const double hue = std::fmod(from + 6 * turns + 12, 6);
  const double falling = high - range * (hue - std::floor(hue));
  const double rising = high + low - falling;
  const std::array<cv::Vec3d, 6> sectors{{{high, rising, low},
                                          {falling, high, low},
                                          {low, high, rising},
                                          {low, falling, high},
                                          {rising, low, high},
                                          {high, low, falling}}};
  std::copy_n(sectors.at(static_cast<std::size_t>(hue)).val, 3, p.val);
}

CONFORMANCE("Adjust follows torchvision's formulas", "[color]", 6) {
  const int channels = sample.each_of({3, 4, 1, 2});
  const Depth depth = sample.each_of({Depth::u8, Depth::f32, Depth::u16});
  const double contrast = sample.one_of({1.3, 1.0});
  const auto reference = [=, colours = channels > 2 ? 3 : 1](const Mats& inputs) {
    const auto blend = [&](cv::Vec4d& p, double factor, double other) {
      for (int c = 0; c < colours; ++c) p[c] = std::clamp(factor * p[c] + (1 - factor) * other, 0.0, 1.0);
    };
    double total = 0;
    const cv::Mat brighter = each_pixel(inputs[0], full_scale(depth), [&](cv::Vec4d& p, int, int) {
      blend(p, 1.2, 0);
      total += torch_grey(p, colours);
    });
    return each_pixel(brighter, full_scale(depth), [&](cv::Vec4d& p, int, int) {
      blend(p, contrast, total / static_cast<double>(brighter.total()));
      blend(p, 0.8, torch_grey(p, colours));
      if (colours == 3) turn_hue(p, -0.3);
    });
  };
  for (const Size size : {Size{263, 131}, Size{1, 1}}) {
    sample.add({fmt::format("adjust contrast {}", contrast),
                Adjust({1.2, contrast, 0.8, -0.3}),
                {picture(size, make_format(depth, channels))},
                reference});
  }
}

CONFORMANCE("Transform matches cv::transform, and may leave alpha alone", "[color]", 1) {
  const Depth depth = sample.each_of({Depth::u8, Depth::s16, Depth::f32});
  const cv::Matx<double, 4, 5> whole{0.4, 0.7, -0.2, 0, 1, 0, 1, 0.5, 0, 0, 0.3, 0.3, 0.3, 0, -1, 0, 0, 0, 1, 0};
  sample.add({"transform",
              Transform({{0.4, 0.7, -0.2, 0, 1, 0.5, 0.3, 0.3, 0.3}, {1, 0, -1}}),
              {picture(colour_size, make_format(depth, 4))},
              [=](const Mats& inputs) {
                cv::Mat result;
                cv::transform(to_double(inputs[0]), result, whole);
                return result;
              }});
}

CONFORMANCE("Demosaic is identical to cvtColor", "[color]", 4) {
  using enum Demosaic::Pattern;
  const auto [pattern, code] = sample.each_of<std::pair<Demosaic::Pattern, int>>({{grbg, cv::COLOR_BayerGB2RGB},
                                                                                  {rggb, cv::COLOR_BayerBG2RGB},
                                                                                  {gbrg, cv::COLOR_BayerGR2RGB},
                                                                                  {bggr, cv::COLOR_BayerRG2RGB}});
  const Format format = sample.each_of({Format::u8x1, Format::u16x1});
  const Place place = sample.place();
  for (const Size size : {awkward_sizes(format).front(), Size{257, 17}, Size{16, 6}, Size{3, 3}}) {
    sample.add({fmt::format("demosaic {}", code),
                Demosaic({pattern}),
                {picture(size, format)},
                [code = code](const Mats& inputs) { return converted(inputs[0], code); },
                identical(),
                place});
  }
}

/// BT.709's limited range, from its formulas.
cv::Mat frame_model(const cv::Mat& rgb, bool interleaved) {
  cv::Mat yuv;
  const cv::Matx13d luma(0.2126, 0.7152, 0.0722);
  cv::Mat matrix;
  cv::vconcat(Mats{cv::Mat(luma * (219 / 255.0)), cv::Mat((cv::Matx13d(0, 0, 1) - luma) * (224 / 255.0 / 1.8556)),
                   cv::Mat((cv::Matx13d(1, 0, 0) - luma) * (224 / 255.0 / 1.5748))},
              matrix);
  cv::transform(to_double(rgb.channels() == 4 ? converted(rgb, cv::COLOR_RGBA2RGB) : rgb), yuv, matrix);
  Mats planes;
  cv::split(yuv + cv::Scalar(16, 128, 128), planes);
  Mats chromas(2);
  for (std::size_t c = 0; c < 2; ++c) cv::resize(planes[c + 1], chromas[c], {}, 0.5, 0.5, cv::INTER_AREA);
  cv::Mat below;
  if (interleaved) cv::merge(chromas, below);
  if (!interleaved) cv::vconcat(chromas, below);
  planes[0].push_back(below.reshape(1, rgb.rows / 2));
  return planes[0];
}

CONFORMANCE("ToNv12 and ToI420 match a model", "[video]", 4) {
  const bool interleaved = sample.each_of({true, false});
  const Format format = sample.each_of({Format::u8x3, Format::u8x4});
  const Place place = sample.place();
  const ToNv12::Options options{.standard = ToNv12::Standard::bt709};
  for (const Size size : {Size{544, 10}, Size{90, 8}, Size{2, 2}}) {
    sample.add({interleaved ? "to_nv12" : "to_i420",
                interleaved ? Filter(ToNv12(options)) : ToI420(options),
                {picture(size, format)},
                [=](const Mats& inputs) { return frame_model(inputs[0], interleaved); },
                {},
                place});
  }
}

CONFORMANCE("Stacked frames in OpenCV's fixed point are identical to cvtColor", "[video]", 2) {
  const bool interleaved = sample.each_of({true, false});
  const FromNv12::Options options{.like = FromNv12::Like::opencv, .stacked = true};
  const int code = interleaved ? cv::COLOR_YUV2RGB_NV12 : cv::COLOR_YUV2RGB_I420;
  const Place place = sample.place();
  for (const Size size : {Size{278, 15}, Size{2, 3}}) {
    sample.add({fmt::format("stacked {}", code),
                interleaved ? Filter(FromNv12(options)) : FromI420(options),
                {picture(size, Format::u8x1)},
                [=](const Mats& inputs) { return converted(inputs[0], code); },
                identical(),
                place});
  }
}

/// Premultiplied RGBA at a point of a picture that is shrunk by `step`, under Pillow's tent.
cv::Vec4d under_tent(const cv::Mat_<cv::Vec4b>& logo, cv::Point at, cv::Point2d step) {
  cv::Vec4d sum;
  double total = 0;
  const auto tent = [](int tap, int index, double by) {
    return std::max(1 - std::abs(tap + 0.5 - (index + 0.5) * by) / std::max(by, 1.0), 0.0);
  };
  for (int y = 0; y < logo.rows; ++y) {
    for (int x = 0; x < logo.cols; ++x) {
      const cv::Vec4d p = cv::Vec4d(logo(y, x)) / 255;
      const double weight = tent(x, at.x, step.x) * tent(y, at.y, step.y);
      sum += cv::Vec4d(p[0], p[1], p[2], 1) * p[3] * weight;
      total += weight;
    }
  }
  return sum / total;
}

CONFORMANCE("Overlay matches a model", "[overlay]", 2) {
  const Format format = sample.each_of({Format::u8x3, Format::u8x4, Format::f32x4, Format::u16x3});
  const cv::Mat logo = picture({20, 12}, Format::u8x4);
  using Place = Overlay::Place;
  const std::vector<std::pair<Overlay::Options, cv::Rect>> layouts{
      {{.margin = 3, .opacity = 0.7}, {67, 25, 20, 12}},
      {{.place = Place::top, .margin = 2, .share = 0.1}, {40, 2, 9, 5}},
      {{.place = Place::left, .scale = 4}, {0, -4, 80, 48}},
      {{.at = Point{-5, 33}}, {-5, 33, 20, 12}}};
  for (auto [options, area] : layouts) {
    options.image = to_image(logo);
    const auto reference = [=, area = area, opacity = options.opacity.initial()](const Mats& inputs) {
      return each_pixel(inputs[0], full_scale(depth_of(format)), [&](cv::Vec4d& p, int x, int y) {
        if (!area.contains({x, y})) return;
        const cv::Vec4d over =
            opacity * under_tent(logo, cv::Point(x, y) - area.tl(), {20.0 / area.width, 12.0 / area.height});
        const double shows = (1 - over[3]) * (channels_of(format) == 4 ? p[3] : 1);
        if (over[3] == 0) return;
        p = (over + p * shows) / (over[3] + shows);
        p[3] = over[3] + shows;
      });
    };
    sample.add(
        {fmt::format("overlay at {},{}", area.x, area.y), Overlay(options), {picture({90, 40}, format)}, reference});
  }
}

}  // namespace
}  // namespace texflow::test::colours
