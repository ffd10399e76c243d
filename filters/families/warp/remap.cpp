#include "filters/families/warp/embedded.hpp"
#include "filters/families/warp/warp_stage.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace warp {
namespace {

int map_count(Remap::Maps maps) { return maps == Remap::Maps::xy ? 1 : 2; }

class RemapStage final : public WarpStage {
 public:
  explicit RemapStage(const Remap::Options& options, std::optional<Over> over = {})
      : WarpStage("remap", embedded::map_position, sampling_of(options, over)), maps_(options.maps) {
    require(maps_ <= Remap::Maps::fixed_point, "remap: maps must be xy, x_and_y or fixed_point");
  }

  [[nodiscard]] Format output_format(std::span<const Format> inputs) const override {
    const Format first = inputs[1];
    const Format last = inputs[map_count(maps_)];
    if (maps_ == Remap::Maps::xy) {
      require(channels_of(first) == 2, "remap: the map must have two channels, not {}", to_string(first));
    } else if (maps_ == Remap::Maps::x_and_y) {
      require(channels_of(first) == 1 && channels_of(last) == 1,
              "remap: maps of x and y must have one channel each, not {} and {}", to_string(first), to_string(last));
    } else {
      require(first == Format::s16x2 && (last == Format::u16x1 || last == Format::s16x1),
              "remap: fixed-point maps must be s16x2 and u16x1 or s16x1, not {} and {}", to_string(first),
              to_string(last));
    }
    return inputs.front();
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    require(inputs[1].size == inputs[map_count(maps_)].size, "remap: its maps must have one size, not {} and {}",
            inputs[1].size, inputs[map_count(maps_)].size);
    return chosen_size(inputs[1].size, inputs);
  }

 private:
  [[nodiscard]] Mapping mapping(const kernel::Situation& /*situation*/) const override {
    return {.defines = {{"FIXED_POINT", maps_ == Remap::Maps::fixed_point}}};
  }

  Remap::Maps maps_;
};

}  // namespace

Filter remap_over(const Remap::Options& options, Over over) {
  return graph::stage_filter(std::make_shared<RemapStage>(options, over),
                             (over.has_under ? 2 : 1) + map_count(options.maps));
}

}  // namespace warp

Remap::Remap(const Options& options)
    : Filter(graph::stage_filter(std::make_shared<warp::RemapStage>(options), 1 + warp::map_count(options.maps))) {}

}  // namespace texflow
