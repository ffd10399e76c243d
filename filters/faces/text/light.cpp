#include "filters/faces/text/light.hpp"

#include <algorithm>
#include <cmath>
#include <texflow/custom.hpp>
#include <texflow/lookup.hpp>
#include <texflow/pointwise.hpp>

#include "filters/families/pointwise/light.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::text {

Light::Light(std::vector<double> curve) : curve_(std::move(curve)) {
  if (curve_.empty()) return;
  const double white = curve_.back();
  require(std::ranges::all_of(curve_, [](double light) { return std::isfinite(light); }) &&
              std::ranges::is_sorted(curve_) && curve_.front() >= 0 && white > curve_.front(),
          "linear light needs a transfer curve that rises from black to white");
  for (double& light : curve_) light /= white;
}

Filter Light::decoding() const {
  if (curve_.empty()) return ToLinear();
  return Convert({.to = Depth::f32, .rescale = true}) | Lut({.table = {curve_}, .keep_alpha = true});
}

// An inverse curve is too steep near black for a table of even steps, so this one's steps are even in the eighth root.
Filter Light::encoding(Depth to) const {
  if (curve_.empty()) return ToSrgb({.to = to});
  std::vector<double> inverse(4096);
  for (std::size_t i = 0; i < inverse.size(); ++i) {
    inverse[i] = sample_for(std::pow(static_cast<double>(i) / static_cast<double>(inverse.size() - 1), 8));
  }
  const char* root = R"(Pixel stage(Pixel p) {
    const Pixel root = sqrt(sqrt(sqrt(max(p, 0.0))));
    return pixel(root.x, CHANNELS == 2 ? p.y : root.y, root.z, p.w);
  })";
  return Custom({.source = root}) | Lut({.table = {inverse}, .keep_alpha = true}) |
         Convert({.to = to, .rescale = true});
}

double Light::of(double sample) const {
  if (curve_.empty()) return pointwise::linear_light(sample);
  const double place = sample * static_cast<double>(curve_.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), curve_.size() - 2);
  return std::lerp(curve_[below], curve_[below + 1], place - static_cast<double>(below));
}

double Light::sample_for(double light) const {
  const auto above = std::ranges::lower_bound(curve_, light);
  if (above == curve_.begin()) return 0;
  const double place = static_cast<double>(above - curve_.begin()) - (*above - light) / (*above - above[-1]);
  return place / static_cast<double>(curve_.size() - 1);
}

}  // namespace texflow::text
