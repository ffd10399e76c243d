#include <opencv2/imgproc.hpp>
#include <texflow/pointwise.hpp>
#include <texflow/rank.hpp>
#include <texflow/text.hpp>

#include "filters/families/rank/element.hpp"
#include "tests/conformance/stencils.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {
namespace {

cv::Point opencv_anchor(const MorphologyOptions& options) {
  return options.anchor ? cv::Point(options.anchor->x, options.anchor->y) : cv::Point(-1, -1);
}

cv::Mat opencv_element(const MorphologyOptions& options) {
  if (options.element.empty()) {
    const int shape = std::array{cv::MORPH_RECT, cv::MORPH_ELLIPSE, cv::MORPH_CROSS}[static_cast<int>(options.shape)];
    return cv::getStructuringElement(shape, {options.size.width, options.size.height}, opencv_anchor(options));
  }
  cv::Mat rows;
  for (const auto& row : options.element) rows.push_back(cv::Mat(cv::Mat(row).t()));
  return rows != 0;
}

cv::Mat opencv_morphology(const cv::Mat& image, cv::MorphTypes operation, const MorphologyOptions& options) {
  const cv::Mat element = opencv_element(options);
  const auto run = [&](const cv::Mat& from, cv::Mat& to) {
    cv::morphologyEx(from, to, operation, element, opencv_anchor(options), options.iterations);
  };
  if (options.border) return with_border(image, size_of(element), *options.border, options.border_value.initial(), run);
  cv::Mat result;
  run(to_double(image), result);
  return result;
}

Case morphology_case(cv::MorphTypes operation, const MorphologyOptions& options, const cv::Mat& image) {
  const Filter filter =
      std::array<Filter, 4>{Erode(options), Dilate(options), Open(options), Close(options)}[operation];
  return {
      .name = fmt::format("{} {} shape {} {}", filter.name(), to_string(size_of(opencv_element(options))),
                          static_cast<int>(options.shape), options.border ? to_string(*options.border) : "no border"),
      .filter = filter,
      .inputs = {image},
      .reference = [=](const Mats& inputs) { return opencv_morphology(inputs[0], operation, options); },
      .tolerance = identical(),
      .window = size_of(opencv_element(options))};
}

/// Waves with a little noise. A large element would find the same extreme all over plain noise.
cv::Mat noisy_waves(Size size, Format format) {
  cv::Mat image;
  cv::addWeighted(to_double(picture(size, format, Content::smooth)), 0.7, to_double(picture(size, format)), 0.3, 0,
                  image);
  image.convertTo(image, cv_type(format));
  return image;
}

}  // namespace

CONFORMANCE("Erode and Dilate are identical to OpenCV's", "[morphology]", 6) {
  const Format format = sample.format();
  auto options =
      sample.one_of<MorphologyOptions>({{.size = {15, 15}, .shape = Shape::ellipse},
                                        {.size = {3, 3}},
                                        {.size = {21, 12}, .anchor = Point{0, 11}},
                                        {.size = {290, 230}},
                                        {.size = {7, 6}, .shape = Shape::ellipse},
                                        {.size = {8, 11}, .shape = Shape::cross, .anchor = Point{1, 9}},
                                        {.size = {1, 40}},
                                        {.element = {{1, 0, 0, 1}, {0, 0, 0, 0}, {0, 1, 1, 0}, {0, 0, 0, 0}}},
                                        {.element = std::vector(4, std::vector<double>{1, 1, 1, 0, 1, 0, 1, 1})}});
  const auto operation = sample.one_of({cv::MORPH_ERODE, cv::MORPH_DILATE});
  options.border = sample.each_of<std::optional<Border>>(
      {{}, Border::reflect101, Border::reflect, Border::replicate, Border::wrap, Border::constant});
  // An element with holes may lie wholly outside, where OpenCV gives the largest finite float.
  if (!options.border && !options.element.empty()) options.border = Border::replicate;
  if (options.border) options.border_value = value_beyond(*options.border, format);
  add_at_awkward_sizes(sample, format, Content::noise, [&](const cv::Mat& noise) {
    return morphology_case(operation, options, noisy_waves(size_of(noise), format));
  });
}

