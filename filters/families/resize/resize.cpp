// The Resize filter and its stages.
#include "filters/families/resize/variants.hpp"
#include "runtime/core/checks.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"
#include "runtime/kernel/footprint.hpp"

namespace texflow {
namespace resize {
namespace {

/// Whether the axes follow from the sizes alone.
bool can_be_fitted(const Resize::Options& options) { return options.box.initial().empty(); }

Axis rows_axis(const Resize::Options& options, const kernel::Situation& whole) {
  const kernel::OptionReader reader(*whole.parameters);
  return axes_for(options, whole.inputs[0].size, whole.output.size, reader.values(options.box)).y;
}

class NearestStage final : public kernel::Stage {
 public:
  explicit NearestStage(Resize::Options options) : Stage("resize", Kind::map), options_(std::move(options)) {}

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& options) const override {
    return target_size(options_, inputs[0].size, options);
  }
  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& whole) const override {
    return kernel::Footprint{.source = [axis = rows_axis(options_, whole)](kernel::Rows rows) {
      const auto row = [&](int edge) { return whole_within(axis.start + edge * axis.step, axis.low, axis.high - 1); };
      return kernel::Rows{row(rows.top) - 2, row(rows.bottom) + 2};
    }};
  }
  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    return nearest_code({options_, situation}, situation.fitted || situation.in_strips);
  }
  [[nodiscard]] std::string workload(const kernel::Situation& /*situation*/) const override { return "nearest"; }

 private:
  Resize::Options options_;
};

class InterpolatingStage final : public kernel::Stage {
 public:
  explicit InterpolatingStage(Resize::Options options)
      : Stage("resize", Kind::neighbourhood), options_(std::move(options)) {}

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& options) const override {
    const Size source = inputs[0].size;
    const Size target = target_size(options_, source, options);
    if (std::max({source.width, source.height, target.width, target.height}) <= limits::usual_side) return target;
    const Axes axes = axes_for(options_, source, target);
    const std::size_t weight_bytes = is_fixed_point(axes.x.opencv != 0, inputs[0].depth()) ? 8 : 4;
    const auto bytes = [&](const Axis& axis) { return weight_bytes * window_bound(&axis) * axis.target; };
    check_table_bytes(bytes(axes.x) + bytes(axes.y), name());
    return target;
  }

  [[nodiscard]] bool gains_from_sizes() const override { return can_be_fitted(options_); }

  // With a row to spare, for a device that rounds a window's ends the other way.
  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& whole) const override {
    return kernel::Footprint{.source = [axis = rows_axis(options_, whole)](kernel::Rows rows) {
      const int taps = window_bound(&axis);
      return kernel::Rows{axis.first(rows.top, taps) - 1, axis.first(rows.bottom - 1, taps) + taps + 1};
    }};
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    if (!is_fitted(situation)) return general_pixel_code({options_, situation}, situation);
    return pixel_code(axes_of(situation), situation.output.depth());
  }

  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    if (!is_fitted(situation)) return general_variants({options_, situation}, situation);
    return fitted_variants(axes_of(situation), situation);
  }

  [[nodiscard]] std::vector<kernel::StagePtr> split(const kernel::Situation& situation) const override {
    if (!is_fitted(situation)) return {};
    return passes_for(axes_of(situation), situation);
  }

  [[nodiscard]] bool is_light(const kernel::Situation& situation) const override {
    if (!is_fitted(situation))
      return options_.like == Resize::Like::opencv && options_.method == Resize::Method::linear;
    const Axes axes = axes_of(situation);
    return axes.x.taps <= 2 && axes.y.taps <= 2;
  }

  [[nodiscard]] std::string workload(const kernel::Situation& situation) const override {
    if (is_fitted(situation)) return fitted_workload(axes_of(situation));
    const char* like = options_.like == Resize::Like::pillow ? " pillow" : "";
    return fmt::format("method {}{}", static_cast<int>(options_.method), like);
  }

 private:
  [[nodiscard]] bool is_fitted(const kernel::Situation& situation) const {
    if (!situation.fitted || !can_be_fitted(options_)) return false;
    // The fitted kernels load whole tiles, which hides a single image's latency but wastes a batch's bandwidth.
    const bool skips_rows = 2 * situation.inputs[0].size.height > 5 * situation.output.size.height;
    return !(situation.batched && skips_rows && needs_no_tables({options_, situation}));
  }

  [[nodiscard]] Axes axes_of(const kernel::Situation& situation) const {
    Axes axes = axes_for(options_, situation.inputs[0].size, situation.output.size);
    axes.x.drops_slivers = axes.y.drops_slivers = static_cast<int>(is_float(situation.output.depth()));
    for (Axis* axis : {&axes.x, &axes.y}) axis->taps = axis->longest_window();
    return axes;
  }

  Resize::Options options_;
};

kernel::StagePtr resize_stage(const Resize::Options& options) {
  check_options(options);
  if (options.method == Resize::Method::nearest) return std::make_shared<NearestStage>(options);
  return std::make_shared<InterpolatingStage>(options);
}

}  // namespace
}  // namespace resize

Resize::Resize(const Options& options) : Filter(graph::stage_filter(resize::resize_stage(options))) {}

}  // namespace texflow
