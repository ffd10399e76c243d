#include "runtime/io/codecs/tiff_unpacking.hpp"

#include <cmath>
#include <cstring>

#include "runtime/io/meaning/exact.hpp"

namespace texflow::io {
namespace {

/// Sample `index` of a row of `bits`-bit samples, for 1 to 15 bits. Two bytes after the row must be readable.
std::uint16_t packed_sample(const std::uint8_t* row, std::size_t index, int bits) {
  const std::uint8_t* first = row + index * bits / 8;
  const unsigned window = first[0] << 16 | first[1] << 8 | first[2];
  return static_cast<std::uint16_t>(window >> (24 - bits - index * bits % 8) & ((1U << bits) - 1));
}

template <int bytes>
void scatter_samples(const std::uint8_t* from, std::size_t stride, std::size_t count, SamplePlace to) {
  for (std::size_t x = 0; x < count; ++x) std::memcpy(to.first + x * to.step, from + x * stride * bytes, bytes);
}

}  // namespace

TiffUnpacker::TiffUnpacker(const TiffSamples& samples, std::size_t per_pixel)
    : samples_(samples),
      per_pixel_(per_pixel),
      converts_(samples.depth == Depth::f32
                    ? samples.stored.bits != 32 || samples.stored.kind != StoredSamples::Kind::floating
                    : samples.depth == Depth::s16 && samples.stored.bits == 8) {}

bool TiffUnpacker::is_copied_as_it_is(std::span<const SamplePlace> places) const {
  return !converts_ && samples_.stored.bits % 8 == 0 && places.size() == per_pixel_ &&
         places[0].step == per_pixel_ * samples_.bytes &&
         places.back().first == places[0].first + (per_pixel_ - 1) * samples_.bytes;
}

void TiffUnpacker::copy_row(const std::uint8_t* from, std::size_t count, std::span<const SamplePlace> places,
                            std::size_t first) {
  const int bits = samples_.stored.bits;
  if (is_copied_as_it_is(places)) {
    std::memcpy(places[0].first + first * places[0].step, from, count * places[0].step);
    return;
  }
  for (std::size_t s = 0; s < places.size(); ++s) {
    const SamplePlace to{places[s].first + first * places[s].step, places[s].step};
    if (converts_) {
      convert(from + s * bits / 8, count, to);
    } else if (bits % 8 == 0) {
      const auto scatter = bits == 8    ? scatter_samples<1>
                           : bits == 16 ? scatter_samples<2>
                           : bits == 32 ? scatter_samples<4>
                                        : scatter_samples<8>;
      scatter(from + s * bits / 8, per_pixel_, count, to);
    } else {
      for (std::size_t x = 0; x < count; ++x) {
        const std::uint16_t sample = packed_sample(from, x * per_pixel_ + s, bits);
        bits < 8 ? std::memcpy(to.first + x * to.step, &sample, 1) : std::memcpy(to.first + x * to.step, &sample, 2);
      }
    }
  }
}

void TiffUnpacker::convert(const std::uint8_t* from, std::size_t count, SamplePlace to) {
  const StoredSamples stored = samples_.stored;
  bool rounded = false;
  for (std::size_t x = 0; x < count; ++x, from += per_pixel_ * stored.bits / 8, to.first += to.step) {
    const double value = load_sample(reinterpret_cast<const std::byte*>(from), stored);
    if (samples_.depth == Depth::s16) {
      const auto sample = static_cast<std::int16_t>(value);
      std::memcpy(to.first, &sample, sizeof sample);
    } else {
      const auto sample = static_cast<float>(value);
      const bool beyond_double = stored.kind != StoredSamples::Kind::floating && std::abs(value) >= 0x1p53;
      rounded |= (sample != value || beyond_double) && !std::isnan(value) && value != samples_.no_data;
      std::memcpy(to.first, &sample, sizeof sample);
    }
  }
  if (rounded) rounded_ = true;
}

}  // namespace texflow::io
