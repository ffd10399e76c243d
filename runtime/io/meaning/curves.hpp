// The transfer curves and primaries that ITU-T H.273 numbers.
#pragma once

#include <texflow/io/contents.hpp>

namespace texflow::io {

namespace transfer {
inline constexpr int linear = 8, srgb = 13, pq = 16, hlg = 18;
}

/// x and y of red, green, blue and white.
using Chromaticities = std::array<double, 8>;

/// Nothing for a number that is unspecified or reserved.
std::optional<Chromaticities> chromaticities_of(int primaries);
bool is_known_transfer(int number);

/// Light from a signal, and back, where white is 1. HLG's light is the scene's. Negative values mirror positive ones.
double light_of(double signal, int transfer_number);
double signal_of(double light, int transfer_number);

inline bool is_hdr(const ColourSpace& colour) {
  return colour.code_points &&
         (colour.code_points->transfer == transfer::pq || colour.code_points->transfer == transfer::hlg);
}

}  // namespace texflow::io
