#include "filters/faces/calls/exact_linear.hpp"

#include <algorithm>
#include <cmath>

#include "filters/faces/calls/embedded.hpp"
#include "filters/families/resize/geometry.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/graph/description.hpp"

namespace texflow::calls {
namespace {

constexpr int longest_exact_side = 1 << 23;

std::vector<std::uint32_t> exact_taps(const texflow::resize::Axis& axis) {
  std::vector<std::uint32_t> taps(axis.target);
  for (int index = 0; index < axis.target; ++index) {
    const double position = std::clamp(axis.step * (index + 0.5) - 0.5, 0.0, axis.source - 1.0);
    const double first = std::floor(position);
    taps[index] = static_cast<std::uint32_t>(first * 512 + std::nearbyint((position - first) * 256));
  }
  return taps;
}

class ExactLinearStage final : public kernel::Stage {
 public:
  explicit ExactLinearStage(const Resize::Options& options) : Stage("resize_exact", Kind::map), options_(options) {
    texflow::resize::check_options(options);
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& options) const override {
    if (std::max(inputs[0].size.width, inputs[0].size.height) > longest_exact_side) {
      fail(ErrorKind::limit, "INTER_LINEAR_EXACT takes sides of up to {} pixels", longest_exact_side);
    }
    return texflow::resize::target_size(options_, inputs[0].size, options);
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    return {.source = embedded::exact_linear, .arguments = [this](kernel::Arguments& arguments) {
              const auto axes = texflow::resize::axes_for(options_, arguments.input_size(), arguments.output_size());
              arguments.set_table("columns", exact_taps(axes.x));
              arguments.set_table("rows", exact_taps(axes.y));
            }};
  }

 private:
  Resize::Options options_;
};

}  // namespace

Filter exact_linear(const Resize::Options& options) {
  return graph::stage_filter(std::make_shared<ExactLinearStage>(options));
}

}  // namespace texflow::calls
