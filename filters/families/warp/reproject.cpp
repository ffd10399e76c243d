#include "filters/common/options.hpp"
#include "filters/families/warp/clusters.hpp"
#include "filters/families/warp/embedded.hpp"
#include "filters/families/warp/matrix_rule.hpp"
#include "filters/families/warp/projection.hpp"
#include "filters/families/warp/warp_stage.hpp"
#include "runtime/core/checks.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace warp {
namespace {

kernel::Setup rotation_setup(const Reproject::Options& options) {
  return {.source = embedded::reproject_setup,
          .uses = {embedded::matrix_rule},
          .defines = {{"INVERSE", options.inverse}},
          .arguments = [&options](kernel::Arguments& arguments) {
            arguments.pass("yaw", options.yaw);
            arguments.pass("pitch", options.pitch);
            arguments.pass("roll", options.roll);
            arguments.reserve<float>("rotation", 9);
            arguments.set_work(1);
          }};
}

class ReprojectStage final : public kernel::Stage {
 public:
  explicit ReprojectStage(const Reproject::Options& options)
      : Stage("reproject", Kind::neighbourhood),
        options_(options),
        input_(options, ProjectedImage::Side::input),
        result_(options, ProjectedImage::Side::result) {
    check_method(name(), options.method);
    common::check_border(name(), Border::constant, options.border_value);
    common::check_number(name(), "yaw", options.yaw);
    common::check_number(name(), "pitch", options.pitch);
    common::check_number(name(), "roll", options.roll);
    if (options.size == Size{}) return;
    check_size(options.size, name());
    result_.check(options.size);
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    const Size input = inputs.front().size;
    input_.check(input);
    if (options_.size != Size{}) return options_.size;
    const bool alike = options_.from == options_.to || (is_camera(options_.from) && is_camera(options_.to));
    return alike ? input : result_.size_with(input_.quarter_turn(input));
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    const bool turns_on_device =
        situation.on_device(options_.yaw) || situation.on_device(options_.pitch) || situation.on_device(options_.roll);
    if (turns_on_device) require_doubles(situation, name(), "an angle");
    const auto write = [this, turns_on_device](kernel::Arguments& arguments) {
      input_.write(arguments, arguments.input_size());
      result_.write(arguments, arguments.output_size());
      if (turns_on_device) return;
      const Matrix rotation = view_rotation(arguments.value(options_.yaw), arguments.value(options_.pitch),
                                            arguments.value(options_.roll), options_.inverse);
      arguments.set_array("rotation", rotation.at);
    };
    return {.source = embedded::reproject_pixel,
            .uses = {embedded::warp_math, embedded::sphere_math},
            .defines = {{"FROM", static_cast<int>(options_.from)},
                        {"TO", static_cast<int>(options_.to)},
                        {"TAPS", taps_of(options_.method)},
                        {"ANTIALIAS", options_.antialias},
                        {"MAY_ESTIMATE", situation.output.depth() == Depth::u8 && !situation.reproducible}},
            .ports = {{.border = Border::constant,
                       .border_value = options_.border_value,
                       .samples = options_.method == Interpolation::linear,
                       .averages = true}},
            .arguments = write,
            .parts = {embedded::reproject_beam, embedded::reproject_landing},
            .setup = turns_on_device ? std::optional(rotation_setup(options_)) : std::nullopt};
  }

  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    return cluster_variants(situation, function(situation), options_.method == Interpolation::linear);
  }

  [[nodiscard]] std::string workload(const kernel::Situation& /*situation*/) const override {
    constexpr std::array names{"perspective", "equirect", "cubemap", "fisheye"};
    return fmt::format("{0} to {1} {2}x{2}{3}", names.at(static_cast<std::size_t>(options_.from)),
                       names.at(static_cast<std::size_t>(options_.to)), taps_of(options_.method),
                       options_.antialias ? " antialiased" : "");
  }

 private:
  Reproject::Options options_;
  ProjectedImage input_;
  ProjectedImage result_;
};

}  // namespace
}  // namespace warp

Reproject::Reproject(const Options& options)
    : Filter(graph::stage_filter(std::make_shared<warp::ReprojectStage>(options))) {}

}  // namespace texflow
