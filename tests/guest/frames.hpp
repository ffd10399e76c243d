// The frames and the filter that these tests share, so that they share kernels too.
#pragma once

#include <opencv2/imgproc.hpp>
#include <texflow/texflow.hpp>

#include "tests/guest/application.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {

/// Its rows are aligned for a texture.
inline cv::Mat frame(int seed, Size size = {128, 48}) { return picture(size, Format::u8x4, Content::noise, seed); }

inline Filter blur_filter(const Number& sigma = 1) { return Gaussian({.sigma = sigma, .size = {5, 5}}); }

inline cv::Mat blurred(const cv::Mat& source, int times = 1, double sigma = 1) {
  cv::Mat result = source.clone();
  for (int turn = 0; turn < times; ++turn) cv::GaussianBlur(result, result, {5, 5}, sigma);
  return result;
}

/// Two blurs that read textures, so that a runner owns scratch and texture objects.
inline Pipeline two_blurs(const Application& application) {
  return compile(blur_filter() | blur_filter(), Format::u8x4, application.device(),
                 {.storage = application.linear_texture()});
}

/// What a warm run must leave as it is.
inline std::array<std::uint64_t, 6> setup_counts(const Device& device) {
  const Counters now = device.counters();
  return {now.allocations, now.compilations, now.textures, now.uploads, now.copies, now.downloads};
}

}  // namespace texflow::test
