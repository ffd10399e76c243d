// The GPU variants for one pass of a wide separable kernel. None has its number of taps baked in.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "filters/common/embedded.hpp"
#include "filters/common/mma.hpp"
#include "filters/families/linear/embedded.hpp"
#include "filters/families/linear/stencil.hpp"
#include "runtime/core/limits.hpp"

namespace texflow::linear {
namespace {

void add_sweeping_tile(kernel::Port& port, int span, kernel::Tile tile) {
  port.span = span;
  port.tile = tile;
  port.reach = limits::taps_1d;
}

kernel::Variant float_sweep(const Stencil& stencil, const kernel::Situation& situation) {
  const kernel::Operand& input = situation.inputs[0];
  const bool down = stencil.taps.width == 1;
  const int channels = input.channels();
  const int bytes = sample_bytes(input.depth());
  const int pixels = down ? 4 : channels == 1 ? 16 : 8;
  const int run = down && situation.output.plain ? 4 : pixels * channels;
  const int runs = run == 4 && input.span() == 12 ? 24 : 16;
  const int rows = !down ? 1 : run == 4 ? 8 : 2;
  const int chunk = down && (run > 4 || (bytes == 4 && situation.device.max_shared_bytes < 49152)) ? 32 : 64;
  const kernel::Block block{runs * run, 8 * rows};
  const int samples = down ? block.samples : block.samples + chunk * channels;
  const kernel::Tile tile{samples, down ? block.rows + chunk : block.rows, samples * bytes / 4 | (down ? 0 : 4)};

  kernel::Code code = stencil_code(stencil, situation, embedded::stencil_sweep, false);
  const int alignment = std::gcd(16, std::gcd(run, down ? 0 : 8 * channels) * bytes);
  code.defines.insert(code.defines.end(),
                      {{"DOWN", down}, {"RUNS", runs}, {"ROWS", rows}, {"CHUNK", chunk}, {"ALIGNMENT", alignment}});
  add_sweeping_tile(code.ports[0], input.span(), tile);
  return {.name = "sweep", .code = std::move(code), .threads = 8 * runs, .block = block, .span = run};
}

/// Weights that add up to 1, as bytes. Those in 256ths are exact. Others are scaled to fill a byte, in the way that
/// errs least, which is by about a third of a level on the worst pixels.
struct ScaledWeights {
  explicit ScaledWeights(const std::vector<double>& weights) {
    const double peak = std::ranges::max(weights);
    double least = HUGE_VAL;
    for (int top = 256; top >= 232 && least > 0; --top) {
      const double scale = top == 256 ? 256 : top / peak;
      if (peak * scale > 255.25) continue;
      std::vector<std::uint8_t> tried;
      for (const double weight : weights) tried.push_back(static_cast<std::uint8_t>(std::lrint(weight * scale)));
      const double sum = std::accumulate(tried.begin(), tried.end(), 0.0);
      double error = 0;
      for (std::size_t tap = 0; tap < weights.size(); ++tap) error += std::abs(tried[tap] / sum - weights[tap]);
      if (!(error < least)) continue;
      least = error;
      total = sum;
      bytes = std::move(tried);
    }
  }

  /// Taps lie `stride` apart, the first at 0.
  [[nodiscard]] std::uint8_t at(int offset, int stride) const {
    return offset >= 0 && offset % stride == 0 && offset / stride < std::ssize(bytes) ? bytes[offset / stride] : 0;
  }

