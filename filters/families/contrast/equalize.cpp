#include <algorithm>
#include <texflow/color.hpp>
#include <texflow/contrast.hpp>

#include "filters/common/collective.hpp"
#include "filters/common/options.hpp"
#include "filters/common/pixel_stage.hpp"
#include "filters/families/contrast/embedded.hpp"
#include "filters/families/statistics/histogram.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace contrast {
namespace {

/// A table of levels for each row of the counts, which are the first input.
Node tables_from(const char* name, const std::vector<Node>& inputs, Depth depth, bool clips,
                 std::function<void(kernel::Arguments&)> arguments) {
  const int span = depth == Depth::u8 ? 0 : 8;
  return common::add_collective(inputs, make_format(depth, 1), common::like_input(0),
                                {{.name = name,
                                  .code = {.source = embedded::level_tables,
                                           .defines = {{"CLIPS", clips}, {"RUN", std::max(span, 1)}},
                                           .ports = {{.span = span}},
                                           .arguments = std::move(arguments)},
                                  .block = {static_cast<int>(full_scale(depth)) + 1, 1},
                                  .shared_words = common::group_words,
                                  .span = span}},
                                [clips](const kernel::Situation& /*whole*/) {
                                  return clips ? std::optional(kernel::Footprint{.only_sizes_last = true})
                                               : std::nullopt;
                                });
}

Node equalized(const Node& image, bool keep_alpha) {
  const int colours = common::changed_channels(image.format(), keep_alpha);
  const Node counts = statistics::level_counts("equalize", image, colours);
  const Node tables = tables_from("equalize_tables", {counts}, depth_of(image.format()), false, {});
  return common::add_stage_with_value("equalize", image, tables, image.format(),
                                      {.source = embedded::equalize_lookup, .defines = {{"COLOURS", colours}}});
}

Node with_first_channel_equalized(const Node& image, const Clahe::Options& options) {
  const int levels = statistics::levels_of("clahe", image.format());
  const auto set_limit = [=](kernel::Arguments& arguments) {
    const auto area = static_cast<double>(pixel_count(statistics::tile_size(arguments.whole_size(1), options.tiles)));
    const double clip = arguments.value(options.clip);
    arguments.set_int("limit", static_cast<int>(clip > 0 ? std::clamp(clip * area / levels, 1.0, area) : area));
    arguments.set_float("scale", static_cast<float>(levels - 1) / static_cast<float>(area));
  };
  const Node counts = statistics::level_counts("clahe", image, 1, options.tiles);
  const Node tables = tables_from("clahe_tables", {counts, image}, depth_of(image.format()), true, set_limit);
  const auto set_tiles = [tiles = options.tiles](kernel::Arguments& arguments) {
    const Size tile = statistics::tile_size(arguments.strip().input, tiles);
    arguments.set_int("rows_above", arguments.strip().top);
    arguments.set_int("across", tiles.width);
    arguments.set_int("down", tiles.height);
    arguments.set_float("per_column", 1 / static_cast<float>(tile.width));
    arguments.set_float("per_row", 1 / static_cast<float>(tile.height));
  };
  return common::add_placed_stage("clahe", {image, tables}, {.source = embedded::clahe_lookup, .arguments = set_tiles});
}

Filter clahe_filter(const Clahe::Options& options) {
  constexpr int most_tiles = 256;
  common::check_number("clahe", "clip", options.clip);
  require(options.clip.initial() >= 0, "clahe: clip must not be negative, but is {}", options.clip.initial());
  const auto [fewest, most] = std::minmax(options.tiles.width, options.tiles.height);
  require(fewest >= 1 && most <= most_tiles, "clahe: tiles must be 1 to {} each way, not {}", most_tiles,
          options.tiles);
  return {"clahe", 1, [options](const std::vector<Node>& inputs) {
            if (channels_of(inputs[0].format()) < 3) return with_first_channel_equalized(inputs[0], options);
            const Node lab = inputs[0] | ToSpace({.space = Space::lab, .from = options.order});
            // Converting is dear, so it is done once for the counts and the result.
            return with_first_channel_equalized(lab.store_in(Storage::buffer), options) |
                   FromSpace({.space = Space::lab, .to = options.order});
          }};
}

}  // namespace
}  // namespace contrast

Equalize::Equalize(const Options& options)
    : Filter("equalize", 1, [options](const std::vector<Node>& inputs) {
        return contrast::equalized(inputs[0], options.keep_alpha);
      }) {}
Clahe::Clahe(const Options& options) : Filter(contrast::clahe_filter(options)) {}

}  // namespace texflow
