#include "filters/faces/calls/doubles.hpp"

#include "filters/faces/calls/embedded.hpp"
#include "runtime/graph/description.hpp"
#include "runtime/kernel/footprint.hpp"

namespace texflow::calls {
namespace {

class DoublesStage final : public kernel::Stage {
 public:
  DoublesStage(bool widens, int channels)
      : Stage(widens ? "to_doubles" : "from_doubles", channels == 1 ? Kind::pointwise : Kind::map),
        widens_(widens),
        channels_(channels) {}

  [[nodiscard]] Format output_format(std::span<const Format> /*inputs*/) const override {
    return widens_ ? Format::s32x2 : make_format(Depth::f32, channels_);
  }
  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    const Size size = inputs[0].size;
    return {widens_ ? size.width * channels_ : size.width / channels_, size.height};
  }
  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& /*whole*/) const override {
    return kernel::Footprint{};
  }
  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    return {.source = embedded::doubles, .defines = {{"WIDENS", widens_}, {"CHANNELS", channels_}}};
  }
  [[nodiscard]] bool takes_s32() const override { return true; }

 private:
  bool widens_;
  int channels_;
};

}  // namespace

Node from_doubles(const Node& carrier, int channels) {
  return graph::add_stage(std::make_shared<DoublesStage>(false, channels), {carrier});
}

Node to_doubles(const Node& floats) {
  return graph::add_stage(std::make_shared<DoublesStage>(true, channels_of(floats.format())), {floats});
}

}  // namespace texflow::calls
