#include "filters/common/pixel_stage.hpp"

namespace texflow::common {
namespace {

class PixelStage final : public kernel::Stage {
 public:
  PixelStage(std::string stage_name, Format format, kernel::Code code)
      : Stage(std::move(stage_name), Kind::pointwise), format_(format), code_(std::move(code)) {}

  [[nodiscard]] Format output_format(std::span<const Format> /*inputs*/) const override { return format_; }
  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override { return code_; }

 private:
  Format format_;
  kernel::Code code_;
};

}  // namespace

Node add_pixel_stage(std::string name, const std::vector<Node>& inputs, Format result, kernel::Code code) {
  return graph::add_stage(std::make_shared<PixelStage>(std::move(name), result, std::move(code)), inputs);
}

}  // namespace texflow::common
