// For known sizes: which variant comes first, and when a resize is better done in two passes.
#include <algorithm>
#include <bit>

#include "filters/families/resize/variants.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::resize {
namespace {

/// From this ratio a result has too few tiles for a warp to have its own, and their matrices outgrow the registers.
constexpr double steep = 6.5;

/// Whether the float variants beat the tensor cores, which have little to save on few taps and need aligned rows.
bool suits_floats(const Axes& axes, const kernel::Situation& situation) {
  const int taps = std::max(axes.x.taps, axes.y.taps);
  if (std::min(situation.inputs[0].alignment, situation.output.alignment) < 16) return taps <= 8;
  return taps <= 2 && axes.x.step > 1 && axes.x.step < 1.4 && situation.output.channels() > 1;
}

/// Whether summing columns first beats the rest. Tensor cores win where taps are many and rows aligned.
bool suits_columns_first(const Axes& axes, const kernel::Situation& situation) {
  if (situation.device.is_cpu()) return false;
  const int taps = std::max(axes.x.taps, axes.y.taps);
  const bool aligned = std::min(situation.inputs[0].alignment, situation.output.alignment) >= 16;
  return situation.output.channels() == 1 ? aligned && taps <= 2 : !aligned || taps <= 4;
}

bool suits_bands(const Axes& axes, const kernel::Situation& situation, bool has_tensor_variant) {
  if (situation.device.is_cpu()) return false;
  if (situation.inputs[0].depth() == Depth::u8) {
    return std::max(axes.x.step, axes.y.step) >= steep && !(has_tensor_variant && suits_teams(axes));
  }
  const int taps = std::max(axes.x.taps, axes.y.taps);
  return taps > (situation.output.channels() == 1 ? 8 : 2);
}

/// Resizes one axis, and copies the other.
class PassStage final : public kernel::Stage {
 public:
  PassStage(const Axes& axes, Depth to)
      : Stage(copies_axis(&axes.x) ? "resize columns" : "resize rows", Kind::neighbourhood), axes_(axes), to_(to) {}

  [[nodiscard]] Format output_format(std::span<const Format> inputs) const override {
    return make_format(to_, channels_of(inputs[0]));
  }
  [[nodiscard]] Size output_size(std::span<const kernel::Operand> /*inputs*/,
                                 const kernel::OptionReader& /*options*/) const override {
    return axes_.target();
  }
  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    return pixel_code(axes_, sums_depth(situation));
  }
  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    return fitted_variants(axes_, situation);
  }
  [[nodiscard]] std::string workload(const kernel::Situation& /*situation*/) const override {
    return fitted_workload(axes_);
  }

 private:
  Axes axes_;
  Depth to_;
};

/// The axis that leaves so many pixels as they are.
Axis copying(Axis axis, int pixels) {
  axis.start = axis.low = 0;
  axis.step = axis.taps = 1;
  axis.source = axis.target = axis.high = pixels;
  return axis;
}

}  // namespace

Depth sums_depth(const kernel::Situation& situation) {
  return situation.inputs[0].depth() == situation.output.depth() ? situation.output.depth() : Depth::f32;
}

std::string fitted_workload(const Axes& axes) {
  const auto taps_class = [](const Axis& axis) { return std::bit_ceil(static_cast<unsigned>(axis.taps)); };
  return fmt::format("{}x{}{}", taps_class(axes.x), taps_class(axes.y), axes.x.opencv == 0 ? " pillow" : "");
}

std::vector<kernel::Variant> fitted_variants(const Axes& axes, const kernel::Situation& situation) {
  if (needs_columns_first(axes, sums_depth(situation))) return float_variants(axes, situation);
  if (auto segments = segment_variant(axes, situation)) return {std::move(*segments)};
  std::vector<kernel::Variant> all;
  const auto add = [&](const std::vector<kernel::Variant>& more, bool first) {
    all.insert(first ? all.begin() : all.end(), more.begin(), more.end());
  };
  const bool bytes = sums_depth(situation) == Depth::u8;
  if (bytes) all = tensor_variants(axes, situation);
  const bool has_tensor_variant = !all.empty();
  add(float_variants(axes, situation), suits_floats(axes, situation));
  add(band_variants(axes, situation), suits_bands(axes, situation, has_tensor_variant));
  if (!bytes) return all;
  add(columns_first_variants(axes, situation), suits_columns_first(axes, situation));
  // One load gives a whole four-channel pixel. Four of those are less work than a tile, unless they enlarge.
  if (auto sampling = sampling_variant(axes, situation)) {
    add({*sampling}, situation.output.channels() == 4 && (axes.x.step > 1 || situation.inputs[0].can_interpolate));
  }
  return all;
}

std::vector<kernel::StagePtr> passes_for(const Axes& axes, const kernel::Situation& situation) {
  const auto& [x, y] = axes;
  if (copies_axis(&x) || copies_axis(&y)) return {};
  const Depth depth = situation.output.depth();
  const Size source{x.source, y.source};
  const bool fixed = is_fixed_point(x.opencv != 0, depth);
  if (situation.reproducible && !fixed) return {};  // Two passes of floats would round otherwise than one.
  const bool clamps = clamps_between_passes(axes, depth);
  const bool on_gpu = !situation.device.is_cpu() && !situation.reproducible;

  // One kernel would sum a long window again for every pixel, or strip of them, that the other axis grows to.
  const bool is_lopsided = (x.taps > long_window && y.step < 1) || (y.taps > long_window && x.step < 1) ||
                           std::max(x.taps, y.taps) > vast_window;
  // Beyond this ratio a result has too few bands.
  constexpr double sheer = 32;
  const bool has_teams = fixed && may_use_tensor_cores(axes, situation) && x.step >= least_for_teams;
  const bool is_starved = on_gpu && std::max(x.taps, y.taps) > 8 && std::min(x.step, y.step) >= 1 &&
                          std::max(x.step, y.step) >= (has_teams ? most_for_teams
                                                       : clamps  ? steep
                                                                 : sheer);
  // A CPU's strips hold only so many rows, but can still take the pass along them, which leaves little for the other.
  const bool outgrows_strips = situation.device.is_cpu() && y.taps > StripLimits::ring && x.step >= 2;
  if (!is_lopsided && !is_starved && !outgrows_strips) return {};

  // Pillow's order shows where it rounds and clamps in between. Otherwise, the axis that grows comes last.
  const bool like_pillow = fixed && (clamps || has_teams || is_lopsided || outgrows_strips);
  const bool columns_first = like_pillow ? is_tall(source, axes.target()) : is_starved || x.step < 1;
  if (is_lopsided && !columns_first && x.step < 1) return {};
  const Depth between = like_pillow ? depth : Depth::f32;
  const Axes first = columns_first ? Axes{copying(x, x.source), y} : Axes{x, copying(y, y.source)};
  const Axes second = columns_first ? Axes{x, copying(y, y.target)} : Axes{copying(x, x.target), y};
  return {std::make_shared<PassStage>(first, between), std::make_shared<PassStage>(second, depth)};
}

}  // namespace texflow::resize
