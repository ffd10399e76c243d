// Shrinking by vast windows, and its table; see resize_segments.cl.
#include <algorithm>
#include <bit>

#include "filters/families/resize/embedded.hpp"
#include "filters/families/resize/variants.hpp"

namespace texflow::resize {
namespace {

/// So many straight lines are within a millionth of Lanczos's kernel.
constexpr int segment_count = 4096;

struct Segment {
  int first = 0;
  int count = 0;
  double weight = 0;
  double slope = 0;
};

/// The window's two ends may be covered in part, so each is a segment by itself.
std::vector<Segment> segments_of(const Axis& axis, int index) {
  const Window window = axis.window(index);
  const auto edge = [&](int number) {
    if (number == 0 || number == segment_count) return window.first + (number == 0 ? 0 : window.count);
    return window.first + 1 + static_cast<int>((window.count - 2LL) * (number - 1) / (segment_count - 2));
  };
  std::vector<Segment> segments(segment_count);
  for (int number = 0; Segment & segment : segments) {
    segment.first = edge(number);
    segment.count = edge(++number) - segment.first;
    if (segment.count > 0) segment.weight = raw_weight(&axis, index, window, segment.first);
    if (segment.count < 2) continue;
    const double last = raw_weight(&axis, index, window, segment.first + segment.count - 1);
    segment.slope = (last - segment.weight) / (segment.count - 1);
  }
  return segments;
}

std::vector<std::uint32_t> segment_table(const Axis& axis) {
  const auto bits = [](double value) { return std::bit_cast<std::uint32_t>(static_cast<float>(value)); };
  std::vector<std::uint32_t> table;
  table.reserve(std::size_t{4} * segment_count * axis.target);
  for (int index = 0; index < axis.target; ++index) {
    const std::vector<Segment> segments = segments_of(axis, index);
    double sum = 0;
    for (const auto& [first, count, weight, slope] : segments) sum += count * (weight + slope * (count - 1) / 2);
    for (const auto& [first, count, weight, slope] : segments) {
      table.insert(table.end(), {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count),
                                 bits(slope == 0 ? share_of(&axis, weight, sum) : weight / sum), bits(slope / sum)});
    }
  }
  return table;
}

}  // namespace

std::optional<kernel::Variant> segment_variant(const Axes& axes, const kernel::Situation& situation) {
  constexpr int threads = 128;
  constexpr int most_lines = 64;  // More would repay a table of every weight.
  const bool down = axes.y.taps > axes.x.taps;
  const Axis& axis = down ? axes.y : axes.x;
  const Axis& other = down ? axes.x : axes.y;
  if (situation.reproducible || axis.taps <= vast_window || !copies_axis(&other) || other.source > most_lines)
    return {};
  const auto arguments = [axis, down](kernel::Arguments& values) {
    values.set_int("down", static_cast<int>(down));
    values.set_table("segments", segment_table(axis));
  };
  return kernel::Variant{.name = "segments",
                         .code = {.source = embedded::resize_segments,
                                  .defines = {{"SEGMENTS", segment_count},
                                              {"FIXED", is_fixed_point(axis.opencv != 0, sums_depth(situation))}},
                                  .arguments = arguments},
                         .threads = threads,
                         .block = situation.output.block({1, 1}),
                         .shared_words = 4 * threads,
                         .pattern = kernel::Pattern::gather};
}

}  // namespace texflow::resize
