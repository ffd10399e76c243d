#include <opencv2/imgproc.hpp>
#include <texflow/geometry.hpp>
#include <texflow/linear.hpp>
#include <texflow/text.hpp>

#include "filters/faces/text/script.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test::placing {
namespace {

/// Noise, with a NaN where the format has one.
cv::Mat marked_picture(Size size, Format format) {
  cv::Mat image = picture(size, format);
  if (depth_of(format) < Depth::f16) return image;
  cv::Mat(1, 1, CV_32FC(image.channels()), cv::Scalar::all(NAN))
      .convertTo(image({size.width / 2, size.height / 2, 1, 1}), image.depth());
  return image;
}

cv::Mat reoriented(const cv::Mat& image, const std::string& stage) {
  cv::Mat result;
  if (stage.ends_with("horizontal")) cv::flip(image, result, 1);
  if (stage.ends_with("vertical")) cv::flip(image, result, 0);
  if (stage.ends_with("both")) cv::flip(image, result, -1);
  if (stage.ends_with("diagonal")) cv::transpose(image, result);
  if (stage.ends_with("=90")) cv::rotate(image, result, cv::ROTATE_90_COUNTERCLOCKWISE);
  if (stage.ends_with("=180")) cv::rotate(image, result, cv::ROTATE_180);
  if (stage.ends_with("=-90")) cv::rotate(image, result, cv::ROTATE_90_CLOCKWISE);
  return result;
}

CONFORMANCE("Flip and Turn match OpenCV", "[geometry]", 12) {
  const std::string stage =
      sample.one_of({"flip direction=horizontal", "flip direction=vertical", "flip direction=both",
                     "flip direction=diagonal", "turn degrees=90", "turn degrees=180", "turn degrees=-90"});
  const Format format = sample.format();
  const Place place = sample.place();
  for (const Size size : {Size{144, 133}, Size{131, 70}, Size{1, 3}}) {
    sample.add({.name = stage,
                .filter = parse_pipeline(stage),
                .inputs = {marked_picture(size, format)},
                .reference = [=](const Mats& inputs) { return reoriented(to_double(inputs[0]), stage); },
                .tolerance = identical(),
                .place = place});
  }
}

CONFORMANCE("Crop and Pad match OpenCV", "[geometry]", 8) {
  const Format format = sample.format();
  const Border border = sample.border();
  const Place place = sample.place();
  const cv::Mat image = marked_picture({131, 40}, format);
  const auto add = [&](const std::string& name, const Filter& filter, const cv::Mat& expected) {
    sample.add({name, filter, {image}, [=](const Mats&) { return expected; }, identical(), place});
  };
  add("crop centred", Crop({.size = {100, 21}}), image({15, 9, 100, 21}).clone());
  add("crop corner", Crop({.size = {130, 1}, .at = Point{1, 39}}), image({1, 39, 130, 1}).clone());
  const std::vector<double> fill{1, 0, 3, 200};
  const auto add_pad = [&](Pad::Options options, Margin margin) {
    options.border = border;
    options.border_value = fill;
    add(fmt::format("pad {}", to_string(border)), Pad(options), extended(image, margin, border, fill));
  };
  add_pad({.margin = {3, 95, 290, 0}}, {3, 95, 290, 0});
  add_pad({.size = {140, 43}}, {4, 1, 5, 2});
  add_pad({.size = {140, 43}, .at = Point{9, 0}}, {9, 0, 0, 3});
}

CONFORMANCE("Placements agree with OpenCV inside a neighbour's kernel", "[geometry]", 2) {
  const std::string stage = sample.one_of({"turn degrees=90", "flip direction=vertical", "turn degrees=-90"});
  const Format format = sample.format({Depth::u8});
  const Filter blur = Gaussian({.size = {3, 3}});
  sample.add({.name = "pad, blur, crop, " + stage,
              .filter = Pad({.margin = {5, 2, 1, 3}}) | blur | Crop({.size = {90, 31}, .at = Point{3, 1}}) |
                        parse_pipeline(stage),
              .inputs = {picture({101, 40}, format)},
              .reference =
                  [=](const Mats& inputs) {
                    cv::Mat result;
                    cv::copyMakeBorder(inputs[0], result, 2, 3, 5, 1, cv::BORDER_CONSTANT);
                    cv::GaussianBlur(result, result, {3, 3}, 0);
                    return reoriented(result({3, 1, 90, 31}), stage);
                  },
              .tolerance = identical()});
}

TEST_CASE("Each border holds at every distance from a small image", "[geometry]") {
  constexpr Margin margin{13, 9, 13, 9};
  for (const Device& device : devices()) {
    for (const Border border : {Border::reflect101, Border::reflect, Border::replicate, Border::wrap}) {
      for (const Size size : {Size{3, 2}, Size{1, 1}}) {
        INFO(to_string(border) << ' ' << to_string(size));
        const cv::Mat image = picture(size, Format::u8x4);
        CHECK_SAME(to_mat(apply(view_of(image), Pad({.margin = margin, .border = border}), device)),
                   extended(image, margin, border));
      }
    }
  }
}

TEST_CASE("A border's value is rounded and saturated as a pixel is", "[geometry]") {
  const cv::Mat image = picture({5, 3}, Format::u8x4);
  const Pad pad({.margin = {1, 0, 0, 0}, .border = Border::constant, .border_value = {99.7, 2.5, -4, 300}});
  for (const Device& device : devices()) {
    CHECK(to_mat(apply(view_of(image), pad, device)).at<cv::Vec4b>(2, 0) == cv::Vec4b(100, 2, 0, 255));
  }
}

TEST_CASE("Placements take no pass of their own", "[geometry]") {
  for (const char* text :
       {"crop size=500 | flip | gaussian sigma=2 | flip | crop size=99", "pad margin=7 | flip | gaussian sigma=1",
        "rotate degrees=5 | pad margin=9 | flip", "turn | letterbox size=320 | flip", "crop size=90 | turn | flip"}) {
    INFO(text);
    const Pipeline pipeline = compile(parse_pipeline(text), Format::u8x3, described_device(cuda_card()));
    CHECK(pipeline.explain({{1280, 720}}).kernels.size() == 1);
  }
}

TEST_CASE("A GPU turns an image in a kernel of its own beside one that works along rows", "[geometry]") {
  const auto stages_of = [](const char* text) {
    const Pipeline pipeline = compile(parse_pipeline(text), Format::u8x3, described_device(cuda_card()));
    std::string stages;
    for (const KernelReport& kernel : pipeline.explain({{1280, 720}}).kernels) stages += kernel.stages.back() + ';';
    return stages;
  };
  CHECK(stages_of("turn | to_linear | resize fit=500") == "turn;resize;");
  CHECK(stages_of("gaussian sigma=2 | turn") == "gaussian;turn;");
  CHECK(stages_of("turn | resize fit=100 like=opencv method=linear") == "resize;");
}

TEST_CASE("Letterbox puts the image where it says", "[geometry]") {
  const Letterbox letterbox({.size = {64, 48}, .border_value = 114});
  const Letterbox::Placement wide = letterbox.placement({200, 101});
  CHECK(wide.offset == Point{0, 8});
  CHECK(wide.size == Size{64, 32});
  CHECK(wide.scale_x == 0.32);
  CHECK(wide.scale_y == 32.0 / 101);
  CHECK(Letterbox({.size = {64, 48}, .enlarge = false}).placement({9, 20}).offset == Point{27, 14});
  for (const Device& device : devices()) {
    for (const Size size : {Size{200, 101}, Size{9, 20}, Size{1000, 1}}) {
      const cv::Mat image = picture(size, Format::u8x3);
      const auto [offset, inner, scale_x, scale_y] = letterbox.placement(size);
      cv::Mat expected(48, 64, CV_8UC3, cv::Scalar::all(114));
      cv::resize(image, expected({offset.x, offset.y, inner.width, inner.height}), {inner.width, inner.height});
      CHECK(mismatch(to_mat(apply(view_of(image), letterbox, device)), expected) == "");
    }
  }
}

TEST_CASE("A mask follows the geometry and keeps its labels", "[geometry]") {
  const text::ParsedScript script = text::read_script(
      "lut table=255,0 | rotate degrees=20 method=cubic border_value=99 | letterbox size=50 border_value=99 | flip");
  cv::Mat labels(40, 70, CV_8UC1, cv::Scalar(10));
  labels.colRange(35, 70) = 200;
  const cv::Mat result = to_mat(apply(view_of(labels), text::make_filter(script, {.mask = true}), devices().front()));
  CHECK(cv::countNonZero((result == 0) | (result == 10) | (result == 200)) == 50 * 50);
  CHECK(result.at<uchar>(25, 15) == 200);
  CHECK(result.at<uchar>(25, 35) == 10);
  CHECK(result.at<uchar>(0, 25) == 0);
}

TEST_CASE("Placements refuse what does not fit", "[geometry]") {
  const auto size_after = [](const char* text) {
    return compile(parse_pipeline(text), Format::u8x1, described_device(cuda_card())).output_size({100, 50});
  };
  CHECK(size_after("turn degrees=-720") == Size{100, 50});
  CHECK_REFUSED(size_after("crop size=101x50"), "crop: 101x50 does not lie within 100x50");
  CHECK_REFUSED(size_after("crop size=10 at=2147483647,0"), "10x10 at 2147483647,0 does not lie within");
  CHECK_REFUSED(size_after("pad size=100x49"), "pad: 100x50 does not lie within 100x49");
  CHECK_REFUSED(size_after("pad margin=67108864"), "beyond the limit");
  CHECK_REFUSED(size_after("pad margin=-1"), "margin must be from 0");
  CHECK_REFUSED(size_after("pad margin=1 size=200"), "not both");
  CHECK_REFUSED(size_after("pad at=1,1"), "at needs size");
  CHECK_REFUSED(size_after("crop size=5 at=-1,0"), "must not be negative");
  CHECK_REFUSED(size_after("crop"), "crop: the size must be at least 1x1");
  CHECK_REFUSED(size_after("letterbox"), "letterbox: the size must be at least 1x1");
  CHECK_REFUSED(size_after("turn degrees=45"), "a multiple of 90, not 45");
}

}  // namespace
}  // namespace texflow::test::placing
