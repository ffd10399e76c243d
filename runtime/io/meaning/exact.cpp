#include "runtime/io/meaning/exact.hpp"

#include <cstring>
#include <unordered_map>

#include "runtime/core/numbers.hpp"
#include "runtime/io/containers/bytes.hpp"
#include "runtime/io/meaning/pixels.hpp"
#include "runtime/io/meaning/planes.hpp"

namespace texflow::io {
namespace {

using SampleKind = StoredSamples::Kind;

/// Empty if a colour is not in the palette.
template <class Sample>
Image indices_of(const Image& image, const Palette& palette) {
  constexpr int bits = 8 * sizeof(Sample);
  constexpr std::uint64_t opaque = (1 << bits) - 1;
  const std::size_t channels = channels_of(image.format());
  std::unordered_map<std::uint64_t, Sample> places;
  for (std::size_t i = 0; i < palette.size(); ++i) {
    std::uint64_t key = 0;
    for (const std::uint16_t part : palette[i]) key = key << 16 | part >> (16 - bits);
    places.try_emplace(key, static_cast<Sample>(i));
  }
  Image indices(image.size(), make_format(depth_of(image.format()), 1));
  const auto* pixel = image.row<Sample>(0);
  auto found = places.end();
  for (Sample& index : samples_in<Sample>(indices)) {
    std::uint64_t key = 0;
    for (std::size_t c = 0; c < 4; ++c) key = key << 16 | (c < channels ? *pixel++ : opaque);
    if (found == places.end() || found->first != key) found = places.find(key);
    if (found == places.end()) return {};
    index = found->second;
  }
  return indices;
}

/// Empty if a sample lies between the levels.
Image levels_of(const Image& image, int bits, bool inverted) {
  const int top = (1 << bits) - 1;
  std::array<std::int16_t, 256> table{};
  table.fill(-1);
  for (int level = 0; level <= top; ++level)
    table[level * 255 / top] = static_cast<std::int16_t>(inverted ? top - level : level);
  Image levels(image.size(), Format::u8x1);
  auto* out = levels.row<std::uint8_t>(0);
  for (const std::uint8_t sample : samples_in<std::uint8_t>(image)) {
    if (table[sample] < 0) return {};
    *out++ = static_cast<std::uint8_t>(table[sample]);
  }
  return levels;
}

/// TIFF's palette has no alpha, but one clear entry can be its no-data value.
bool fit_palette_to_tiff(Frame& frame) {
  const auto translucent = [](const auto& colour) { return colour[3] != 0xffff; };
  const auto first = std::ranges::find_if(frame.palette, translucent);
  if (first == frame.palette.end()) return true;
  if ((*first)[3] != 0 || std::ranges::count_if(frame.palette, translucent) > 1) return false;
  frame.no_data = static_cast<double>(first - frame.palette.begin());
  return true;
}

}  // namespace

StoredSamples natural_samples(Format format) {
  const Depth depth = depth_of(format);
  return {is_float(depth)       ? SampleKind::floating
          : is_unsigned(format) ? SampleKind::unsigned_integer
                                : SampleKind::signed_integer,
          8 * sample_bytes(depth)};
}

int colour_samples(const Frame& frame) {
  return !is_wide(frame) ? colour_channels(frame.format) : frame.stored.rgb && frame.band_count >= 2 ? 3 : 1;
}

double load_sample(const std::byte* from, StoredSamples as) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, from, as.bits / 8);
  if (as.kind == SampleKind::unsigned_integer) return static_cast<double>(bits);
  if (as.kind == SampleKind::signed_integer)
    return static_cast<double>(static_cast<std::int64_t>(bits << (64 - as.bits)) >> (64 - as.bits));
  if (as.bits == 64) return std::bit_cast<double>(bits);
  return as.bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                       : from_half(static_cast<std::uint16_t>(bits));
}

