#include "filters/common/pixel_stage.hpp"

#include "runtime/kernel/footprint.hpp"

namespace texflow::common {
namespace {

class PixelStage final : public kernel::Stage {
 public:
  PixelStage(std::string stage_name, Format format, kernel::Code code, bool s32, std::size_t values = 0,
             bool placed = false)
      : Stage(std::move(stage_name), Kind::pointwise),
        format_(format),
        code_(std::move(code)),
        takes_s32_(s32),
        values_(values),
        placed_(placed) {}

  [[nodiscard]] Format output_format(std::span<const Format> /*inputs*/) const override { return format_; }
  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& /*whole*/) const override {
    return kernel::Footprint{.placed = placed_};
  }
  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override { return code_; }
  [[nodiscard]] bool takes_s32() const override { return takes_s32_; }
  [[nodiscard]] std::size_t value_inputs() const override { return values_; }

 private:
  Format format_;
  kernel::Code code_;
  bool takes_s32_;
  std::size_t values_;
  bool placed_;
};

}  // namespace

Node add_pixel_stage(std::string name, const std::vector<Node>& inputs, Format result, kernel::Code code,
                     bool takes_s32) {
  return graph::add_stage(std::make_shared<PixelStage>(std::move(name), result, std::move(code), takes_s32), inputs);
}

Node add_stage_with_value(std::string name, const Node& image, const Node& value, Format result, kernel::Code code) {
  code.ports = {{"src"}, {"value"}};
  return graph::add_stage(std::make_shared<PixelStage>(std::move(name), result, std::move(code), true, 1),
                          {image, value});
}

Node add_placed_stage(std::string name, const std::vector<Node>& inputs, kernel::Code code) {
  if (inputs.size() > 1) code.ports = {{"src"}, {"value"}};
  return graph::add_stage(std::make_shared<PixelStage>(std::move(name), inputs.front().format(), std::move(code), false,
                                                       inputs.size() - 1, true),
                          inputs);
}

}  // namespace texflow::common
