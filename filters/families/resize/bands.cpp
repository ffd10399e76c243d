// Shrinking in bands of rows, and its tables; see resize_bands.cl.
#include <algorithm>
#include <bit>

#include "filters/families/resize/embedded.hpp"
#include "filters/families/resize/variants.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::resize {
namespace {

constexpr int band_threads = 256;
/// A longer sum of floats might lose half a 16-bit level.
constexpr int most_terms = 256;
/// Its tables, which are padded, then stay far below their limit.
constexpr int longest_side = 1 << 20;

/// What is baked into the kernel.
struct BandShape {
  int rows = 4;
  int run = 4;
  int teams = 1;
  bool by_pixel = false;
};

/// How the result is cut up.
struct BandCuts {
  int corner = 4;  ///< A group's source starts at a multiple of so many pixels.
  int width = 0;   ///< Pixels that a group gives across.
  int shift = 0;   ///< A window is shared by `1 << shift` threads,
  int steps = 0;   ///< which take so many quads each.
  int lines = 0;   ///< Source rows for a band.
};

std::uint32_t bits_of(double weight) { return std::bit_cast<std::uint32_t>(static_cast<float>(weight)); }

void set_across(const Axis& axis, const BandCuts& cuts, kernel::Arguments& arguments) {
  const int shares = 1 << cuts.shift;
  std::vector<int> edges;
  std::vector<int> firsts;
  std::vector<std::uint32_t> table(std::size_t{4} * axis.target * shares * cuts.steps);
  std::vector<double> weights;
  for (int x = 0; x < axis.target; ++x) {
    const int first = axis.window(x).first;
    if (x % cuts.width == 0) {
      edges.insert(edges.end(), {first / cuts.corner * cuts.corner, axis.end(x + cuts.width - 1)});
    }
    for (int share = 0; share < shares; ++share) firsts.push_back(first / 4 + share);
    axis.weights(x, weights);
    for (std::size_t place = first % 4; const double weight : weights) {
      const std::size_t quad = place / 4;
      table[((quad / shares * axis.target + x) * shares + quad % shares) * 4 + place++ % 4] = bits_of(weight);
    }
  }
  arguments.set_int("width", cuts.width);
  arguments.set_int("shift", cuts.shift);
  arguments.set_int("steps", cuts.steps);
  arguments.set_table("edges", edges);
  arguments.set_table("firsts", firsts);
  arguments.set_table("across", table);
}

void set_down(const Axis& axis, const BandCuts& cuts, int rows, kernel::Arguments& arguments) {
  std::vector<int> tops;
  std::vector<std::uint32_t> table(static_cast<std::size_t>(round_up(axis.target, rows)) * cuts.lines);
  std::vector<double> weights;
  for (int y = 0; y < axis.target; ++y) {
    if (y % rows == 0) tops.push_back(axis.window(y).first);
    std::size_t line = static_cast<std::size_t>(y / rows) * cuts.lines + axis.window(y).first - tops.back();
    axis.weights(y, weights);
    for (const double weight : weights) table[rows * line++ + y % rows] = bits_of(weight);
  }
  arguments.set_int("lines", cuts.lines);
  arguments.set_table("tops", tops);
  arguments.set_table("down", table);
}

/// Its width is 0 if a window is too long for a group.
BandCuts cut_across(const Axis& axis, BandShape shape, int channels) {
  const int room = band_threads / shape.teams * shape.run / (4 * channels) * 4;
  BandCuts cuts{.corner = shape.by_pixel ? 4 : shape.run};
  // Neighbouring windows start less than a step and a pixel apart.
  const int most = whole_within(1 + (room - cuts.corner - axis.taps) / axis.step, 0, axis.target);
  if (most == 0 || room < cuts.corner + axis.taps) return {};
  cuts.width = divide_up(axis.target, divide_up(axis.target, most));
  int quads = 1;
  for (int x = 0; x < axis.target; ++x) quads = std::max(quads, divide_up(axis.end(x), 4) - axis.window(x).first / 4);
  // Eight threads side by side meet in no bank if they start within eight quads.
  const auto is_spread = [&] { return axis.step > 5 << cuts.shift || divide_up(quads, 1 << cuts.shift) > 8; };
  while (is_spread() && (cuts.width * shape.rows / 4) << (cuts.shift + 1) <= band_threads) ++cuts.shift;
  cuts.steps = divide_up(quads, 1 << cuts.shift);
  return 4 * cuts.steps > most_terms ? BandCuts{} : cuts;
}

int lines_of_bands(const Axis& axis, int rows) {
  int lines = 0;
  for (int y = 0; y < axis.target; y += rows) lines = std::max(lines, axis.end(y + rows - 1) - axis.window(y).first);
  return lines;
}

std::optional<kernel::Variant> bands(const Axes& axes, const kernel::Situation& situation, BandShape shape) {
  const kernel::Operand& input = situation.inputs[0];
  BandCuts cuts = cut_across(axes.x, shape, input.channels());
  if (cuts.width == 0 || axes.y.taps > most_terms * shape.teams) return {};
  const int lines = lines_of_bands(axes.y, shape.rows);
  // CUDA's compiler keeps eight loads in flight only if each is one word.
  const bool light = shape.run * (shape.by_pixel ? 4 : sample_bytes(input.depth())) <= 4;
  const int bunch = light && lines > 20 * shape.teams ? 8 : 4;
  cuts.lines = round_up(lines, bunch * shape.teams);
  // The same memory holds the band's weights, then the sums, then the shares.
  const int shared_words =
      std::max({round_up(cuts.lines * shape.rows, 4096), shape.rows * (band_threads * shape.run + 32 * shape.teams),
                4 * input.channels() * (band_threads + 1)});
  return kernel::Variant{.name = fmt::format("bands_{}x{}_{}", shape.run, shape.rows, shape.teams),
                         .code = {.source = embedded::resize_bands,
                                  .defines = {{"ROWS", shape.rows},
                                              {"RUN", shape.run},
                                              {"TEAMS", shape.teams},
                                              {"BUNCH", bunch},
                                              {"BY_PIXEL", shape.by_pixel},
                                              {"FIXED", is_fixed_point(axes.x.opencv != 0, sums_depth(situation))},
                                              {"SHARES", cuts.shift > 0}},
                                  .ports = {{.span = shape.by_pixel ? 0 : shape.run}},
                                  .arguments =
                                      [axes, cuts, shape](kernel::Arguments& arguments) {
                                        set_across(axes.x, cuts, arguments);
                                        set_down(axes.y, cuts, shape.rows, arguments);
                                      }},
                         .threads = band_threads,
                         .block = situation.output.block({cuts.width, shape.rows}),
                         .shared_words = shared_words};
}

/// A run of 4 or 8 samples, or of whole pixels where they cannot be loaded in words.
BandShape shape_for(const kernel::Operand& input, int rows, int run) {
  const bool by_pixel = !input.plain || input.alignment < 4 || input.row_samples() % run != 0;
  return {.rows = rows, .run = by_pixel && input.channels() == 3 ? run / 4 * 3 : run, .by_pixel = by_pixel};
}

/// The fewest teams that give the device enough groups, as far as each still has rows and windows to itself.
int teams_for(const Axes& axes, const kernel::Situation& situation, BandShape shape) {
  const int most_teams = copies_axis(&axes.x) ? 16 : 8;
  const int channels = situation.output.channels();
  const double columns = axes.x.target * axes.x.step * channels / shape.run;
  const double wanted = situation.batched ? 0 : 2.5 * band_threads * situation.device.compute_units;
  const double lines = axes.y.taps + (shape.rows - 1) * axes.y.step;
  int teams = 1;
  for (; teams < most_teams; teams *= 2) {
    const bool is_starved = columns * divide_up(axes.y.target, shape.rows) * teams < wanted && lines >= 16 * teams;
    const bool has_room = 3 * axes.x.taps * channels * 2 * teams <= band_threads * shape.run;
    if (!(is_starved && has_room) && axes.y.taps <= most_terms * teams) break;
  }
  return teams;
}

}  // namespace

