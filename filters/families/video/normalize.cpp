#include <algorithm>
#include <array>
#include <texflow/video.hpp>

#include "filters/common/options.hpp"
#include "filters/common/pixel_stage.hpp"
#include "filters/families/video/embedded.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace {

double checked_deviation(double deviation) { return common::checked_divisor("normalize", "deviation", deviation); }

class NormalizeStage final : public kernel::Stage {
 public:
  explicit NormalizeStage(Normalize::Options options)
      : Stage("normalize", Kind::pointwise), options_(std::move(options)) {}

  [[nodiscard]] Format output_format(std::span<const Format> inputs) const override {
    for (const auto& [option, values] : {std::pair{"mean", &options_.mean}, {"deviation", &options_.deviation}}) {
      const auto count = std::ssize(values->initial());
      require(count <= 1 || count == channels_of(inputs[0]), "normalize: {} has {} numbers, but the image is {}",
              option, count, to_string(inputs[0]));
    }
    return common::with_depth(inputs[0], options_.to);
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    const Numbers mean = options_.mean.initial().empty() ? Numbers(0.0) : options_.mean;
    const Numbers deviation =
        options_.deviation.initial().empty() ? full_scale(situation.inputs[0].depth()) : options_.deviation;
    const bool on_device = situation.on_device(deviation);
    const auto write = [=](kernel::Arguments& arguments) {
      arguments.pass("mean", mean);
      if (on_device) return arguments.pass("spread", deviation);
      const std::vector<double>& deviations = arguments.values(deviation);
      std::array<double, 4> gains{};
      std::ranges::transform(deviations, gains.begin(), [](double value) { return 1 / checked_deviation(value); });
      arguments.set_array("spread", std::span(gains).first(deviations.size()));
    };
    return {.source = embedded::normalize,
            .defines = {{"MEANS", static_cast<int>(mean.initial().size())},
                        {"SPREADS", static_cast<int>(deviation.initial().size())},
                        {"ON_DEVICE", on_device}},
            .arguments = write};
  }

 private:
  Normalize::Options options_;
};

Filter normalize_filter(const Normalize::Options& options) {
  require(is_float(options.to), "normalize: to must be f32, f16 or bf16");
  common::check_finite("normalize", "mean", options.mean.initial());
  for (const double deviation : options.deviation.initial()) checked_deviation(deviation);
  return graph::stage_filter(std::make_shared<NormalizeStage>(options));
}

}  // namespace

Normalize::Normalize(const Options& options) : Filter(normalize_filter(options)) {}

}  // namespace texflow
