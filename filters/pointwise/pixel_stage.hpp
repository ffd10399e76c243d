#pragma once

#include "runtime/graph/description.hpp"

namespace texflow::pointwise {

/// Adds a pointwise stage whose code is settled once its inputs' formats are known.
inline Node add_pixel_stage(std::string name, const std::vector<Node>& inputs, Format result, kernel::Code code) {
  struct PixelStage final : kernel::Stage {
    PixelStage(std::string stage_name, Format stage_format, kernel::Code stage_code)
        : Stage(std::move(stage_name), Kind::pointwise), format_(stage_format), code_(std::move(stage_code)) {}
    [[nodiscard]] Format output_format(std::span<const Format> /*inputs*/) const override { return format_; }
    [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override { return code_; }

   private:
    Format format_;
    kernel::Code code_;
  };
  return graph::add_stage(std::make_shared<PixelStage>(std::move(name), result, std::move(code)), inputs);
}

constexpr bool has_alpha(Format format) { return channels_of(format) % 2 == 0; }

inline Format with_depth(Format format, Depth depth) { return make_format(depth, channels_of(format)); }

}  // namespace texflow::pointwise
