#include "filters/resize/axis.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace texflow::resize {
namespace {

using Method = Resize::Method;

double sinc(double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); }

/// How far the kernel reaches on each side before it is widened.
double support(Method method, Resize::Like like) {
  switch (method) {
    case Method::cubic: return 2;
    case Method::lanczos: return like == Resize::Like::pillow ? 3 : 4;
    case Method::area: return like == Resize::Like::pillow ? 0.5 : 1;
    default: return 1;
  }
}

double kernel_at(Method method, Resize::Like like, double x) {
  const double reach = support(method, like);
  if (reach == 0.5) return x > -0.5 && x <= 0.5 ? 1 : 0;
  const double d = std::abs(x);
  if (d >= reach) return 0;
  if (method == Method::lanczos) return sinc(d) * sinc(d / reach);
  if (method != Method::cubic) return 1 - d;
  const double a = like == Resize::Like::pillow ? -0.5 : -0.75;
  return d < 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : (((d - 5) * d + 8) * d - 4) * a;
}

/// Where OpenCV samples, in pixel centres of the part.
double opencv_position(const Axis& axis, int index) {
  if (axis.method != Method::area) return static_cast<float>((index + 0.5) * axis.step - 0.5);
  const double left = std::floor(index * axis.step);
  const auto beyond = static_cast<float>(index + 1 - (left + 1) / axis.step);
  return left + (beyond <= 0 ? 0 : beyond - std::floor(beyond));
}

bool averages_areas(const Axis& axis) { return axis.method == Method::area && !axis.area_grows; }

}  // namespace

Axis::Window Axis::window(int index) const {
  if (is_identity()) return {index, 1};
  const auto clipped = [](double from, double to, int limit, int offset) {
    const int first = static_cast<int>(std::clamp<double>(from, 0, limit - 1));
    return Window{offset + first, static_cast<int>(std::clamp<double>(to, first + 1, limit)) - first};
  };
  if (like == Resize::Like::pillow) {
    const double centre = start + (index + 0.5) * step;
    const double reach = support(method, like) * std::max(step, 1.0);
    return clipped(std::trunc(centre - reach + 0.5), std::trunc(centre + reach + 0.5), source, 0);
  }
  const int offset = static_cast<int>(start);
  if (averages_areas(*this)) {
    constexpr double rounding = 1e-9;
    return clipped(std::floor(index * step + rounding), std::ceil((index + 1) * step - rounding), length, offset);
  }
  const double left = std::floor(opencv_position(*this, index));
  return clipped(left + 1 - support(method, like), left + 1 + support(method, like), length, offset);
}

void Axis::weights(int index, std::vector<double>& result) const {
  const auto [first, count] = window(index);
  result.assign(count, count == 1 ? 1 : 0);
  if (count == 1) return;
  if (like == Resize::Like::pillow) {
    const double centre = start + (index + 0.5) * step;
    const double narrowing = 1 / std::max(step, 1.0);
    for (int tap = 0; tap < count; ++tap)
      result[tap] = kernel_at(method, like, (first + tap - centre + 0.5) * narrowing);
  } else if (averages_areas(*this)) {
    for (int tap = 0; tap < count; ++tap) {
      const double left = first + tap - start;
      result[tap] = std::min(left + 1, (index + 1) * step) - std::max(left, index * step);
    }
  } else {
    const double position = start + opencv_position(*this, index);
    const int reach = static_cast<int>(support(method, like));
    const int left = static_cast<int>(std::floor(position));
    for (int pixel = left + 1 - reach; pixel <= left + reach; ++pixel) {
      result[std::clamp(pixel - first, 0, count - 1)] += kernel_at(method, like, pixel - position);
    }
  }
  const double sum = std::accumulate(result.begin(), result.end(), 0.0);
  const double sliver = drops_slivers && like == Resize::Like::opencv && averages_areas(*this) ? 1e-3 : -HUGE_VAL;
  for (double& weight : result) weight = weight > sliver ? weight / sum : 0;
}

int Axis::window_bound() const {
  if (is_identity()) return 1;
  // Pillow rounds a window's ends apart, so rounding errors may add a pixel to a whole span.
  const double span = like == Resize::Like::pillow ? 2 * support(method, like) * std::max(step, 1.0) + 1e-6
                      : averages_areas(*this)      ? step + 1
                                                   : 2 * support(method, like);
  return static_cast<int>(std::min<double>(std::ceil(span), source));
}

int Axis::longest_window() const {
  const int bound = window_bound();
  int longest = 1;
  for (int index = 0; index < target && longest < bound; ++index) longest = std::max(longest, window(index).count);
  return longest;
}

int Axis::longest_reach(int outputs, int padded_taps) const {
  int longest = 0;
  for (int index = 0; index < target; index += outputs) {
    const int last = std::min(index + outputs, target) - 1;
    longest = std::max(longest, first(last, padded_taps) + padded_taps - first(index, padded_taps));
  }
  return longest;
}

std::vector<int> Axis::nearest() const {
  std::vector<int> pixels(target);
  // Pillow adds the step up, and its rounding errors decide ties.
  double position = start + step / 2;
  for (int index = 0; index < target; ++index, position += step) {
    pixels[index] =
        static_cast<int>(like == Resize::Like::pillow ? std::min<double>(position, source - 1)
                                                      : start + std::min<double>(std::floor(index * step), length - 1));
  }
  return pixels;
}

}  // namespace texflow::resize
