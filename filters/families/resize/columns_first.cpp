// Shrinking 8-bit images down their columns first, and its tables; see resize_columns_first.cl.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "filters/families/resize/embedded.hpp"
#include "filters/families/resize/variants.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::resize {
namespace {

constexpr int spans_in_a_row = 32;

/// How the result is cut up.
struct Cuts {
  int channels = 1;
  int source_span = 0;
  int width = 0;  ///< Samples that a group gives across.
  int taps = 0;   ///< Across.
  int lines = 0;  ///< Source rows for a pair of rows.

  /// Samples that share a tap, since one load gets them.
  [[nodiscard]] int run() const { return channels == 3 ? 1 : channels; }
};

/// As the bits of floats that are multiples of `unit` and add up to exactly 1.
std::vector<std::uint32_t> exact_weights(const Axis& axis, int index, double unit) {
  std::vector<double> weights;
  axis.weights(index, weights);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<std::uint32_t> bits;
  double sum = 0;
  double given = 0;
  for (const double weight : weights) {
    sum += weight;
    const double rounded = std::round(sum / total / unit) * unit;
    bits.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(rounded - given)));
    given = rounded;
  }
  return bits;
}

int left_of(const Axis& axis, const Cuts& cuts, int first_sample) {
  return axis.window(first_sample / cuts.channels).first * cuts.channels / cuts.source_span * cuts.source_span;
}

bool groups_fit(const Axis& axis, const Cuts& cuts) {
  for (int first = 0; first < axis.target * cuts.channels; first += cuts.width) {
    const int right = axis.end((first + cuts.width - 1) / cuts.channels) * cuts.channels;
    if (right - left_of(axis, cuts, first) > spans_in_a_row * cuts.source_span) return false;
  }
  return true;
}

int lines_of_pairs(const Axis& axis) {
  int lines = 0;
  for (int y = 0; y < axis.target; y += 2) lines = std::max(lines, axis.end(y + 1) - axis.window(y).first);
  return lines <= 4 ? lines : round_up(lines, 2);
}

void set_across(const Axis& axis, const Cuts& cuts, kernel::Arguments& arguments) {
  const int stride = round_up(axis.target * cuts.channels, cuts.width) / cuts.run();
  std::vector<int> lefts;
  std::vector<std::uint32_t> table(static_cast<std::size_t>(stride) * cuts.taps);
  for (int x = 0; x < axis.target; ++x) {
    const std::vector<std::uint32_t> weights = exact_weights(axis, x, 0x1p-13);
    const int first = axis.window(x).first;
    for (int s = x * cuts.channels; s < (x + 1) * cuts.channels; s += cuts.run()) {
      if (s % cuts.width == 0) lefts.push_back(left_of(axis, cuts, s));
      for (int tap = 0; tap < cuts.taps; ++tap) {
        const bool used = tap < std::ssize(weights);
        const int sample = (first + (used ? tap : 0)) * cuts.channels + s % cuts.channels - lefts.back();
        table[static_cast<std::size_t>(tap) * stride + s / cuts.run()] =
            (used ? weights[tap] : 0) | (sample + sample / 32 * 4);
      }
    }
  }
  arguments.set_int("width", cuts.width);
  arguments.set_int("stride", stride);
  arguments.set_table("lefts", lefts);
  arguments.set_table("across", table);
}

void set_down(const Axis& axis, const Cuts& cuts, kernel::Arguments& arguments) {
  std::vector<int> tops;
  std::vector<std::uint32_t> table(static_cast<std::size_t>(round_up(axis.target, 2)) * cuts.lines);
  for (int y = 0; y < axis.target; ++y) {
    if (y % 2 == 0) tops.push_back(axis.first(y, cuts.lines));
    std::size_t line = static_cast<std::size_t>(y / 2) * cuts.lines + axis.window(y).first - tops.back();
    for (const std::uint32_t weight : exact_weights(axis, y, 0x1p-20)) table[2 * line++ + y % 2] = weight;
  }
  arguments.set_table("tops", tops);
  arguments.set_table("down", table);
}

/// Each 32 threads sum `turns` pairs of rows.
kernel::Variant columns_first(const Axes& axes, const Cuts& cuts, int span, int turns) {
  constexpr int threads = 128;
  const int pairs = threads / 32 * turns;
  // Where a group has few spans across, teams of its threads share out the pairs.
  const int teams = std::min(pairs, static_cast<int>(std::bit_floor<unsigned>(threads / (cuts.width / span))));
  return {.name = fmt::format("columns_first_{}", turns),
          .code = {.source = embedded::resize_columns_first,
                   .defines = {{"TAPS", cuts.taps},
                               {"LINES", cuts.lines},
                               {"TURNS", turns},
                               {"TEAMS", teams},
                               {"RUN", cuts.run()}},
                   .ports = {{.span = cuts.source_span}},
                   .arguments =
                       [axes, cuts](kernel::Arguments& arguments) {
                         set_across(axes.x, cuts, arguments);
                         set_down(axes.y, cuts, arguments);
                       }},
          .threads = threads,
          .block = {cuts.width, 2 * pairs},
          .shared_words = pairs * (spans_in_a_row + 4) * cuts.source_span,
          .span = span};
}

}  // namespace

std::vector<kernel::Variant> columns_first_variants(const Axes& axes, const kernel::Situation& situation) {
  constexpr int max_taps = 8;
  constexpr int max_lines = 12;
  constexpr int longest_side = 1 << 16;
  const kernel::Operand& input = situation.inputs[0];
  // Pillow rounds between its passes, so they cannot change places.
  if (input.depth() != Depth::u8 || axes.x.opencv == 0 || situation.reproducible) return {};
  if (axes.x.step <= 1 || axes.y.step < 1 || std::max(axes.x.source, axes.y.source) > longest_side) return {};

  Cuts cuts{.channels = input.channels(),
            .source_span = input.span(),
            .taps = static_cast<int>(std::bit_ceil<unsigned>(axes.x.taps)),
            .lines = lines_of_pairs(axes.y)};
  if (cuts.taps > max_taps || cuts.lines > std::min(max_lines, axes.y.source)) return {};
  // Columns that no tap reaches would be summed all the same.
  if (input.row_samples() < cuts.source_span || axes.x.step > 2 * cuts.taps) return {};

  const int span = situation.output.span(4);
  const int unit = std::lcm(span, 16);
  cuts.width = static_cast<int>(spans_in_a_row * cuts.source_span / axes.x.step) / unit * unit;
  while (cuts.width > 0 && !groups_fit(axes.x, cuts)) cuts.width -= unit;
  if (cuts.width == 0) return {};
  std::vector all{columns_first(axes, cuts, span, 1), columns_first(axes, cuts, span, 2)};
  // A second pair repays loading many taps, such as one for each packed sample, if enough groups remain to fill the
  // device.
  const Size groups{divide_up(axes.x.target * cuts.channels, cuts.width), divide_up(axes.y.target, all[1].block.rows)};
  const bool fills = pixel_count(groups) >= std::uint64_t{8} * situation.device.compute_units;
  const bool repays =
      cuts.channels == 3 ? cuts.lines <= 4 || !situation.output.plain : cuts.channels == 4 && cuts.taps == 4;
  if (fills && repays) std::swap(all[0], all[1]);
  return all;
}

}  // namespace texflow::resize