  std::vector<std::uint8_t> bytes;
  double total = 0;
};

/// Two matrices for each step. `weight_at` takes the step's first input, the matrix and a slot of it.
template <class WeightAt>
void set_steps(kernel::Arguments& arguments, int inputs, WeightAt weight_at) {
  const int steps = divide_up(inputs, 32);
  std::vector<std::uint32_t> table;
  for (int index = 0; index < 2 * steps; ++index) {
    common::append_matrix<std::uint8_t>(table, [&](auto slot) { return weight_at(index / 2 * 32, index % 2, slot); });
  }
  arguments.set_table("bands", table);
  arguments.set_int("steps", steps);
}

kernel::Code tensor_code(const Stencil& stencil, const Source& source, int chunk) {
  return {.source = source,
          .uses = {embedded::mma, embedded::stencil_rounding},
          .defines = {{"CHUNK", chunk}},
          .ports = {{.border = stencil.border, .border_value = stencil.border_value, .reads_margin = true}}};
}

kernel::Variant tensor_rows(const Stencil& stencil, const kernel::Operand& input) {
  const int span = input.span();
  const int warps = span == 12 ? 6 : 8;
  const int chunk = warps;
  kernel::Code code = tensor_code(stencil, embedded::wide_rows_tensor, chunk);
  const kernel::Tile tile{chunk * 32, 64, common::fragment_pitch(chunk * 8)};
  add_sweeping_tile(code.ports[0], span, tile);
  code.arguments = [stencil, span, channels = input.channels()](kernel::Arguments& arguments) {
    const auto [weights, anchor] = stencil.own_weights(arguments);
    const ScaledWeights x(weights.x);
    const int reach = anchor.x * channels;
    const int lead = round_up(reach, span);
    set_steps(arguments, lead + 32 + reach, [&](int first, int matrix, common::MatrixSlot slot) {
      const int from = first + slot.quad_lane * 8 + slot.word * 4 + slot.place - lead;
      return x.at(from - (slot.row % 8 * 4 + matrix * 2 + slot.row / 8) + reach, channels);
    });
    arguments.set_int("lead", lead);
    arguments.set_int("anchor_y", anchor.y);
    arguments.set_float("unit", weights.y[0] / x.total);
  };
  return {.name = "tensor_rows",
          .code = std::move(code),
          .threads = 32 * warps,
          .block = {32 * warps, 64},
          .shared_words = 2 * tile.words(),
          .span = 4};
}

kernel::Variant tensor_columns(const Stencil& stencil, const kernel::Operand& output) {
  constexpr int chunk = 2;
  const int across = output.span() == 12 ? 3 : 2;
  const kernel::Block block{32 * across, 64};
  kernel::Code code = tensor_code(stencil, embedded::wide_columns_tensor, chunk);
  code.defines.insert(code.defines.end(),
                      {{"ACROSS", across}, {"STAGED_PITCH", common::fragment_pitch(block.samples / 4)}});
  const kernel::Tile tile{block.samples, chunk * 32, common::fragment_pitch(block.samples / 2)};
  add_sweeping_tile(code.ports[0], 8, tile);
  code.arguments = [stencil](kernel::Arguments& arguments) {
    const auto [weights, anchor] = stencil.own_weights(arguments);
    const ScaledWeights y(weights.y);
    set_steps(arguments, 31 + static_cast<int>(y.bytes.size()), [&](int first, int matrix, common::MatrixSlot slot) {
      return y.at(first + slot.word * 16 + slot.place * 4 + slot.quad_lane - (matrix * 16 + slot.row), 1);
    });
    arguments.set_int("anchor_y", anchor.y);
    arguments.set_float("unit", weights.x[0] / y.total);
    arguments.set_float("start", half_up_start);
  };
  return {.name = "tensor_columns",
          .code = std::move(code),
          .threads = 64 * across,
          .block = block,
          .shared_words = 2 * tile.words(),
          .span = output.span()};
}

bool suits_tensor_cores(const Stencil& stencil, const kernel::Situation& situation) {
  constexpr int most_taps = 1 << 14;  // More could overflow a sum.
  return stencil.in_words && situation.device.has_integer_mma() &&
         std::max(stencil.taps.width, stencil.taps.height) <= most_taps &&
         (stencil.byte_weights || !situation.reproducible) && !(situation.batched && stencil.has_parameters());
}

}  // namespace

std::vector<kernel::Variant> wide_variants(const Stencil& stencil, const kernel::Situation& situation) {
  const kernel::Operand& input = situation.inputs[0];
  std::vector<kernel::Variant> variants;
  if (suits_tensor_cores(stencil, situation)) {
    if (input.depth() == Depth::u8 && situation.output.plain) variants.push_back(tensor_rows(stencil, input));
    if (input.depth() == Depth::u16 && input.plain) variants.push_back(tensor_columns(stencil, situation.output));
  }
  variants.push_back(float_sweep(stencil, situation));
  return variants;
}

}  // namespace texflow::linear
