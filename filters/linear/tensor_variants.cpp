// The convolution variants that run on tensor cores.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "filters/common/embedded.hpp"
#include "filters/common/mma.hpp"
#include "filters/linear/embedded.hpp"
#include "filters/linear/stencil.hpp"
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
  int reach = 0;  ///< Samples on each side.
  int lead = 0;   ///< Samples loaded left of a block.
  int steps = 0;  ///< Of 32 samples along a row.
  int depth = 0;  ///< Steps of 16 rows down a column.
};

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

kernel::Variant exact_gaussian(const Stencil& stencil, const kernel::Situation& situation, int warps, int wanted_blocks,
                               int height) {
  const kernel::Operand& input = situation.inputs[0];
  const kernel::Operand& output = situation.output;
  Bands bands{.channels = input.channels(), .reach = stencil.anchor.x * input.channels()};
  bands.lead = round_up(bands.reach, 8);
  bands.steps = divide_up(bands.lead + 32 + bands.reach, 32);
  bands.depth = divide_up(15 + stencil.taps.height, 16);

  const int blocks = input.span() == 12 || output.span() == 12 ? 3 : wanted_blocks;
  const int width = warps * blocks * 32;
  const int pad = round_up(bands.lead, std::lcm(input.span(), 8));
  const int samples = round_up(pad - bands.lead + width + (bands.steps - 1) * 32, input.span());
  // Four rows of 32 bytes are loaded at once, and must lie in different banks.
  const auto spread = [](int words) { return round_up(words - 8, 16) + 8; };
  const kernel::Tile tile{samples, height + stencil.taps.height - 1, spread(samples / 4)};
  const int staged_pitch = spread(blocks * 8);
  return {.name = fmt::format("tensor_{}x{}x{}", warps, wanted_blocks, height),
          .code = {.source = embedded::gaussian_tensor,
                   .uses = {embedded::mma},
                   .defines = {{"TAPS_Y", stencil.taps.height},
                               {"HEIGHT", height},
                               {"BLOCKS", blocks},
                               {"STEPS", bands.steps},
                               {"DEPTH", bands.depth},
                               {"PAD", pad},
                               {"LEAD", bands.lead},
                               {"STAGED_PITCH", staged_pitch}},
                   .ports = {{.border = stencil.border,
                              .border_value = stencil.border_value,
                              .reads_margin = true,
                              .span = input.span(),
                              .tile = tile,
                              .reach = stencil.anchor.x}},
                   .arguments = [weights = stencil.weights,
                                 bands](auto& arguments) { set_bands(weights(arguments), bands, arguments); }},
          .threads = warps * 32,
          .groups = {divide_up(output.row_samples(), width), divide_up(output.size.height, height)},
          .shared_words = tile.words() + warps * 16 * staged_pitch,
          .span = output.span()};
}

}  // namespace

std::vector<kernel::Variant> tensor_variants(const Stencil& stencil, const kernel::Situation& situation) {
  if (!situation.device.has_integer_mma() || !stencil.byte_weights) return {};
  if (std::max(stencil.taps.width, stencil.taps.height) > max_fused_taps) return {};
  return {exact_gaussian(stencil, situation, 4, 2, 64), exact_gaussian(stencil, situation, 4, 2, 32),
          exact_gaussian(stencil, situation, 8, 1, 64), exact_gaussian(stencil, situation, 8, 2, 32),
          exact_gaussian(stencil, situation, 8, 1, 96), exact_gaussian(stencil, situation, 4, 1, 64),
          exact_gaussian(stencil, situation, 8, 2, 64)};
}

}  // namespace texflow::linear
