#include "runtime/kernel/footprint.hpp"

namespace texflow::kernel {
namespace {

class PlacedStage final : public Stage {
 public:
  PlacedStage(StagePtr stage, Size input, Size result, const Parameter& place)
      : Stage(stage->name(), stage->kind()), stage_(std::move(stage)), input_(input), result_(result), place_(place) {}

  [[nodiscard]] Format output_format(std::span<const Format> inputs) const override {
    return stage_->output_format(inputs);
  }
  [[nodiscard]] Size output_size(std::span<const Operand> /*inputs*/, const OptionReader& options) const override {
    return kind() == Kind::collective ? result_ : Size{result_.width, strip(options).rows};
  }
  [[nodiscard]] Code function(const Situation& situation) const override {
    Code code = stage_->function(on_strips(situation));
    place(code);
    return code;
  }
  [[nodiscard]] std::vector<Variant> variants(const Situation& situation) const override {
    std::vector<Variant> all = stage_->variants(on_strips(situation));
    for (Variant& variant : all) place(variant.code);
    return all;
  }
  [[nodiscard]] std::span<const StagePtr> earlier_passes() const override { return stage_->earlier_passes(); }
  [[nodiscard]] std::size_t value_inputs() const override { return stage_->value_inputs(); }
  [[nodiscard]] bool is_light(const Situation& situation) const override {
    return stage_->is_light(on_strips(situation));
  }
  [[nodiscard]] bool is_exact(const Situation& situation) const override {
    return stage_->is_exact(on_strips(situation));
  }
  // A row that is not needed may come from none of the input's.
  [[nodiscard]] MapHelpers map_helpers() const override { return {.shift = stage_->map_helpers().shift}; }
  [[nodiscard]] bool takes_s32() const override { return stage_->takes_s32(); }
  [[nodiscard]] std::string workload(const Situation& situation) const override {
    return stage_->workload(on_strips(situation));
  }

 private:
  static Situation on_strips(Situation situation) {
    situation.fitted = false;
    situation.in_strips = true;
    return situation;
  }

  [[nodiscard]] Strip strip(const OptionReader& options) const {
    const std::vector<double>& place = options.values(place_);
    return {input_, result_, static_cast<int>(place[0]), static_cast<int>(place[1]), static_cast<int>(place[2])};
  }

  void place(std::function<void(Arguments&)>& give) const {
    if (!give) return;
    give = [this, own = std::move(give)](Arguments& arguments) {
      const Strip here = strip(arguments);
      arguments.set_strip(&here);
      own(arguments);
      arguments.set_strip(nullptr);
    };
  }
  void place(Code& code) const {
    place(code.arguments);
    if (code.setup) place(code.setup->arguments);
  }

  StagePtr stage_;
  Size input_;
  Size result_;
  Numbers place_;
};

}  // namespace

// A border that reflects reads as far on the other side.
std::optional<Footprint> window_footprint(int rows, int anchor, Border border) {
  if (border == Border::wrap && rows > 1) return std::nullopt;
  return Footprint{.reach = std::max(anchor, rows - 1 - anchor)};
}

StagePtr placed_stage(StagePtr stage, Size input, Size result, const Parameter& place) {
  return std::make_shared<PlacedStage>(std::move(stage), input, result, place);
}

}  // namespace texflow::kernel
