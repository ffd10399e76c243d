#pragma once

#include <cmath>

namespace texflow::pointwise {

/// Decodes sRGB, where white is 1.
inline double linear_light(double v) { return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4); }
/// The way back.
inline double encoded_light(double light) {
  return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

}  // namespace texflow::pointwise
