// The convolution variants that work in floats, and which of them suits what.
#include <algorithm>
#include <numeric>

#include "filters/common/run_tile.hpp"
#include "filters/families/linear/embedded.hpp"
#include "filters/families/linear/stencil.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::linear {
namespace {

void add_stencil_window(kernel::Code& code, const Stencil& stencil, Format format, common::RunTile shape) {
  shape.left = stencil.anchor.x;
  shape.right = stencil.taps.width - 1 - stencil.anchor.x;
  shape.rows += stencil.taps.height - 1;
  common::add_run_tile(code, 0, format, shape);
}

/// Whether a thread's work is short enough to unroll. Longer code runs at the pace of the instruction cache.
bool unrolls(const Stencil& stencil, int run, int rows) {
  const auto [taps_x, taps_y] = stencil.taps;
  return run * (stencil.separable ? (rows + taps_y - 1) * taps_x + rows * taps_y : rows * taps_x * taps_y) <= 2500;
}

/// `threads` each give `run` samples in each of `rows` rows.
kernel::Variant one_pass_tile(const Stencil& stencil, const kernel::Situation& situation, Size threads, int run,
                              int rows) {
  kernel::Code code = stencil_code(stencil, situation, embedded::stencil_tile, true);
  code.defines.insert(code.defines.end(),
                      {{"ACROSS", threads.width}, {"ROWS", rows}, {"UNROLLED", unrolls(stencil, run, rows)}});
  add_stencil_window(
      code, stencil, situation.inputs[0].format,
      {.span = situation.inputs[0].span(), .run = run, .runs = threads.width, .rows = threads.height * rows});
  const int shared_words = code.ports[0].tile.words();
  return {.name = fmt::format("tile_{}_{}x{}", to_string(threads), run, rows),
          .code = std::move(code),
          .threads = threads.width * threads.height,
          .block = {threads.width * run, threads.height * rows},
          .shared_words = shared_words,
          .span = run};
}

/// A tile of `runs` runs of 12 or 16 samples, and `height` rows.
kernel::Variant two_pass_tile(const Stencil& stencil, const kernel::Situation& situation, int runs, int height,
                              int threads) {
  const kernel::Operand& input = situation.inputs[0];
  const kernel::Operand& output = situation.output;
  const int run = input.channels() == 3 && !(input.plain && output.plain) ? 12 : 16;
  const int span = output.plain ? 4 : 4 * output.channels();
  const int load = input.plain && run == 16 ? input.span() : input.pixel_span();
  const int width = runs * run;
  const int line_pitch = width | 4;
  kernel::Code code = stencil_code(stencil, situation, embedded::stencil_passes, true);
  code.defines.insert(
      code.defines.end(),
      {{"WIDTH", width}, {"HEIGHT", height}, {"RUN", run}, {"ROWS", span == 4 ? 8 : 2}, {"LINE_PITCH", line_pitch}});
  add_stencil_window(code, stencil, input.format, {.span = load, .run = run, .runs = runs, .rows = height});
  const kernel::Tile tile = code.ports[0].tile;
  return {.name = fmt::format("passes_{}x{}_{}", runs, height, threads),
          .code = std::move(code),
          .threads = threads,
          .block = {width, height},
          .shared_words = tile.rows * std::max(tile.pitch, line_pitch),
          .span = span};
}

kernel::Variant columns_first(const Stencil& stencil, const kernel::Situation& situation, int threads, int rows) {
  constexpr int run = 8;
  const int channels = situation.output.channels();
  kernel::Code code = stencil_code(stencil, situation, embedded::stencil_columns_first, true);
  code.defines.emplace_back("ROWS", rows);
  return {.name = fmt::format("columns_first_{}x{}", threads, rows),
          .code = std::move(code),
          .threads = threads,
          .block = situation.output.block({(threads - stencil.taps.width + 1) / run * run, rows}),
          .shared_words = rows * (threads * channels + 4) + rows + stencil.taps.height - 1,
          .span = run * channels,
          .pattern = kernel::Pattern::gather};
}

void add_columns_first(const Stencil& stencil, const kernel::Situation& situation,
                       std::vector<kernel::Variant>& variants) {
  constexpr int most_taps = 41;
  const kernel::Operand& input = situation.inputs[0];
  const auto [fewer, more] = std::minmax(stencil.taps.width, stencil.taps.height);
  if (!stencil.separable || fewer < 3 || more > most_taps || stencil.border == Border::constant) return;
  if (situation.reproducible || input.depth() == Depth::u8 || input.channels() == 1) return;
  // Its scattered stores lose on wide pixels, so it is for floats that other stages make of narrow ones, and back.
  if (input.plain || situation.output.plain) return;
  if (situation.device.is_cpu()) return variants.push_back(columns_first(stencil, situation, 128, 8));
  const bool is_wide = more > 21 || input.channels() == 3;
  const Size shape = is_wide ? Size{256, 8} : Size{128, more > 7 ? 16 : 8};
  variants.insert(variants.begin(), columns_first(stencil, situation, shape.width, shape.height));
}

}  // namespace

std::vector<kernel::Variant> float_variants(const Stencil& stencil, const kernel::Situation& situation) {
  const bool cpu = situation.device.is_cpu();
  const auto [taps_x, taps_y] = stencil.taps;
  std::vector<kernel::Variant> variants;

  const bool two_passes = stencil.separable && taps_x > 1 && taps_y > 7;
  // A window has to fit in registers.
  const bool window_fits = taps_x * situation.output.channels() <= (taps_y == 1 ? 260 : 160) && taps_y <= 257;
  if (two_passes) {
    variants.push_back(two_pass_tile(stencil, situation, 4, 32, 128));
    // A taller tile filters fewer lines twice, which outweighs having fewer groups once the arithmetic is the cost.
    const bool bound_by_memory = situation.inputs[0].depth() == Depth::f32 && taps_y < 24;
    const auto place = bound_by_memory ? variants.end() : variants.begin();
    if (!cpu) variants.insert(place, two_pass_tile(stencil, situation, 8, 64, 256));
  } else if (window_fits) {
    const int run = common::run_span(situation);
    if (!unrolls(stencil, run, 2)) {
      // In a loop, each weight is fetched, and long runs repay that.
      const int long_run = common::run_span(situation, 16 * sample_bytes(situation.inputs[0].depth()));
      variants.push_back(one_pass_tile(stencil, situation, {16, 8}, long_run, cpu ? 2 : 4));
      if (!cpu) variants.push_back(one_pass_tile(stencil, situation, {8, 8}, long_run, 2));
    } else if (!cpu && unrolls(stencil, run, 4)) {
      variants.push_back(one_pass_tile(stencil, situation, {32, 4}, run, 4));
      const bool few_taps = taps_x * taps_y <= 9 || situation.inputs[0].depth() == Depth::f32;
      variants.insert(few_taps ? variants.end() : variants.begin(), one_pass_tile(stencil, situation, {16, 8}, run, 4));
    } else {
      variants.push_back(one_pass_tile(stencil, situation, {16, 8}, run, 2));
    }
  }
  add_columns_first(stencil, situation, variants);
  return variants;
}

}  // namespace texflow::linear
