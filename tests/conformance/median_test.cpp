#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <texflow/pointwise.hpp>
#include <texflow/rank.hpp>

#include "tests/conformance/spoiled_picture.hpp"
#include "tests/conformance/stencils.hpp"

namespace texflow::test {
namespace {

/// For the depths, sizes and borders that cv::medianBlur lacks.
cv::Mat sorted_median(const cv::Mat& image, int size, Border border) {
  return with_border(to_double(image), {size, size}, border, value_beyond(border, format_of(image)),
                     [&](const cv::Mat& whole, cv::Mat& result) {
                       result = whole.clone();
                       const int channels = whole.channels();
                       std::vector<double> window(static_cast<std::size_t>(size) * size);
                       for (int y = size; y < whole.rows - size; ++y) {
                         for (int s = size * channels; s < (whole.cols - size) * channels; ++s) {
                           for (int i = 0; i < size * size; ++i) {
                             const double value =
                                 whole.ptr<double>(y + i / size - size / 2)[s + (i % size - size / 2) * channels];
                             window[i] = std::isnan(value) ? HUGE_VAL : value;
                           }
                           std::nth_element(window.begin(), window.begin() + size * size / 2, window.end());
                           result.ptr<double>(y)[s] = window[size * size / 2];
                         }
                       }
                     });
}

cv::Mat opencv_median(const cv::Mat& image, int size) {
  cv::Mat result;
  cv::medianBlur(image, result, size);
  return result;
}

}  // namespace

CONFORMANCE("Median is identical to cv::medianBlur", "[median]", 4) {
  const int size = sample.one_of({5, 9, 3, 17});
  const Format format = sample.one_of({Format::u8x3, Format::u8x1, Format::u8x4});
  // Fused stages change the spans, and so the blocks.
  const Filter negate = sample.flag() ? Filter(Convert({.scale = -1, .offset = 255})) : Filter();
  // A network that is right for all patterns of two values is right for any values.
  for (const Content content : {Content::noise, Content::black_and_white}) {
    sample.add({.name = fmt::format("median {} after {}", size, negate.name()),
                .filter = negate | Median({.size = size}) | negate,
                .inputs = {picture(size > 5 ? Size{150, 45} : Size{640, 200}, format, content)},
                .reference = [=](const Mats& inputs) { return opencv_median(inputs[0], size); },
                .tolerance = identical()});
  }
}

CONFORMANCE("Median gives the middle of a sorted window at every depth and border", "[median]", 4) {
  const Format format = sample.format({Depth::s16, Depth::f32, Depth::u16, Depth::f16, Depth::u8});
  const int size = sample.one_of({3, 7, 5, 11});
  const Border border = sample.border();
  add_at_awkward_sizes(sample, format, Content::noise, [&](const cv::Mat& input) -> Case {
    return {.name = fmt::format("median {} {}", size, to_string(border)),
            .filter = Median({size, border, value_beyond(border, format)}),
            .inputs = {input},
            .reference = [=](const Mats& inputs) { return sorted_median(inputs[0], size, border); },
            .tolerance = identical()};
  });
}

CONFORMANCE("Median counts a NaN as +infinity", "[median][nan]", 2) {
  const int size = sample.one_of({3, 7, 5});
  cv::Mat image = spoiled_picture(sample.one_of({Format::f32x1, Format::f16x2}));
  image.convertTo(image, -1, 1, -0.5);
  sample.add({.name = fmt::format("spoiled median {}", size),
              .filter = Median({.size = size}),
              .inputs = {image},
              .reference = [=](const Mats& inputs) { return sorted_median(inputs[0], size, Border::replicate); },
              .tolerance = identical()});
}

TEST_CASE("Median refuses what it cannot do", "[median]") {
  CHECK_REFUSED(Median({.size = 4}), "median: size must be odd and positive, not 4");
  CHECK_REFUSED(Median({.size = -1}), "median: size must be odd and positive");
  CHECK_REFUSED(Median({.size = 257}), "median: size 257 is beyond the limit of 255");
}

}  // namespace texflow::test
