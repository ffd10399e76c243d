#include <texflow/color.hpp>

#include "filters/common/run_variant.hpp"
#include "filters/families/color/embedded.hpp"
#include "filters/families/pointwise/orders.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/graph/description.hpp"
#include "runtime/kernel/footprint.hpp"

namespace texflow {
namespace {

class DemosaicStage final : public kernel::Stage {
 public:
  explicit DemosaicStage(const Demosaic::Options& options) : Stage("demosaic", Kind::neighbourhood), options_(options) {
    require(options.pattern <= Demosaic::Pattern::bggr, "demosaic: pattern must be rggb, grbg, gbrg or bggr");
    require(options.to == Color::Order::grey || pointwise::has_colours(options.to),
            "demosaic: to must be grey, rgb, rgba, bgr or bgra");
  }

  [[nodiscard]] Format output_format(std::span<const Format> inputs) const override {
    require(channels_of(inputs[0]) == 1, "demosaic: a mosaic has one channel, but the image is {}",
            to_string(inputs[0]));
    return make_format(depth_of(inputs[0]), pointwise::channels_in(options_.to));
  }

  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& /*whole*/) const override {
    return kernel::Footprint{.reach = 2, .period = 2};
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    const int red = static_cast<int>(options_.pattern);
    return {
        .source = embedded::demosaic,
        .uses = {embedded::colour_math},
        .defines = {{"RED_X", red % 2}, {"RED_Y", red / 2}, {"BLUE_FIRST", pointwise::starts_with_blue(options_.to)}},
        .ports = {{.border = Border::reflect101}}};
  }

  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const override {
    const kernel::Operand& input = situation.inputs[0];
    const common::RunGrid grid{.pixels = input.depth() == Depth::u8 ? 8 : 4, .rows = 4};
    kernel::Code code = function(situation);
    common::add_run_tile(code, 0, input.format,
                         {.span = input.span(),
                          .run = grid.pixels,
                          .runs = grid.across,
                          .left = 1,
                          .right = 1,
                          .rows = grid.down * grid.rows + 3});
    return {common::run_variant("tile", std::move(code), situation, grid)};
  }

  [[nodiscard]] bool is_exact(const kernel::Situation& /*situation*/) const override { return true; }

 private:
  Demosaic::Options options_;
};

}  // namespace

Demosaic::Demosaic(const Options& options) : Filter(graph::stage_filter(std::make_shared<DemosaicStage>(options))) {}

}  // namespace texflow
