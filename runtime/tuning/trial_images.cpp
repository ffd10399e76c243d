#include "runtime/tuning/trial_images.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "runtime/core/numbers.hpp"
#include "runtime/system/parallel.hpp"

namespace texflow::tuning {
namespace {

/// Calls `work` with how a sample of this depth is made from a float, and read as one.
template <class Work>
void with_samples(Depth depth, const Work& work) {
  const auto plain = [&]<class Sample>(Sample /*tag*/) {
    work([](float value) { return static_cast<Sample>(value); },
         [](Sample sample) { return static_cast<float>(sample); });
  };
  switch (depth) {
    case Depth::u8: return plain(std::uint8_t{});
    case Depth::u16: return plain(std::uint16_t{});
    case Depth::s16: return plain(std::int16_t{});
    case Depth::f16: return work(to_half, from_half);
    case Depth::f32: return plain(float{});
    case Depth::bf16: return work(to_bfloat, from_bfloat);
    case Depth::s32: return plain(std::int32_t{});
  }
}

struct RowDifference {
  float largest = 0;
  float peak = 0;  ///< The largest finite magnitude expected.
};

template <class Sample, class Read>
RowDifference row_difference(const Sample* actual, const Sample* expected, int count, Read read) {
  RowDifference row;
  for (int i = 0; i < count; ++i) {
    const float mine = read(actual[i]);
    const float theirs = read(expected[i]);
    if (std::isfinite(mine) && std::isfinite(theirs)) {
      row = {std::max(row.largest, std::abs(mine - theirs)), std::max(row.peak, std::abs(theirs))};
    } else if (std::isfinite(mine) || std::isfinite(theirs)) {
      row.largest = HUGE_VALF;
    }
  }
  return row;
}

/// Each side may be off by 1 level, or by 1e-4 of the range and a half float's last place. Hardware interpolation may
/// take both levels for itself.
double tolerance(Depth depth, double peak) {
  if (!is_float(depth)) return 2;
  return 2 * std::max(peak, 1.0) * (1e-4 + (depth == Depth::f16 ? 0x1p-10 : depth == Depth::bf16 ? 0x1p-7 : 0));
}

}  // namespace

Image trial_picture(Size size, Format format, unsigned seed, float lower_white) {
  Image picture(size, format);
  const Depth depth = depth_of(format);
  const unsigned count = size.width * channels_of(format);
  with_samples(depth, [&](auto make, auto /*read*/) {
    parallel_for(size.height, [&](std::size_t y) {
      auto* row = picture.row<decltype(make(0))>(static_cast<int>(y));
      const bool lower = 2 * y >= static_cast<std::size_t>(size.height);
      const auto white = static_cast<float>(is_float(depth) && lower ? lower_white : full_scale(depth));
      auto random = static_cast<std::uint32_t>((y * y + y + seed * 7919) * 2654435761U);
      for (unsigned i = 0; i < count; ++i) {
        random = random * 1664525U + 1013904223U;
        const auto slope = static_cast<float>((i + 3 * y) % 509) / 1024;
        row[i] = make(white * (0.125F + slope + static_cast<float>(random >> 16) * 0x1p-18F));
      }
    });
  });
  return picture;
}

Difference difference(const Image& actual, const Image& expected, int rows) {
  if (std::memcmp(actual.data(), expected.data(), expected.pitch() * rows) == 0) return {};
  const Depth depth = depth_of(expected.format());
  std::vector<RowDifference> by_row(rows);
  with_samples(depth, [&](auto make, auto read) {
    using Sample = decltype(make(0));
    parallel_for(rows, [&](std::size_t row) {
      const auto y = static_cast<int>(row);
      by_row[row] = row_difference(actual.row<Sample>(y), expected.row<Sample>(y),
                                   expected.size().width * channels_of(expected.format()), read);
    });
  });
  const double largest = std::ranges::max(by_row, {}, &RowDifference::largest).largest;
  // It must be exact, and floats may not show the difference.
  if (depth == Depth::s32) return {std::max(largest, 1.0), false};
  return {largest, largest <= tolerance(depth, std::ranges::max(by_row, {}, &RowDifference::peak).peak)};
}

}  // namespace texflow::tuning
