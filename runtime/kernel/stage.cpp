#include "runtime/kernel/stage.hpp"

#include <algorithm>
#include <bit>

#include "runtime/core/errors.hpp"
#include "runtime/kernel/dialect/embedded.hpp"
#include "runtime/kernel/footprint.hpp"

namespace texflow::kernel {
namespace {

struct CopyStage final : Stage {
  CopyStage() : Stage("copy", Kind::pointwise) {}
  [[nodiscard]] Code function(const Situation& /*situation*/) const override { return {.source = embedded::copy}; }
};

}  // namespace

int Operand::span(int bytes) const { return plain ? bytes / sample_bytes(depth()) : pixel_span(bytes); }

int Operand::pixel_span(int bytes) const {
  const auto pixels = std::bit_floor(static_cast<unsigned>(bytes / pixel_bytes(format)));
  return std::max(4, static_cast<int>(pixels)) * channels();
}

Situation::Situation(const Conditions& conditions, const backend::Abilities& on, std::vector<Operand> from, Operand to)
    : Conditions(conditions), device(on), inputs(std::move(from)), output(to) {
  if (fitted) return;
  for (Operand& input : inputs) input.size = {};
  output.size = {};
}

Size Stage::output_size(std::span<const Operand> inputs, const OptionReader& /*options*/) const {
  for (const Operand& input : inputs.first(inputs.size() - value_inputs())) {
    require(input.size == inputs.front().size, "{}: its images must have one size, not {} and {}", name_,
            inputs.front().size, input.size);
  }
  return inputs.front().size;
}

std::optional<Footprint> Stage::footprint(const Situation& /*whole*/) const {
  return kind_ == Kind::pointwise ? std::optional(Footprint{}) : std::nullopt;
}

bool fits(const Variant& variant, const backend::Abilities& device) {
  return variant.threads <= device.max_group_threads &&
         std::size_t{4} * variant.shared_words <= device.max_shared_bytes;
}

StagePtr copy_stage() {
  static const auto stage = std::make_shared<CopyStage>();
  return stage;
}

}  // namespace texflow::kernel
