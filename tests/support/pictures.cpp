#include "tests/support/pictures.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <span>

#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {
namespace {

constexpr std::array cv_depths{CV_8U, CV_16U, CV_16S, CV_16F, CV_32F, CV_16F, CV_32S};

cv::Mat unit_noise(Size size, int channels, cv::RNG& random) {
  cv::Mat noise(size.height, size.width * channels, CV_32F);
  random.fill(noise, cv::RNG::UNIFORM, 0, 1);
  return noise.reshape(channels);
}

cv::Mat enlarged_noise(Size size, int channels, int cell, int interpolation, cv::RNG& random) {
  cv::Mat result;
  cv::resize(unit_noise({size.width / cell + 2, size.height / cell + 2}, channels, random), result,
             {size.width, size.height}, 0, 0, interpolation);
  return result;
}

cv::Mat unit_picture(Size size, int channels, Content content, cv::RNG& random) {
  if (content == Content::smooth) return enlarged_noise(size, channels, 24, cv::INTER_LINEAR, random);
  cv::Mat result = unit_noise(size, channels, random);
  if (content == Content::black_and_white) cv::threshold(result, result, 0.5, 1, cv::THRESH_BINARY);
  if (content == Content::blocks) {
    cv::addWeighted(enlarged_noise(size, channels, 7, cv::INTER_NEAREST, random), 0.9, result, 0.1, 0, result);
  }
  return result;
}

}  // namespace

cv::Mat picture(Size size, Format format, Content content, int seed) {
  cv::RNG random(0x9E3779B97F4A7C15U * (seed + 1U));
  const Depth depth = depth_of(format);
  const double lowest = is_float(depth) ? 0 : saturate(-HUGE_VAL, depth);
  cv::Mat result;
  unit_picture(size, channels_of(format), content, random)
      .convertTo(result, cv_type(format), full_scale(depth) - lowest, lowest);
  // Floats leave the low bits clear.
  if (depth == Depth::s32 && content == Content::noise) {
    for (int& sample : std::span(result.ptr<int>(), result.total() * result.channels()))
      sample ^= random.uniform(0, 256);
  }
  return depth == Depth::bf16 ? cut_to_bfloat(result) : result;
}

cv::Mat cut_to_bfloat(const cv::Mat& halves) {
  cv::Mat result = halves.clone();
  for (auto& bits : std::span(result.ptr<std::uint16_t>(), result.total() * result.channels())) bits &= 0xfff8;
  return result;
}

cv::Mat bfloat_bits(const cv::Mat& halves) {
  cv::Mat result = halves.clone();
  for (auto& bits : std::span(result.ptr<std::uint16_t>(), result.total() * result.channels())) {
    bits = to_bfloat(from_half(bits));
  }
  return result;
}

cv::Mat from_bfloat_bits(const cv::Mat& bits) {
  cv::Mat result(bits.size(), CV_32FC(bits.channels()));
  for (int y = 0; y < bits.rows; ++y) {
    std::transform(bits.ptr<std::uint16_t>(y), bits.ptr<std::uint16_t>(y, bits.cols - 1) + bits.channels(),
                   result.ptr<float>(y), from_bfloat);
  }
  return result;
}

cv::Mat picture_with_nans(int channels) {
  cv::Mat pixels = picture({75, 41}, make_format(Depth::f32, channels), Content::blocks);
  pixels.ptr<float>(20, 37)[channels - 1] = NAN;
  pixels.ptr<float>(0, 74)[0] = NAN;
  return pixels;
}

cv::Mat spoiled_picture(Format format) {
  cv::Mat image = picture({150, 90}, make_format(Depth::f32, channels_of(format)));
  image.ptr<float>(0)[0] = image.ptr<float>(40, 75)[0] = NAN;
  image.ptr<float>(10, 110)[0] = INFINITY;
  image.ptr<float>(80, 120)[0] = -INFINITY;
  image(cv::Rect(10, 60, 9, 9)).setTo(cv::Scalar::all(NAN));
  image.convertTo(image, cv_type(format));
  return image;
}

std::vector<Size> awkward_sizes(Format format) {
  const Size largest = is_simulated() ? Size{std::max(280 / pixel_bytes(format), 67) | 1, 35}
                                      : Size{std::max(1700 / pixel_bytes(format), 210) | 1, 101};
  return {largest, {1, 1}, {3, 2}};
}

int cv_type(Format format) {
  return CV_MAKETYPE(cv_depths[static_cast<std::size_t>(depth_of(format))], channels_of(format));
}

int cv_border(Border border) {
  return std::array{cv::BORDER_REFLECT_101, cv::BORDER_REFLECT, cv::BORDER_REPLICATE, cv::BORDER_WRAP,
                    cv::BORDER_CONSTANT}[static_cast<std::size_t>(border)];
}

Format format_of(const cv::Mat& mat) {
  const auto* found = std::find(cv_depths.begin(), cv_depths.end(), mat.depth());
  require(found != cv_depths.end(), "texflow has no format for {}", cv::typeToString(mat.type()));
  return make_format(static_cast<Depth>(found - cv_depths.begin()), mat.channels());
}

View view_of(const cv::Mat& mat) { return View::host(mat.data, size_of(mat), format_of(mat), mat.step); }

Image to_image(const cv::Mat& mat) {
  Image image(size_of(mat), format_of(mat));
  mat.copyTo(cv::Mat(mat.size(), mat.type(), image.data()));
  return image;
}

cv::Mat to_mat(const Image& image) {
  return cv::Mat(image.size().height, image.size().width, cv_type(image.format()), image.view().handle()).clone();
}

cv::Mat to_double(const cv::Mat& mat) {
  cv::Mat result;
  mat.convertTo(result, CV_64F);
  return result;
}

cv::Mat extended(const cv::Mat& mat, Margin margin, Border border, const std::vector<double>& value) {
  cv::Scalar fill = cv::Scalar::all(value.empty() ? 0 : value.front());
  std::copy(value.begin(), value.end(), fill.val);
  cv::Mat result;
  cv::copyMakeBorder(to_double(mat), result, margin.top, margin.bottom, margin.left, margin.right, cv_border(border),
                     fill);
  return result;
}

}  // namespace texflow::test
