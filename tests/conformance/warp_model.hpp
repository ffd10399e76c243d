// Warps in double precision.
#pragma once

#include <opencv2/imgproc.hpp>
#include <texflow/warp.hpp>

#include "tests/support/conformance.hpp"

namespace texflow::test::warps {

using enum Interpolation;

/// The options that all warps have.
struct Reading {
  Interpolation method = linear;
  Border border = Border::constant;
  std::vector<double> fill{0, 0, 0, 0};

  [[nodiscard]] std::string name() const {
    return fmt::format("{} {}", std::array{"nearest", "linear", "cubic", "lanczos"}[static_cast<int>(method)],
                       to_string(border));
  }
  [[nodiscard]] int flag() const { return method == lanczos ? cv::INTER_LANCZOS4 : static_cast<int>(method); }
  [[nodiscard]] double gain() const { return method == lanczos ? 3 : method == cubic ? 1.9 : 1; }
  [[nodiscard]] cv::Scalar scalar() const { return {fill[0], fill[1], fill[2], fill[3]}; }
  template <class Options>
  [[nodiscard]] Options with(Options options) const {
    options.method = method;
    options.border = border;
    options.border_value = fill;
    return options;
  }
};

inline Reading reading_for(Sample& sample, Format format) {
  const Interpolation method = sample.one_of({linear, cubic, nearest, lanczos});
  const bool floats = depth_of(format) >= Depth::f16;
  return {method, sample.border(), floats ? std::vector{0.25, 1.0, 0.5, 0.0} : std::vector{60.0, 255.0, 7.0, 0.0}};
}

inline double tap_weight(Interpolation method, double distance) {
  const double d = std::abs(distance);
  constexpr double a = -0.75;
  if (method == lanczos) return d == 0 ? 1 : 4 * std::sin(CV_PI * d) * std::sin(CV_PI * d / 4) / std::pow(CV_PI * d, 2);
  if (method != cubic) return method == nearest ? 1 : 1 - d;
  return d < 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : a * (((d - 5) * d + 8) * d - 4);
}

/// Interpolates at an unsnapped position, as OpenCV 5 does, among the pixels that `pixel(column, row)` gives.
cv::Scalar mixed(Interpolation method, cv::Vec2d at, const auto& pixel) {
  const int taps = 1 << static_cast<int>(method);
  const int left = taps == 1 ? cvRound(at[0]) : cvFloor(at[0]) - (taps - 1) / 2;
  const int top = taps == 1 ? cvRound(at[1]) : cvFloor(at[1]) - (taps - 1) / 2;
  std::array<double, 8> across{};
  for (int i = 0; i < taps; ++i) across.at(i) = tap_weight(method, left + i - at[0]);
  cv::Scalar sum;
  double total = 0;
  for (int j = top; j < top + taps; ++j) {
    const double down = tap_weight(method, j - at[1]);
    for (int i = 0; i < taps; ++i) {
      sum += pixel(left + i, j) * (down * across.at(i));
      total += down * across.at(i);
    }
  }
  return sum * (1 / total);
}

/// Of an image of doubles.
inline cv::Scalar pixel_at(const cv::Mat& image, int column, int row) {
  cv::Scalar pixel;
  std::copy_n(image.ptr<double>(row, column), image.channels(), pixel.val);
  return pixel;
}

inline cv::Scalar sampled(const cv::Mat& image, cv::Vec2d at, const Reading& reading) {
  return mixed(reading.method, at, [&, border = cv_border(reading.border)](int i, int j) {
    const int column = cv::borderInterpolate(i, image.cols, border), row = cv::borderInterpolate(j, image.rows, border);
    return row < 0 || column < 0 ? reading.scalar() : pixel_at(image, column, row);
  });
}

/// Each pixel is the mean of `colour` at `samples` by `samples` even places in it.
inline cv::Mat drawn(Size size, int channels, const std::function<cv::Scalar(cv::Vec2d)>& colour, int samples = 1) {
  cv::Mat result(size.height, size.width, CV_64FC(channels));
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      cv::Scalar sum;
      for (int j = 0; j < samples; ++j) {
        for (int i = 0; i < samples; ++i) sum += colour({x + (i + 0.5) / samples - 0.5, y + (j + 0.5) / samples - 0.5});
      }
      std::copy_n((sum / static_cast<double>(samples * samples)).val, channels, result.ptr<double>(y, x));
    }
  }
  return result;
}

/// Gives the case its reference, and allows what a thousandth of a pixel along either axis of the input is worth.
inline Case nudged_case(Case tested, Size size, const std::function<cv::Mat(const cv::Mat&, cv::Vec2d nudge)>& model) {
  tested.tolerance.extra = cv::Mat::zeros(size.height, size.width, CV_64FC(tested.inputs[0].channels()));
  // Most cases are only listed, so the reference fills in the allowance when it runs.
  tested.reference = [model, extra = tested.tolerance.extra](const Mats& inputs) {
    const cv::Mat doubles = to_double(inputs[0]);
    cv::Mat exact = model(doubles, {});
    cv::Mat allowance = extra;
    constexpr double slip = 0.001;
    for (const cv::Vec2d& nudge : {cv::Vec2d(slip, slip), {slip, -slip}, {-slip, slip}, {-slip, -slip}}) {
      cv::max(allowance, cv::Mat(cv::abs(model(doubles, nudge) - exact)), allowance);
    }
    return exact;
  };
  return tested;
}

/// Discs of all sizes that hide each other, which have a photo's spectrum. Its Laplacian deviates by 62 levels, like
/// that of the finely detailed Kodak photo 8.
inline cv::Mat detailed_picture(Size size) {
  cv::RNG random(3);
  cv::Mat discs(size.height, size.width, CV_8UC3, cv::Scalar::all(128));
  for (std::size_t n = discs.total() / 12; n > 0; --n) {
    const cv::Point centre{random.uniform(0, size.width), random.uniform(0, size.height)};
    const cv::Vec3i colour{random.uniform(0, 256), random.uniform(0, 256), random.uniform(0, 256)};
    cv::circle(discs, centre, cvRound(1.5 / std::sqrt(random.uniform(0.002, 1.0))), colour, cv::FILLED);
  }
  cv::GaussianBlur(discs, discs, {3, 3}, 0.56);
  return discs;
}

inline double decibels(const cv::Mat& bytes, const cv::Mat& model) { return cv::PSNR(to_double(bytes), model, 255); }

}  // namespace texflow::test::warps
