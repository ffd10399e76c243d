#include <opencv2/imgproc.hpp>
#include <texflow/box.hpp>
#include <texflow/pointwise.hpp>

#include "tests/conformance/stencils.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {
namespace {

cv::Mat opencv_box(const cv::Mat& image, const Box::Options& options) {
  const Point anchor = options.anchor.value_or(Point{-1, -1});
  return with_border(image, options.size, options.border, options.border_value.initial(),
                     [&](const cv::Mat& from, cv::Mat& to) {
                       cv::boxFilter(from, to, CV_64F, {options.size.width, options.size.height}, {anchor.x, anchor.y},
                                     options.normalize);
                     });
}

}  // namespace

CONFORMANCE("Box matches cv::boxFilter", "[box]", 6) {
  const Format format = sample.format();
  const Size size =
      sample.one_of<Size>({{15, 15}, {101, 83}, {6, 33}, {3, 4}, {7, 7}, {1, 20}, {64, 1}, {64, 64}, {2, 70}});
  const std::optional<Point> anchor = sample.flag() ? std::optional(Point{size.width - 1, 0}) : std::nullopt;
  const Border border = sample.border();
  const Box::Options options{
      .size = size, .anchor = anchor, .border = border, .border_value = value_beyond(border, format)};
  add_at_awkward_sizes(sample, format, Content::noise, [&](const cv::Mat& input) -> Case {
    return {.name = fmt::format("box {} {}{}", to_string(size), to_string(border), anchor ? " anchored" : ""),
            .filter = Box(options),
            .inputs = {input},
            .reference = [=](const Mats& inputs) { return opencv_box(inputs[0], options); },
            .window = size};
  });
}

CONFORMANCE("Box gives exact sums at another depth, between fused stages", "[box]", 2) {
  const Format format = sample.each_of({Format::u8x3, Format::u8x1, Format::u8x2, Format::u8x4});
  const Box::Options options{.size = sample.one_of<Size>({{9, 11}, {1, 90}, {90, 1}}),
                             .normalize = false,
                             .to = sample.one_of({Depth::u16, Depth::f32})};
  sample.add(
      {.name = "box sums " + to_string(options.size),
       .filter = Convert({.scale = -1, .offset = 255}) | Box(options) | Convert({.offset = 7}),
       .inputs = {picture({301, 290}, format)},
       .reference = [=](const Mats& inputs) -> cv::Mat { return opencv_box(~inputs[0], options) + cv::Scalar::all(7); },
       .tolerance = identical(),
       .window = options.size});
}

CONFORMANCE("A box that is long both ways adds up the totals of its runs", "[box]", 1) {
  const Box::Options options{.size = {70, 70}};
  sample.add({.name = "long box",
              .filter = Box(options),
              .inputs = {picture({131, 90}, Format::u16x1)},
              .reference = [=](const Mats& inputs) { return opencv_box(inputs[0], options); },
              .window = options.size});
}

CONFORMANCE("A NaN or an infinity spoils only the boxes that hold it", "[box][nan]", 2) {
  const Size size = sample.one_of<Size>({{19, 7}, {3, 3}, {67, 5}});
  const Format format = sample.each_of({Format::f32x1, Format::f16x3});
  sample.add({.name = "spoiled box " + to_string(size),
              .filter = Box({.size = size}),
              .inputs = {spoiled_picture(format)},
              .reference =
                  [=](const Mats& inputs) {
                    cv::Mat result;
                    cv::sepFilter2D(to_double(inputs[0]), result, -1, std::vector(size.width, 1.0 / size.width),
                                    std::vector(size.height, 1.0 / size.height));
                    return result;
                  },
              .window = size});
}

TEST_CASE("The longest box keeps a flat 16-bit image", "[box]") {
  const cv::Mat flat(9, 20, CV_16U, cv::Scalar(65529));
  for (const Device& device : devices()) {
    CHECK(mismatch(to_mat(apply(view_of(flat), Box({.size = {4095, 4095}}), device)), flat) == "");
  }
}

TEST_CASE("Box refuses what it cannot do", "[box]") {
  CHECK_REFUSED(Box({.size = {0, 3}}), "box: size must be at least 1x1, not 0x3");
  CHECK_REFUSED(Box({.size = {4096, 3}}), "box: size 4096x3 is beyond the limit of 4095");
  CHECK_REFUSED(Box({.anchor = Point{3, 0}}), "box: anchor 3,0 lies outside the 3x3 window");
}

}  // namespace texflow::test
