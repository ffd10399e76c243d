#include <cmath>
#include <opencv2/imgproc.hpp>
#include <texflow/pointwise.hpp>

#include "runtime/core/numbers.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {
namespace {

// Wider than a group's span, and no multiple of it.
constexpr Size pointwise_size{263, 19};

CONFORMANCE("Convert matches convertTo", "[pointwise]", 5) {
  const Format format = sample.format();
  const Depth to = sample.one_of(all_depths);
  const bool scaled = sample.flag();
  const double scale = scaled ? 1.3 * full_scale(to) / full_scale(depth_of(format)) : 1;
  const double offset = scaled ? -0.1 * full_scale(to) : 0;
  sample.add({.name = fmt::format("convert to {} scale {}", to_string(to), scale),
              .filter = Convert({.to = to, .scale = scaled ? 1.3 : 1, .offset = offset, .rescale = scaled}),
              .inputs = {picture(pointwise_size, format)},
              .reference =
                  [=](const Mats& inputs) {
                    cv::Mat result;
                    inputs[0].convertTo(result, CV_64F, scale, offset);
                    return result;
                  },
              .tolerance = scaled ? Tolerance{} : identical(),
              .place = sample.place()});
}

CONFORMANCE("Color matches cvtColor", "[pointwise]", 6) {
  using enum Color::Order;
  struct Conversion {
    Color::Options options;
    int channels;
    int code;
  };
  const auto conversion = sample.each_of<Conversion>({{{.to = grey}, 3, cv::COLOR_RGB2GRAY},
                                                      {{bgra, grey}, 4, cv::COLOR_BGRA2GRAY},
                                                      {{.to = rgba}, 1, cv::COLOR_GRAY2RGBA},
                                                      {{.to = bgra}, 3, cv::COLOR_RGB2BGRA},
                                                      {{bgra, rgb}, 4, cv::COLOR_BGRA2RGB},
                                                      {{.to = bgra}, 4, cv::COLOR_RGBA2BGRA}});
  const Depth depth = sample.each_of({Depth::u8, Depth::u16, Depth::f32});
  sample.add({.name = fmt::format("color code {}", conversion.code),
              .filter = Color(conversion.options),
              .inputs = {picture(pointwise_size, make_format(depth, conversion.channels))},
              .reference =
                  [=](const Mats& inputs) {
                    cv::Mat result;
                    cv::cvtColor(inputs[0], result, conversion.code);
                    return result;
                  },
              .tolerance = depth == Depth::u8 || conversion.options.to != grey ? identical() : Tolerance{}});
}

CONFORMANCE("Premultiplying and back match cvtColor", "[pointwise]", 2) {
  const bool back = sample.flag();
  cv::Mat input = picture(pointwise_size, Format::u8x4);
  if (back) cv::cvtColor(input, input, cv::COLOR_RGBA2mRGBA);
  sample.add({.name = back ? "unpremultiply" : "premultiply",
              .filter = back ? Filter(Unpremultiply()) : Premultiply(),
              .inputs = {input},
              .reference = [=](const Mats& inputs) {
                cv::Mat result;
                cv::cvtColor(inputs[0], result, back ? cv::COLOR_mRGBA2RGBA : cv::COLOR_RGBA2mRGBA);
                return result;
              }});
  if (back) return;
  // OpenCV rounds 127/255 up. The nearest level is never a tie, so it can be asked for exactly.
  sample.add({.name = "premultiply exactly",
              .filter = Premultiply(),
              .inputs = {input},
              .reference =
                  [](const Mats& inputs) {
                    cv::Mat_<cv::Vec4d> pixels = to_double(inputs[0]);
                    for (auto& p : pixels) p = p.mul({p[3] / 255, p[3] / 255, p[3] / 255, 1});
                    return cv::Mat(pixels);
                  },
              .tolerance = identical()});
}

CONFORMANCE("The sRGB curves match IEC 61966-2-1", "[pointwise]", 4) {
  struct Curve {
    bool encode;
    Depth from;
    Depth to;
  };
  const auto curve = sample.each_of<Curve>({{false, Depth::u8, Depth::f32},
                                            {false, Depth::u16, Depth::u16},
                                            {true, Depth::f32, Depth::u16},
                                            {true, Depth::f16, Depth::u8}});
  const int channels = sample.each_of({1, 2, 3, 4});
  const auto model = [=](const Mats& inputs) {
    cv::Mat_<double> samples = to_double(inputs[0]).reshape(1);
    for (int index = 0; double& v : samples) {
      v /= full_scale(curve.from);
      const bool is_alpha = channels % 2 == 0 && ++index % channels == 0;
      if (!is_alpha && curve.encode) v = v <= 0.0031308 ? 12.92 * v : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
      if (!is_alpha && !curve.encode) v = v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
      v *= full_scale(curve.to);
    }
    return samples.reshape(channels);
  };
  sample.add({.name = fmt::format("{} {}", curve.encode ? "to_srgb" : "to_linear", to_string(curve.to)),
              .filter = curve.encode ? Filter(ToSrgb({.to = curve.to})) : ToLinear({.to = curve.to}),
              .inputs = {picture(pointwise_size, make_format(curve.from, channels))},
              .reference = model});
}

TEST_CASE("Encoding sRGB rounds well beside every half level, and keeps white, infinity and NaN", "[pointwise]") {
  cv::Mat_<float> light(2, 255);
  cv::Mat_<std::uint8_t> levels(2, 255);
  for (int level = 0; level < 255; ++level) {
    for (int above = 0; above < 2; ++above) {
      const double v = (level + 0.498 + 0.004 * above) / 255;
      light(above, level) = static_cast<float>(v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4));
      levels(above, level) = static_cast<std::uint8_t>(level + above);
    }
  }
  const cv::Mat ends = (cv::Mat_<float>(1, 6) << -1, 0, 1, 1e30F, INFINITY, NAN);
  const cv::Mat end_levels = (cv::Mat_<std::uint8_t>(1, 6) << 0, 0, 255, 255, 255, 0);
  for (const Device& device : devices()) {
    const ToSrgb to_bytes({.to = Depth::u8});
    CHECK(mismatch(filtered(to_bytes, {light}, device), levels, identical()) == "");
    CHECK(mismatch(filtered(to_bytes, {ends}, device), end_levels, identical()) == "");
    const cv::Mat_<float> encoded = filtered(ToSrgb({.to = Depth::f32}), {ends}, device);
    CHECK(encoded(2) == 1);
    CHECK(std::abs(encoded(3) / (1.055 * std::pow(1e30, 1 / 2.4)) - 1) < 1e-5);
    CHECK(std::isinf(encoded(4)));
    CHECK(std::isnan(encoded(5)));
  }
}

