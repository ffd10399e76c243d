#include "tests/support/tolerance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/core/numbers.hpp"
#include "tests/support/pictures.hpp"

namespace texflow::test {
namespace {

double half_unit_in_last_place(double value) {
  return std::isfinite(value) ? std::ldexp(1.0, std::max(std::ilogb(std::abs(value) + 1e-30), -14) - 10) : 0;
}

double sample_error(double got, double wanted) {
  if (got == wanted || (std::isnan(got) && std::isnan(wanted))) return 0;
  return std::isfinite(got) && std::isfinite(wanted) ? std::abs(got - wanted) : HUGE_VAL;
}

/// Truncating in place of rounding stays within a level, but is half a level off on average.
std::string bias_of(const cv::Mat_<double>& got, const cv::Mat_<double>& wanted, const cv::Mat_<double>& unrounded,
                    double levels) {
  constexpr int fewest_samples = 2000;
  constexpr double most_of_a_level = 0.35;
  if (got.cols < fewest_samples) return {};
  double sum = 0;
  for (int i = 0; i < got.cols; ++i) {
    const bool is_a_nearest = std::abs(got(i) - unrounded(i)) <= 0.501;
    if (!is_a_nearest) sum += std::clamp(got(i) - wanted(i), -levels, levels);
  }
  const double mean = sum / got.cols;
  return std::abs(mean) <= most_of_a_level * levels ? "" : fmt::format("off by {:+.2f} on average", mean);
}

}  // namespace

std::string mismatch(const cv::Mat& result, const cv::Mat& reference, const Tolerance& tolerance) {
  if (result.size() != reference.size() || result.channels() != reference.channels()) {
    return fmt::format("the result is {}x{}x{}, the reference {}x{}x{}", result.cols, result.rows, result.channels(),
                       reference.cols, reference.rows, reference.channels());
  }
  cv::Mat stored;
  reference.convertTo(stored, result.depth());
  if (tolerance.bfloat) {
    for (float& sample : cv::Mat_<float>(stored.reshape(1))) sample = from_bfloat(to_bfloat(sample));
  }
  const cv::Mat_<double> got = to_double(result).reshape(1, 1);
  const cv::Mat_<double> wanted = to_double(stored).reshape(1, 1);
  const cv::Mat_<double> extra = tolerance.extra.empty() ? cv::Mat() : to_double(tolerance.extra).reshape(1, 1);
  CV_Assert(extra.empty() || extra.cols == got.cols);

  const bool is_half = result.depth() == CV_16F;
  const bool are_floats = is_half || result.depth() == CV_32F || result.depth() == CV_64F;
  const double allowed =
      are_floats ? tolerance.relative * tolerance.range * std::max(1.0, tolerance.gain) : tolerance.levels;
  const double* got_samples = got[0];
  const double* wanted_samples = wanted[0];
  int beyond = 0;
  int worst = 0;
  double worst_excess = 0;
  for (int i = 0; i < got.cols; ++i) {
    if (got_samples[i] == wanted_samples[i]) continue;
    double excess = sample_error(got_samples[i], wanted_samples[i]) - allowed - (extra.empty() ? 0 : extra(i));
    if (is_half && tolerance.relative > 0) excess -= half_unit_in_last_place(wanted_samples[i]);
    if (tolerance.bfloat && tolerance.relative > 0) excess -= 8 * half_unit_in_last_place(wanted_samples[i]);
    if (excess <= 0) continue;
    ++beyond;
    if (excess <= worst_excess) continue;
    worst_excess = excess;
    worst = i;
  }
  const bool are_outliers = result.depth() == CV_8U && worst_excess <= 1;
  if (beyond <= (are_outliers ? std::ceil(tolerance.outliers * got.cols) : 0)) {
    return are_floats || allowed == 0 ? "" : bias_of(got, wanted, to_double(reference).reshape(1, 1), allowed);
  }
  const int pixel = worst / result.channels();
  return fmt::format("off by {:.3g} at {},{} channel {} ({:.7g} for {:.7g}); {} of {} samples beyond {:.3g}",
                     sample_error(got(worst), wanted(worst)), pixel % result.cols, pixel / result.cols,
                     worst % result.channels(), got(worst), wanted(worst), beyond, got.cols, allowed);
}

}  // namespace texflow::test
