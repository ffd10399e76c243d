// How a stage runs on a strip of rows, which is as wide as the image.
#pragma once

#include <algorithm>
#include <texflow/image.hpp>

#include "runtime/kernel/stage.hpp"

namespace texflow::kernel {

/// From `top` up to `bottom`, which is left out.
struct Rows {
  int top = 0;
  int bottom = 0;

  [[nodiscard]] int count() const { return bottom - top; }
};

/// A stage gives all the rows of its strip, but only those that are needed must be right. For the others it must merely
/// stay within its images.
struct Footprint {
  /// The rows above and below that a row needs. The stage's border serves at a strip's edge as at the image's.
  int reach = 0;
  /// Its strips start at multiples of this, for a pattern of rows or the order of a sum.
  int period = 1;
  /// Whether it asks `Arguments::strip` where it is. The next two imply that.
  bool placed = false;
  /// For a stage that moves rows: those of its inputs that these need. Neither end may move up as they move down.
  /// What lies beyond the image is taken for its nearest row.
  std::function<Rows(Rows)> source{};
  /// For a statistic: adds its result for one strip to that for those before.
  std::function<void(const Image& part, Image& total)> join{};
  /// For a collective stage that needs all of its inputs but the last, and of that only `Arguments::whole_size`.
  bool only_sizes_last = false;

  [[nodiscard]] bool is_placed() const { return placed || source || join; }
};

/// For a window of so many rows, of which `anchor` lie above the pixel.
std::optional<Footprint> window_footprint(int rows, int anchor, Border border);

/// A `join` that goes number by number.
template <class Number, class Join>
auto joining_each(Join join) {
  return [join](const Image& part, Image& total) {
    const auto* numbers = part.row<Number>(0);
    std::transform(numbers, numbers + part.byte_count() / sizeof(Number), total.row<Number>(0), total.row<Number>(0),
                   join);
  };
}

/// The stage for strips of images of these sizes. `place` holds `input_top`, `top` and `rows` of each `Strip`.
StagePtr placed_stage(StagePtr stage, Size input, Size result, const Parameter& place);

}  // namespace texflow::kernel
