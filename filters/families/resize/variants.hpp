// The kernels that interpolate.
#pragma once

#include <algorithm>
#include <optional>

#include "filters/families/resize/tables.hpp"

namespace texflow::resize {

/// Taps beyond which a window is too dear to sum more often than it must be.
constexpr int long_window = 64;
/// And beyond which its weights are too many to list.
constexpr int vast_window = 16384;

/// Whether Pillow resizes the columns first.
inline bool is_tall(Size source, Size target) {
  return source.height > std::int64_t{100} * source.width && target.height < source.height;
}

/// The ratios between which the warps of a group share a tile on tensor cores. Beyond, a result has too few tiles.
constexpr double least_for_teams = 4;
constexpr double most_for_teams = 15;
inline bool suits_teams(const Axes& axes) {
  const bool has_tiles = std::max(axes.x.step, axes.y.step) < most_for_teams && axes.y.step >= 1;
  return axes.x.step >= least_for_teams && (has_tiles || copies_axis(&axes.y));
}

/// For any sizes. The general form and the variants give the same bytes.
kernel::Code general_pixel_code(const AxesSource& source, const kernel::Situation& situation);
std::vector<kernel::Variant> general_variants(const AxesSource& source, const kernel::Situation& situation);
bool has_two_taps(const AxesSource& source);
bool needs_no_tables(const AxesSource& source);

/// For known sizes: two stages that each resize one axis, or none if one kernel does as well.
std::vector<kernel::StagePtr> passes_for(const Axes& axes, const kernel::Situation& situation);
/// All that apply, the best first.
std::vector<kernel::Variant> fitted_variants(const Axes& axes, const kernel::Situation& situation);
std::string fitted_workload(const Axes& axes);
/// The depth whose arithmetic a kernel follows. A pass to or from floats has theirs.
Depth sums_depth(const kernel::Situation& situation);

/// Those of each kind. The general form and the float variants give the same bytes.
kernel::Code pixel_code(const Axes& axes, Depth depth);
std::vector<kernel::Variant> float_variants(const Axes& axes, const kernel::Situation& situation);
std::vector<kernel::Variant> tensor_variants(const Axes& axes, const kernel::Situation& situation);
std::vector<kernel::Variant> columns_first_variants(const Axes& axes, const kernel::Situation& situation);
std::vector<kernel::Variant> band_variants(const Axes& axes, const kernel::Situation& situation);
std::optional<kernel::Variant> segment_variant(const Axes& axes, const kernel::Situation& situation);
std::optional<kernel::Variant> sampling_variant(const Axes& axes, const kernel::Situation& situation);
bool may_use_tensor_cores(const Axes& axes, const kernel::Situation& situation);
/// Whether Pillow may clamp its first pass. If it only rounds there, the other order stays within a level.
bool clamps_between_passes(const Axes& axes, Depth depth);
/// Whether only the general form and a CPU's strips give Pillow's bytes.
bool needs_columns_first(const Axes& axes, Depth depth);

// What the float variants for known sizes and for any share.
inline constexpr int max_tile_rows = 32;
struct StripLimits {
  /// A ring of two lines stays in the cache at a width that lets the processor prefetch along the rows.
  static constexpr int width(int baked_taps) { return baked_taps == 2 ? 2048 : 256; }
  static constexpr int byte_width(int channels) { return channels > 2 ? 1024 : 2048; }
  static constexpr int byte_height = 64;
  static constexpr int source = 4096;
  static constexpr int ring = 256;
  static constexpr int height(int baked_taps) { return baked_taps == 2 ? 32 : 128; }
};
kernel::Code float_code(const Source& text, kernel::Defines defines);
/// `shape` is the pixels across, and the source rows in one load.
kernel::Variant tile_variant(kernel::Code code, const kernel::Situation& situation, Size shape, int rows = 1);
kernel::Variant strips_variant(kernel::Code code, const kernel::Situation& situation, int baked, int columns);
kernel::Variant byte_strips_variant(kernel::Code code, const kernel::Situation& situation, int columns);

}  // namespace texflow::resize
