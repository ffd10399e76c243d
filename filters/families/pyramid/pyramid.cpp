#include <texflow/pyramid.hpp>

#include "filters/common/options.hpp"
#include "filters/common/run_variant.hpp"
#include "filters/families/pyramid/embedded.hpp"
#include "runtime/core/checks.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace {

class PyramidStage final : public kernel::Stage {
 public:
  PyramidStage(bool down, Size size, kernel::Port port)
      : Stage(down ? "pyr_down" : "pyr_up", Kind::neighbourhood), down_(down), size_(size), port_(std::move(port)) {
    common::check_border(name(), port_.border, port_.border_value);
    if (size != Size{}) check_size(size, name());
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    const Size from = inputs[0].size;
    if (size_ == Size{}) {
      return down_ ? Size{divide_up(from.width, 2), divide_up(from.height, 2)} : Size{2 * from.width, 2 * from.height};
    }
    const auto suits = [this](int source, int target) {
      return down_ ? std::abs(2 * target - source) <= 2 : std::abs(target - 2 * source) <= 1;
    };
    if (!suits(from.width, size_.width) || !suits(from.height, size_.height)) {
      fail(ErrorKind::invalid_argument, "{}: {} is not within a pixel of {} {}", name(), to_string(size_),
           down_ ? "half" : "twice", to_string(from));
    }
    return size_;
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    return {
        .source = down_ ? embedded::pyr_down : embedded::pyr_up, .uses = {embedded::pyramid_sums}, .ports = {port_}};
  }

  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    const kernel::Operand& input = situation.inputs[0];
    const int bytes = pixel_bytes(input.format);
    const int smaller_run = bytes == 1 ? 8 : 4;
    const int across = bytes <= 4 ? 32 : bytes <= 8 ? 16 : 8;
    const common::RunGrid grid{across, across == 32 ? 4 : 8, down_ ? smaller_run : 2 * smaller_run,
                               !down_       ? 8
                               : bytes <= 3 ? 4
                                            : 2};
    const int rows = grid.down * grid.rows;
    kernel::Code code = function(situation);
    common::add_run_tile(code, 0, input.format,
                         {.span = input.span(),
                          .run = (down_ ? 2 * smaller_run : smaller_run) * input.channels(),
                          .runs = across,
                          .left = down_ ? 2 : 1,
                          .right = 1,
                          .rows = (down_ ? 2 * rows : rows / 2) + 3});
    code.ports[0].reach = 3;  // A result may be a pixel larger than is usual.
    return {common::run_variant("tile", std::move(code), situation, grid)};
  }

  [[nodiscard]] bool is_exact(const kernel::Situation& /*situation*/) const override { return true; }

 private:
  bool down_;
  Size size_;
  kernel::Port port_;
};

}  // namespace

PyrDown::PyrDown(const Options& options)
    : Filter(graph::stage_filter(std::make_shared<PyramidStage>(
          true, options.size, kernel::Port{.border = options.border, .border_value = options.border_value}))) {}

PyrUp::PyrUp(const Options& options)
    : Filter(graph::stage_filter(std::make_shared<PyramidStage>(false, options.size, kernel::Port{}))) {}

}  // namespace texflow