CONFORMANCE("Open, Close and iterations are identical to OpenCV's, before a fused stage", "[morphology]", 2) {
  const Format format = sample.each_of({Format::u8x3, Format::u8x1, Format::u16x3, Format::f32x4});
  const MorphologyOptions options{.size = {3, 4}, .shape = sample.one_of({Shape::rect, Shape::cross}), .iterations = 3};
  Case added = morphology_case(sample.one_of({cv::MORPH_OPEN, cv::MORPH_CLOSE}), options, picture({301, 71}, format));
  added.filter = added.filter | Convert({.to = Depth::f32});
  sample.add(added);
}

CONFORMANCE("Morphology passes over NaNs", "[morphology][nan]", 3) {
  const MorphologyOptions options{.size = sample.one_of<Size>({{9, 9}, {3, 3}})};
  const bool dilate = sample.flag();
  const auto operation = dilate ? cv::MORPH_DILATE : cv::MORPH_ERODE;
  Case added = morphology_case(operation, options, spoiled_picture(sample.each_of({Format::f32x1, Format::f16x3})));
  added.reference = [=](const Mats& inputs) {
    cv::Mat floats;
    inputs[0].convertTo(floats, CV_32F);
    cv::patchNaNs(floats, dilate ? -HUGE_VAL : HUGE_VAL);
    return opencv_morphology(floats, operation, options);
  };
  sample.add(added);
}

TEST_CASE("Ranks are the same in linear light, so nothing is converted for them alone", "[morphology]") {
  const auto stages_of = [](const char* text, Format format) {
    const Filter filter = Script(text).filter({.alpha = Alpha::weighs, .linear = true});
    return compile(filter, format, described_device(cuda_card())).explain({{640, 480}}).kernels.front().stages;
  };
  CHECK(stages_of("erode size=5", Format::u8x3) == std::vector<std::string>{"erode"});
  CHECK(stages_of("median size=5", Format::u16x1) == std::vector<std::string>{"median"});
  CHECK(stages_of("erode size=5", Format::u8x4).front() == "to_linear");
  CHECK(stages_of("box size=5", Format::u8x3).front() == "to_linear");
}

TEST_CASE("Turns after an image has stopped changing are left out", "[morphology]") {
  const cv::Mat image = picture({24, 17}, Format::u8x1);
  const MorphologyOptions cross{.size = {3, 3}, .shape = Shape::cross, .iterations = 400'000};
  const MorphologyOptions diagonal{.element = {{1, 0, 0}, {0, 1, 0}, {0, 0, 0}}, .iterations = 400'000};
  for (MorphologyOptions options : {cross, diagonal}) {
    const Erode filter(options);
    options.iterations = 1000;
    for (const Device& device : devices()) {
      const Pipeline pipeline = compile(filter, Format::u8x1, device);
      CHECK(pipeline.explain({{24, 17}}).kernels.front().launches <= 24 * 17 + 1);
      CHECK_SAME(to_mat(apply(view_of(image), filter, device)), opencv_morphology(image, cv::MORPH_ERODE, options));
    }
  }
}

TEST_CASE("Shapes are those of cv::getStructuringElement", "[morphology]") {
  for (const Shape shape : {Shape::rect, Shape::ellipse, Shape::cross}) {
    int wrong = 0;
    for (int i = 0; i < 40 * 40; ++i) {
      const Size size{1 + i % 40, 1 + i / 40};
      cv::Mat drawn = cv::Mat::zeros(size.height, size.width, CV_8U);
      for (const rank::Run& run : rank::shaped_element(shape, size, {size.width / 2, size.height / 2})) {
        drawn(cv::Rect(run.x, run.y, run.length, 1)) = 1;
      }
      wrong += cv::countNonZero(drawn != opencv_element({.size = size, .shape = shape}));
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("Morphology refuses what it cannot do", "[morphology]") {
  CHECK_REFUSED(Erode({.size = {0, 0}}), "erode: size must be at least 1x1");
  CHECK_REFUSED(Dilate({.element = {{0, 0}}}), "dilate: element must hold a value that is not 0");
  CHECK_REFUSED(Open({.element = {{1, 1}, {1}}}), "open: the rows of element must be equally long, not 2 and 1");
  CHECK_REFUSED(Erode({.size = {2001, 2001}, .shape = Shape::ellipse}), "is beyond the limit of 1048576");
  CHECK_REFUSED(Close({.iterations = -1}), "close: iterations must not be negative");
  CHECK_REFUSED(Erode({.anchor = Point{-1, 0}}), "erode: anchor -1,0 lies outside");
}

}  // namespace texflow::test
