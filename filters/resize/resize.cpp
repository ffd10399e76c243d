// The Resize filter and its stages.
#include <bit>

#include "filters/resize/embedded.hpp"
#include "filters/resize/variants.hpp"
#include "runtime/core/checks.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace resize {
namespace {

class NearestStage final : public kernel::Stage {
 public:
  explicit NearestStage(const Resize::Options& options) : Stage("resize", Kind::map), options_(options) {}

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs) const override {
    return axes_for(options_, inputs[0].size).target();
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    return {.source = embedded::nearest,
            .arguments = [axes = axes_for(options_, situation.inputs[0].size)](auto& arguments) {
              arguments.set_table("columns", axes.x.nearest());
              arguments.set_table("rows", axes.y.nearest());
            }};
  }

  [[nodiscard]] std::string workload(const kernel::Situation& /*situation*/) const override { return "nearest"; }

 private:
  Resize::Options options_;
};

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

class InterpolatingStage final : public kernel::Stage {
 public:
  using AxesFor = std::function<Axes(Size source)>;
  explicit InterpolatingStage(AxesFor axes) : Stage("resize", Kind::neighbourhood), axes_for_(std::move(axes)) {}

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs) const override {
    const Axes axes = axes_for_(inputs[0].size);
    const std::size_t weight_bytes = is_fixed_point(axes, inputs[0].depth()) ? 8 : 4;
    const auto bytes = [&](const Axis& axis) { return weight_bytes * axis.window_bound() * axis.target; };
    check_table_bytes(bytes(axes.x) + bytes(axes.y), name());
    return axes.target();
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    return pixel_code(axes_of(situation), situation.output.depth());
  }

  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    const Axes axes = axes_of(situation);
    auto all = tensor_variants(axes, situation);
    const auto floats = float_variants(axes, situation);
    const bool floats_first = suits_floats(axes, situation);
    all.insert(floats_first ? all.begin() : all.end(), floats.begin(), floats.end());
    const auto columns = columns_first_variants(axes, situation);
    all.insert(suits_columns_first(axes, situation) ? all.begin() : all.end(), columns.begin(), columns.end());
    // One load gives a whole four-channel pixel. Four of those are less work than a tile, unless they enlarge.
    if (auto sampling = sampling_variant(axes, situation)) {
      const bool first = situation.output.channels() == 4 && (axes.x.step > 1 || situation.inputs[0].can_interpolate);
      all.insert(first ? all.begin() : all.end(), std::move(*sampling));
    }
    return all;
  }

  // Pillow shrinks a very tall image down its columns first, which shows where it rounds in between.
  [[nodiscard]] std::vector<kernel::StagePtr> split(const kernel::Situation& situation) const override {
    const Axes axes = axes_for_(situation.inputs[0].size);
    const bool tall = axes.y.source > std::int64_t{100} * axes.x.source && axes.y.target < axes.y.source;
    if (!tall || !is_fixed_point(axes, situation.output.depth()) || axes.x.is_identity()) return {};
    const auto kept = [&](int side) { return Axis{axes.x.method, axes.x.like, side, side}; };
    const auto pass = [](const Axes& fixed) {
      return std::make_shared<InterpolatingStage>([fixed](Size) { return fixed; });
    };
    return {pass({kept(axes.x.source), axes.y}), pass({axes.x, kept(axes.y.target)})};
  }

  [[nodiscard]] bool is_light(const kernel::Situation& situation) const override {
    const Axes axes = axes_of(situation);
    return axes.x.taps <= 2 && axes.y.taps <= 2;
  }

  [[nodiscard]] std::string workload(const kernel::Situation& situation) const override {
    const Axes axes = axes_of(situation);
    const auto taps_class = [](const Axis& axis) { return std::bit_ceil(static_cast<unsigned>(axis.taps)); };
    return fmt::format("{}x{}{}", taps_class(axes.x), taps_class(axes.y),
                       axes.x.like == Resize::Like::pillow ? " pillow" : "");
  }

 private:
  [[nodiscard]] Axes axes_of(const kernel::Situation& situation) const {
    Axes axes = axes_for_(situation.inputs[0].size);
    axes.x.drops_slivers = axes.y.drops_slivers = is_float(situation.output.depth());
    for (Axis* axis : {&axes.x, &axes.y}) axis->taps = axis->longest_window();
    return axes;
  }

  AxesFor axes_for_;
};

kernel::StagePtr resize_stage(const Resize::Options& options) {
  check_options(options);
  if (options.method == Resize::Method::nearest) return std::make_shared<NearestStage>(options);
  return std::make_shared<InterpolatingStage>([options](Size source) { return axes_for(options, source); });
}

}  // namespace
}  // namespace resize

Resize::Resize(const Options& options) : Filter(graph::stage_filter(resize::resize_stage(options))) {}

}  // namespace texflow
