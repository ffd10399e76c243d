#include <algorithm>
#include <bit>
#include <opencv2/imgproc.hpp>
#include <texflow/pointwise.hpp>
#include <texflow/rank.hpp>

#include "tests/conformance/stencils.hpp"
#include "tests/support/devices.hpp"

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
  const int size = sample.one_of({5, 9, 3, 17, 7});
  const Format format = sample.each_of({Format::u8x3, Format::u8x1, Format::u8x4});
  // Fused stages change the spans, and so the blocks.
  const Filter negate = sample.flag() ? Filter(Convert({.scale = -1, .offset = 255})) : Filter();
  for (const Content content : {Content::noise, Content::black_and_white}) {
    sample.add({.name = fmt::format("median {} after {}", size, negate.name()),
                .filter = negate | Median({.size = size}) | negate,
                .inputs = {picture({301, 71}, format, content)},
                .reference = [=](const Mats& inputs) { return opencv_median(inputs[0], size); },
                .tolerance = identical(),
                .window = {size, size}});
  }
}

CONFORMANCE("Median gives the middle of a sorted window at every depth and border", "[median]", 4) {
  const Format format = sample.format({Depth::s16, Depth::f32, Depth::u16, Depth::f16, Depth::u8, Depth::bf16});
  const int size = sample.one_of({3, 7, 5, 11});
  const Border border = sample.border();
  add_at_awkward_sizes(sample, format, Content::noise, [&](const cv::Mat& input) -> Case {
    return {.name = fmt::format("median {} {}", size, to_string(border)),
            .filter = Median({size, border, value_beyond(border, format)}),
            .inputs = {input},
            .reference = [=](const Mats& inputs) { return sorted_median(inputs[0], size, border); },
            .tolerance = identical(),
            .window = {size, size}};
  });
}

CONFORMANCE("A wide median gives the middle of a sorted window", "[median]", 4) {
  const int size = sample.one_of({31, 9, 35, 15, 67, 13});
  const Format format = sample.one_of({Format::u16x1, Format::f32x1, Format::s16x3, Format::f16x2});
  sample.add({.name = fmt::format("median {}", size),
              .filter = Median({.size = size}),
              .inputs = {picture({41, 19}, format)},
              .reference = [=](const Mats& inputs) { return sorted_median(inputs[0], size, Border::replicate); },
              .tolerance = identical(),
              .window = {size, size}});
}

CONFORMANCE("Median counts a NaN as +infinity", "[median][nan]", 2) {
  const int size = sample.one_of({3, 9, 5, 7});
  cv::Mat image = spoiled_picture(sample.each_of({Format::f32x1, Format::f16x2}));
  image.convertTo(image, -1, 1, -0.5);
  sample.add({.name = fmt::format("spoiled median {}", size),
              .filter = Median({.size = size}),
              .inputs = {image},
              .reference = [=](const Mats& inputs) { return sorted_median(inputs[0], size, Border::replicate); },
              .tolerance = identical(),
              .window = {size, size}});
}

TEST_CASE("The median's networks are right for every sorted window of two values", "[median]") {
  for (const int size : {3, 5, 7}) {
    // A window whose rows and columns are sorted is a staircase: a path of `size` steps right and as many up.
    cv::Mat image;
    for (unsigned path = 0; path < 1U << 2 * size; ++path) {
      if (std::popcount(path) != size) continue;
      for (int step = 0, zeros = 0; step < 2 * size; ++step) {
        if ((path >> step & 1) == 0) {
          ++zeros;
          continue;
        }
        cv::Mat_<std::uint16_t> row(1, size, 1);
        std::fill_n(row[0], zeros, 0);
        image.push_back(row);
      }
    }
    for (const Device& device : devices()) {
      const cv::Mat result = to_mat(apply(view_of(image), Median({.size = size}), device));
      CHECK_SAME(result, sorted_median(image, size, Border::replicate));
    }
  }
}

TEST_CASE("Median refuses what it cannot do", "[median]") {
  CHECK_REFUSED(Median({.size = 4}), "median: size must be odd and positive, not 4");
  CHECK_REFUSED(Median({.size = -1}), "median: size must be odd and positive");
  CHECK_REFUSED(Median({.size = 257}), "median: size 257 is beyond the limit of 255");
}

}  // namespace texflow::test
