#include "filters/families/threshold/levels.hpp"

#include "filters/common/collective.hpp"
#include "filters/common/options.hpp"
#include "filters/common/pixel_stage.hpp"
#include "filters/families/statistics/histogram.hpp"
#include "filters/families/threshold/embedded.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace thresholds {
namespace {

Filter level_filter(Threshold::Method method) {
  const bool otsu = method == Threshold::Method::otsu;
  require(otsu || method == Threshold::Method::triangle, "threshold: only otsu and triangle find a level");
  const char* name = otsu ? "otsu" : "triangle";
  return {name, 1, [=](const std::vector<Node>& inputs) {
            const Format format = inputs[0].format();
            const kernel::Code code{.source = otsu ? embedded::otsu_level : embedded::triangle_level,
                                    .defines = {{"LEVELS", statistics::levels_of(name, format)}},
                                    .arguments = common::one_group,
                                    .parts = {embedded::find_levels}};
            return common::add_collective({statistics::level_counts(name, inputs[0], channels_of(format))},
                                          make_format(Depth::f32, channels_of(format)), common::always({1, 1}),
                                          {{.name = name, .code = code, .shared_words = common::group_words}});
          }};
}

}  // namespace

Filter measured_threshold(const Threshold::Options& options) {
  require(!options.level, "threshold: its method finds the level, so leave level out");
  if (options.value) common::check_number("threshold", "value", *options.value);
  const bool given = options.method == Threshold::Method::given;
  const Filter find = given ? Filter() : level_filter(options.method);
  return {"threshold", given ? 2 : 1, [=](const std::vector<Node>& inputs) {
            const Format format = inputs[0].format();
            const Node level = find(inputs.back());
            require(depth_of(format) != Depth::s32, "threshold: a level that is a value does not serve s32");
            require(level.format() == Format::f32x1 || level.format() == make_format(Depth::f32, channels_of(format)),
                    "threshold: the level must be f32 with one channel or the image's, not {}",
                    to_string(level.format()));
            const int computed = common::changed_channels(format, options.keep_alpha);
            const Number value = options.value.value_or(full_scale(depth_of(format)));
            return common::add_stage_with_value(
                "threshold", inputs[0], level, format,
                {.source = embedded::measured_threshold,
                 .defines = {{"MODE", static_cast<int>(options.mode)}, {"COMPUTED", computed}},
                 .arguments = [value](kernel::Arguments& arguments) { arguments.pass("passed", value); }});
          }};
}

}  // namespace thresholds

ThresholdLevel::ThresholdLevel(const Options& options) : Filter(thresholds::level_filter(options.method)) {}

}  // namespace texflow
