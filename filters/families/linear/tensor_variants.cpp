// The convolution variants that run on tensor cores.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "filters/common/embedded.hpp"
#include "filters/common/mma.hpp"
#include "filters/families/linear/embedded.hpp"
#include "filters/families/linear/stencil.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::linear {
namespace {

/// Weights in 256ths. A weight of 1 does not fit in a byte, so it is stored 256 times too small.
struct ByteWeights {
  explicit ByteWeights(const std::vector<double>& weights) : whole(weights[weights.size() / 2] == 1) {
    for (const double weight : weights) bytes.push_back(static_cast<std::uint8_t>(weight * (whole ? 1 : 256)));
  }

  /// Taps lie `stride` apart, the first at 0.
  [[nodiscard]] std::uint8_t at(int offset, int stride) const {
    return offset >= 0 && offset % stride == 0 && offset / stride < std::ssize(bytes) ? bytes[offset / stride] : 0;
  }

  bool whole;
  std::vector<std::uint8_t> bytes;
};

struct Bands {
  int channels = 1;
  int reach = 0;  ///< Samples to the left.
  int lead = 0;   ///< Samples loaded left of a block.
  int steps = 0;  ///< Of 32 samples along a row.
  int depth = 0;  ///< Steps of 16 rows down a column.
};

kernel::Port stencil_port(const Stencil& stencil, int span, kernel::Tile tile) {
  return {.border = stencil.border,
          .border_value = stencil.border_value,
          .reads_margin = true,
          .span = span,
          .tile = tile,
          .reach = std::max(stencil.anchor.x, stencil.taps.width - 1 - stencil.anchor.x)};
}

void set_bands(const Weights& weights, const Bands& bands, kernel::Arguments& arguments) {
  const ByteWeights x(weights.x);
  const ByteWeights y(weights.y);
  std::vector<std::uint32_t> table;
  for (int index = 0; index < 2 * bands.steps; ++index) {
    common::append_matrix<std::uint8_t>(table, [&](common::MatrixSlot slot) {
      const int sample = index % bands.steps * 32 + slot.quad_lane * 8 + slot.word * 4 + slot.place - bands.lead;
      return x.at(sample - common::sample_of_row(index / bands.steps, slot.row) + bands.reach, bands.channels);
    });
  }
  for (int step = 0; step < bands.depth; step += 2) {
    common::append_matrix<std::uint8_t>(table, [&](common::MatrixSlot slot) {
      return y.at((step + slot.word) * 16 + slot.place / 2 * 8 + slot.quad_lane * 2 + slot.place % 2 - slot.row, 1);
    });
  }
  arguments.set_table("bands", table);
  // Where a weight was stored too small, the sums' bytes are taken one place lower.
  arguments.set_int("split_order", x.whole ? 0x4051 : 0x5140);
  arguments.set_int("result_order", y.whole ? 0x51 : 0x62);
  arguments.set_int("half", y.whole ? 128 : 32768);
}

kernel::Variant exact_gaussian(const Stencil& stencil, const kernel::Situation& situation, int wanted_warps,
                               int wanted_blocks, int height) {
  const kernel::Operand& input = situation.inputs[0];
  const kernel::Operand& output = situation.output;
  Bands bands{.channels = input.channels(), .reach = stencil.anchor.x * input.channels()};
  bands.lead = round_up(bands.reach, 8);
  bands.steps = divide_up(bands.lead + 32 + bands.reach, 32);
  bands.depth = divide_up(15 + stencil.taps.height, 16);

  // Spans of whole RGB pixels take three blocks. A long window leaves no registers for three, so each has a warp.
  const bool in_threes = input.span() == 12 || output.span() == 12;
  const bool is_long = std::max(stencil.taps.width, stencil.taps.height) > max_fused_taps;
  const int blocks = !in_threes ? wanted_blocks : is_long ? 1 : 3;
  const int warps = in_threes && is_long ? wanted_warps / 4 * 3 : wanted_warps;
  const int width = warps * blocks * 32;
  const int pad = round_up(bands.lead, std::lcm(input.span(), 8));
  const int samples = round_up(pad - bands.lead + width + (bands.steps - 1) * 32, input.span());
  const kernel::Tile tile{samples, height + stencil.taps.height - 1, common::fragment_pitch(samples / 4)};
  const bool together = output.alignment < 16 || (in_threes && is_long);
  const int staged_pitch = common::fragment_pitch(together ? width / 4 : blocks * 8);
  return {.name = fmt::format("tensor_{}x{}x{}", wanted_warps, wanted_blocks, height),
          .code = {.source = embedded::gaussian_tensor,
                   .uses = {embedded::mma},
                   .defines = {{"TAPS_Y", stencil.taps.height},
                               {"HEIGHT", height},
                               {"BLOCKS", blocks},
                               {"STEPS", bands.steps},
                               {"DEPTH", bands.depth},
                               {"PAD", pad},
                               {"LEAD", bands.lead},
                               {"TOGETHER", together},
                               {"STAGED_PITCH", staged_pitch}},
                   .ports = {stencil_port(stencil, input.span(), tile)},
                   .arguments = [weights = stencil.weights,
                                 bands](auto& arguments) { set_bands(weights(arguments), bands, arguments); }},
          .threads = warps * 32,
          .block = {width, height},
          .shared_words = tile.words() + (together ? 2 : warps) * 16 * staged_pitch,
          .span = output.span()};
}

/// Weights as 16-bit integers, in units of a power of two.
struct WordWeights {
  explicit WordWeights(const std::vector<double>& weights) {
    double largest = 1e-20;
    double magnitude = 1e-20;
    for (const double weight : weights) {
      largest = std::max(largest, std::abs(weight));
      magnitude += std::abs(weight);
    }
    // Each must fit in two signed bytes, and a sum of 8-bit pixels in 31 bits.
    unit = std::exp2(std::ceil(std::log2(std::max(largest / 32639, magnitude / 8e6))));
    for (const double weight : weights) {
      words.push_back(static_cast<int>(std::nearbyint(weight / unit)));
      worst_error += 255 * std::abs(words.back() * unit - weight);
    }
  }