bool store_sample(double value, StoredSamples as, std::byte* to) {
  std::uint64_t bits = 0;
  if (as.kind == SampleKind::floating) {
    const auto single = static_cast<float>(value);
    bits = as.bits == 64   ? std::bit_cast<std::uint64_t>(value)
           : as.bits == 32 ? std::bit_cast<std::uint32_t>(single)
                           : to_half(single);
  } else {
    const bool has_sign = as.kind == SampleKind::signed_integer;
    const double beyond = std::ldexp(1, as.bits - (has_sign ? 1 : 0));
    if (value != std::floor(value) || value >= beyond || value < (has_sign ? -beyond : 0)) return false;
    bits = has_sign ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value)) : static_cast<std::uint64_t>(value);
  }
  std::memcpy(to, &bits, as.bits / 8);
  return true;
}

bool was_widened(const Frame& frame) {
  const Depth depth = depth_of(frame.format);
  const StoredSamples stored = frame.stored;
  return depth == Depth::f32 ? stored.bits == 32 || stored.bits == 64
                             : depth == Depth::s16 && stored.kind == SampleKind::signed_integer && stored.bits == 8;
}

void check_widened_samples(Frame& frame) {
  if (!was_widened(frame) || frame.stored.kind == SampleKind::floating) return;
  const StoredSamples held = natural_samples(frame.format);
  std::array<std::byte, 8> scratch{};
  for (const Image& plane : planes_of(frame)) {
    for (std::size_t at = 0; at < plane.byte_count(); at += held.bits / 8) {
      if (store_sample(with_all_digits(load_sample(plane.data() + at, held), frame), frame.stored, scratch.data()))
        continue;
      frame.stored.bits = 0;
      return;
    }
  }
}

bool storage_follows_pixels(const Frame& frame, FileFormat format) {
  if (!facts_of(format).labels || is_wide(frame)) return false;
  if (!frame.palette.empty() || is_among(frame.stored.bits, {1, 2, 4})) return true;
  return format == FileFormat::tiff && frame.stored.kind != SampleKind::floating && frame.stored.bits != 0 &&
         !is_unsigned(frame.format);
}

void restore_indices(Frame& frame, FileFormat format) {
  if (!facts_of(format).labels || !frame.bands.empty() || frame.no_data) return;
  const bool tiff = format == FileFormat::tiff;
  const Depth depth = depth_of(frame.format);
  const std::size_t most = depth == Depth::u8 ? 256 : depth == Depth::u16 && tiff ? 65536 : 0;
  Image indices;
  if (!frame.palette.empty() && frame.palette.size() <= most && channels_of(frame.format) >= 3) {
    indices = depth == Depth::u8 ? indices_of<std::uint8_t>(frame.image, frame.palette)
                                 : indices_of<std::uint16_t>(frame.image, frame.palette);
    if (indices.empty() || (tiff && !fit_palette_to_tiff(frame))) return;
    frame.white_is_zero = false;
  } else if (frame.format == Format::u8x1 && is_among(frame.stored.bits, {1, 2, 4})) {
    const bool inverted = tiff && frame.stored.fax;  // Its codes are short for runs of white zeros.
    indices = levels_of(frame.image, frame.stored.bits, inverted);
    if (indices.empty()) return;
    frame.palette.clear();
    frame.white_is_zero = inverted;
  } else {
    return;
  }
  frame.image = indices;
  frame.format = indices.format();
  frame.exact = true;
}

void cover_indices(Frame& frame) {
  if (is_wide(frame)) return;
  const bool few = frame.format == Format::u8x1 && frame.bands.empty() && is_among(frame.stored.bits, {1, 2, 4});
  if (!few && frame.palette.empty()) {
    if (frame.stored.kind == SampleKind::unsigned_integer) frame.stored.bits = 0;
    return;
  }
  const unsigned largest = frame.format == Format::u8x1
                               ? *std::ranges::max_element(samples_in<std::uint8_t>(frame.image))
                               : *std::ranges::max_element(samples_in<std::uint16_t>(frame.image));
  // Padding may have brought an index that has no colour, which readers would refuse.
  if (!frame.palette.empty() && frame.palette.size() <= largest) frame.palette.resize(largest + 1, {0, 0, 0, 0xffff});
  if (!few || std::max<std::size_t>(largest + 1, frame.palette.size()) > 1U << frame.stored.bits) frame.stored.bits = 0;
}

}  // namespace texflow::io
