#include <texflow/contrast.hpp>
#include <texflow/statistics.hpp>

#include "filters/common/options.hpp"
#include "filters/common/pixel_stage.hpp"
#include "filters/families/contrast/embedded.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace contrast {
namespace {

Node with_full_range(const Node& image, bool keep_alpha) {
  return common::add_stage_with_value(
      "autocontrast", image, image | MinMax(), image.format(),
      {.source = embedded::full_range, .defines = {{"COLOURS", common::changed_channels(image.format(), keep_alpha)}}});
}

Filter stretch_filter(const Stretch::Options& options) {
  using enum Stretch::By;
  require(options.by <= infinity, "stretch: by must be range, l1, l2 or infinity");
  common::check_number("stretch", "low", options.low);
  if (options.high) common::check_number("stretch", "high", *options.high);
  const Norm::Kind kind = options.by == l1 ? Norm::Kind::l1 : options.by == l2 ? Norm::Kind::l2 : Norm::Kind::infinity;
  const Filter measure = options.by == range ? Filter(MinMax({options.masked})) : Norm({kind, options.masked});
  return {"stretch", measure.input_count(), [=](const std::vector<Node>& inputs) {
            const Format format = common::with_depth(inputs[0].format(), options.to);
            const auto set_ends = [low = options.low, high = options.high.value_or(full_scale(depth_of(format)))](
                                      kernel::Arguments& arguments) {
              arguments.pass("low", low);
              arguments.pass("high", high);
            };
            return common::add_stage_with_value(
                "stretch", inputs[0], measure(inputs), format,
                {.source = embedded::stretch, .defines = {{"BY_RANGE", options.by == range}}, .arguments = set_ends});
          }};
}

}  // namespace
}  // namespace contrast

AutoContrast::AutoContrast(const Options& options)
    : Filter("autocontrast", 1, [options](const std::vector<Node>& inputs) {
        return contrast::with_full_range(inputs[0], options.keep_alpha);
      }) {}
Stretch::Stretch(const Options& options) : Filter(contrast::stretch_filter(options)) {}

}  // namespace texflow