  std::vector<int> words;
  double unit = 1;
  double worst_error = 0;  ///< In levels.
};

/// For each kernel row and step, a lane gets its two words of the low bytes' matrix and two of the high bytes'.
std::vector<std::uint32_t> word_bands(const WordWeights& weights, const Stencil& stencil, const Bands& bands) {
  std::vector<std::uint32_t> table(std::size_t{128} * stencil.taps.height * bands.steps);
  for (int index = 0; index < std::ssize(table); ++index) {
    const int matrix = index / 128;
    const int lane = index / 4 % 32;
    for (int place = 0; place < 4; ++place) {
      const int sample = matrix % bands.steps * 32 + index % 2 * 16 + lane % 4 * 4 + place - bands.lead;
      const int offset = sample - lane / 4 + bands.reach;
      if (offset < 0 || offset % bands.channels != 0 || offset / bands.channels >= stencil.taps.width) continue;
      const int word = weights.words[matrix / bands.steps * stencil.taps.width + offset / bands.channels];
      table[index] |= static_cast<std::uint32_t>((index / 2 % 2 == 0 ? word : (word + 128) >> 8) & 255) << place * 8;
    }
  }
  return table;
}

/// Each warp gives 128 samples in `turns` blocks of `rows` rows.
kernel::Variant dense_convolution(const Stencil& stencil, const Bands& bands, Size warps, int rows, int turns) {
  const Size extent{128 * warps.width, rows * turns * warps.height};
  const int pad = round_up(bands.lead, 16);
  const int samples = round_up(pad - bands.lead + extent.width - 8 + 32 * bands.steps, 16);
  const kernel::Tile tile{samples, extent.height + stencil.taps.height - 1, samples / 4};
  const auto arguments = [stencil, bands](kernel::Arguments& values) {
    const Weights weights = stencil.weights(values);
    const WordWeights words(weights.x);
    values.set_table("bands", word_bands(words, stencil, bands));
    values.set_float("unit", words.unit);
    values.set_float("delta", weights.delta);
    values.set_int("anchor_y", stencil.anchor.y);
  };
  return {.name = fmt::format("tensor_{}_{}x{}", to_string(warps), rows, turns),
          .code = {.source = embedded::dense_tensor,
                   .uses = {embedded::mma},
                   .defines = {{"TAPS_Y", stencil.taps.height},
                               {"STEPS", bands.steps},
                               {"ACROSS", warps.width},
                               {"ROWS", rows},
                               {"TURNS", turns},
                               {"PAD", pad},
                               {"LEAD", bands.lead}},
                   .ports = {stencil_port(stencil, 16, tile)},
                   .arguments = arguments},
          .threads = 32 * warps.width * warps.height,
          .block = {extent.width, extent.height},
          .shared_words = tile.words() + warps.width * warps.height * rows * 32,
          .span = 16};
}

std::vector<kernel::Variant> dense_variants(const Stencil& stencil, const kernel::Situation& situation) {
  const kernel::Operand& input = situation.inputs[0];
  if (!situation.device.has_integer_mma() || stencil.setup_for(situation)) return {};
  if (situation.reproducible || input.depth() != Depth::u8 || situation.output.depth() != Depth::u8) return {};
  if (input.span() != 16 || situation.output.span() != 16) return {};
  Bands bands{.channels = input.channels(), .reach = stencil.anchor.x * input.channels()};
  bands.lead = round_up(bands.reach, 4);
  bands.steps = divide_up(bands.lead + 8 + (stencil.taps.width - 1 - stencil.anchor.x) * input.channels(), 32);
  constexpr int max_matrices = 128;
  if (bands.steps * stencil.taps.height > max_matrices) return {};

  // Weights that change from run to run might come to need more than 16 bits.
  if (stencil.has_parameters() || WordWeights(stencil.weights(kernel::OptionReader()).x).worst_error > 0.5) return {};
  const auto variant = [&](Size warps, int rows, int turns) {
    return dense_convolution(stencil, bands, warps, rows, turns);
  };
  return {variant({2, 2}, 8, 2), variant({1, 4}, 8, 1)};
}

}  // namespace