CONFORMANCE("Gain matches a diagonal cv::transform", "[pointwise]", 2) {
  const Depth depth = sample.each_of({Depth::u8, Depth::s16, Depth::f32});
  const double bias = -0.1 * full_scale(depth);
  sample.add({.name = "three gains and one bias",
              .filter = Gain({.gain = {1.5, 0.25, -1}, .bias = bias}),
              .inputs = {picture(pointwise_size, make_format(depth, 4))},
              .reference = [=](const Mats& inputs) {
                cv::Mat result;
                cv::transform(to_double(inputs[0]), result, cv::Matx44d::diag({1.5, 0.25, -1, 1}));
                return cv::Mat(result + cv::Scalar::all(bias));
              }});
}

CONFORMANCE("Arithmetic on two images matches OpenCV's", "[pointwise]", 4) {
  const int operation = sample.one_of({0, 1, 2, 3});
  const Format format = sample.format({Depth::u8, Depth::u16, Depth::s16, Depth::f32});
  const double white = full_scale(depth_of(format));
  const std::vector<Filter> filters{Add(), Subtract(), Multiply({.scale = 1.5 / white}),
                                    Blend({.alpha = 0.9, .beta = -0.3, .gamma = 0.2 * white})};
  sample.add({.name = filters[operation].name(),
              .filter = filters[operation],
              .inputs = {picture(pointwise_size, format), picture(pointwise_size, format, Content::noise, 1)},
              .reference =
                  [=](const Mats& inputs) {
                    cv::Mat result;
                    if (operation == 0) cv::add(inputs[0], inputs[1], result);
                    if (operation == 1) cv::subtract(inputs[0], inputs[1], result);
                    if (operation == 2) cv::multiply(inputs[0], inputs[1], result, 1.5 / white);
                    if (operation == 3) cv::addWeighted(inputs[0], 0.9, inputs[1], -0.3, 0.2 * white, result);
                    return result;
                  },
              .tolerance = operation < 2 ? identical() : Tolerance{},
              .place = sample.place()});
}

}  // namespace
}  // namespace texflow::test
