#include <opencv2/imgproc.hpp>
#include <texflow/custom.hpp>

#include "tests/support/conformance.hpp"

namespace texflow::test {
namespace {

CONFORMANCE("A user's stencil matches cv::filter2D", "[custom]", 4) {
  const Format format = sample.format();
  const Border border = sample.border();
  const Margin margin = sample.one_of({Margin{}, Margin{2, 1, 0, 3}});
  const std::vector<double> weights{0.1, 0, 0.2, -0.1, 0.5, 0, 0.05, 0.15, 0.1};
  constexpr const char* source = R"(
    Pixel row(Image image, int x, int y, float left, float middle, float right) {
      return at(image, x - 1, y) * left + middle * at(image, x, y) + at(image, x + 1, y) * right;
    }
    Pixel stage(int x, int y, Image src, const float w[9], int rows = 3) {
      Pixel sum = splat(0);
      for (int j = 0; j < rows; ++j) sum += row(src, x, y + j - 1, w[3 * j], w[3 * j + 1], w[3 * j + 2]);
      return sum;
    })";
  for (const Size size : {Size{67, 35}, Size{3, 5}}) {
    sample.add(
        {.name = fmt::format("stencil {}", to_string(border)),
         .filter = Custom({.source = source, .parameters = {{"w", weights}}, .border = border, .border_value = 1}),
         .inputs = {picture(size, format)},
         .reference =
             [=](const Mats& inputs) {
               cv::Mat result;
               cv::filter2D(extended(inputs[0], {1, 1, 1, 1}, border, {1}), result, -1, cv::Mat(weights).reshape(1, 3));
               return result(cv::Rect({1, 1}, inputs[0].size()));
             },
         .margin = margin});
  }
}

CONFORMANCE("A user's sampling stage matches cv::remap", "[custom]", 2) {
  const Format format = sample.each_of({Format::u8x4, Format::u8x3, Format::f32x1});
  const Border border = sample.each_of({Border::replicate, Border::wrap, Border::constant});
  // OpenCV snaps coordinates to 1/32 pixel, so these are such.
  cv::Mat map;
  picture({45, 23}, Format::u8x2).convertTo(map, CV_32F, 9.0 / 32, -5);
  sample.add(
      {.name = fmt::format("remap {}", to_string(border)),
       .filter = Custom({.source = "Pixel stage(Image src, Pixel place) { return sample(src, place.x, place.y); }",
                         .border = border,
                         .size = size_of(map)}),
       .inputs = {picture({61, 57}, format), map},
       .reference = [=](const Mats& inputs) {
         cv::Mat result;
         cv::remap(to_double(inputs[0]), result, inputs[1], {}, cv::INTER_LINEAR, cv_border(border));
         return result;
       }});
}

CONFORMANCE("A user's table look-up matches cv::LUT", "[custom]", 1) {
  sample.add({.name = "look-up",
              .filter = Custom({.source = R"(
                                  Pixel stage(Pixel p, Image table) {
                                    const int level = p.x * (width(table) - 1) / INPUT_WHITE;
                                    return at(table, level, height(table) - channels(table)) * (white(table) / WHITE);
                                  })",
                                .to = Depth::u16}),
              .inputs = {picture({70, 9}, Format::u8x1), picture({256, 1}, Format::u16x1)},
              .reference =
                  [](const Mats& inputs) {
                    cv::Mat result;
                    cv::LUT(inputs[0], inputs[1], result);
                    return result;
                  },
              .tolerance = identical()});
}

}  // namespace
}  // namespace texflow::test