bool fuses_on_tensor_cores(const Stencil& stencil, const kernel::Situation& situation) {
  if (!situation.device.has_integer_mma() || stencil.setup_for(situation) || !stencil.byte_weights) return false;
  // Making each item's matrices would take the host longer than they save the device.
  if (situation.batched && stencil.has_parameters()) return false;
  const int taps = std::max(stencil.taps.width, stencil.taps.height);
  constexpr int most_samples = 300;  // The matrices of a longer row outgrow the registers.
  constexpr std::size_t least_shared_bytes = 96 << 10;
  return taps <= max_fused_taps ||
         (taps <= max_tensor_taps && stencil.taps.width * situation.output.channels() <= most_samples &&
          situation.device.max_shared_bytes >= least_shared_bytes);
}

std::vector<kernel::Variant> tensor_variants(const Stencil& stencil, const kernel::Situation& situation) {
  if (!stencil.separable) return dense_variants(stencil, situation);
  if (!fuses_on_tensor_cores(stencil, situation)) return {};
  if (std::max(stencil.taps.width, stencil.taps.height) > max_fused_taps) {
    std::vector tall{exact_gaussian(stencil, situation, 8, 1, 192), exact_gaussian(stencil, situation, 4, 1, 96),
                     exact_gaussian(stencil, situation, 4, 1, 64)};
    // The tallest tile filters the fewest lines twice, but not every card has the memory for it.
    if (situation.output.channels() == 1) std::swap(tall[0], tall[2]);
    return tall;
  }
  std::vector all{exact_gaussian(stencil, situation, 4, 2, 32), exact_gaussian(stencil, situation, 4, 1, 64),
                  exact_gaussian(stencil, situation, 4, 2, 64)};
  // Tall tiles repay a long reach; narrow ones keep enough groups where a row has few samples.
  const int short_reach = situation.inputs[0].alignment < 16 ? 15 : 9;
  const int best = stencil.taps.height <= short_reach ? 0 : situation.output.channels() == 1 ? 1 : 2;
  std::swap(all[0], all[best]);
  return all;
}

}  // namespace texflow::linear