bool clamps_between_passes(const Axes& axes, Depth depth) {
  const bool overshoots = axes.x.method == CUBIC_METHOD || axes.x.method == LANCZOS_METHOD;
  return is_fixed_point(axes.x.opencv != 0, depth) && overshoots && !copies_axis(&axes.x) && !copies_axis(&axes.y);
}

std::vector<kernel::Variant> band_variants(const Axes& axes, const kernel::Situation& situation) {
  const kernel::Operand& input = situation.inputs[0];
  if (situation.reproducible || clamps_between_passes(axes, sums_depth(situation))) return {};
  for (const Axis& axis : {axes.x, axes.y}) {
    // Rows and columns that no tap reaches would be summed all the same.
    if (axis.step < 1 || axis.step > axis.taps + 0.5 || axis.source > longest_side) return {};
  }
  // Longer runs fill the loads of short samples, and taller bands convert fewer rows twice where windows overlap much.
  const bool is_short = input.plain && (sample_bytes(input.depth()) == 2 || input.format == Format::u8x1);
  const bool overlaps = input.depth() != Depth::u8 && axes.y.taps > 3 * axes.y.step;
  std::array shapes{shape_for(input, 4, 4), shape_for(input, 4, 8), shape_for(input, 8, 4)};
  std::swap(shapes[0], shapes[is_short ? 1 : overlaps ? 2 : 0]);
  std::vector<kernel::Variant> all;
  for (BandShape shape : shapes) {
    shape.teams = teams_for(axes, situation, shape);
    if (auto variant = bands(axes, situation, shape)) all.push_back(std::move(*variant));
    if (situation.device.is_cpu() && !all.empty()) break;
  }
  return all;
}

}  // namespace texflow::resize
