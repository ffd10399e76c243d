// First each pixel's distance to a 0 in its own column, and then the best column for it.
#include <texflow/structure.hpp>

#include "filters/common/collective.hpp"
#include "filters/families/structure/embedded.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace structure {
namespace {

/// The size of the first input, with one pixel for each block of it.
common::SizeRule in_blocks(Size block) {
  return [block](std::span<const kernel::Operand> inputs) {
    return Size{divide_up(inputs[0].size.width, block.width), divide_up(inputs[0].size.height, block.height)};
  };
}

Node distances(const Node& image, Distance::Metric metric) {
  constexpr int threads = common::group_threads;
  constexpr int stretch = 16;
  require(channels_of(image.format()) == 1, "distance: it takes one channel, not {}", to_string(image.format()));
  const kernel::Defines defines{{"METRIC", static_cast<int>(metric)}, {"STRETCH", stretch}};
  const Node zeros = common::add_collective(
      {image}, Format::s32x1, in_blocks({1, 32}),
      {{.name = "distance_zeros", .code = {.source = embedded::distance_zeros}, .block = {threads, 1}}});
  const Node columns = common::add_collective(
      {zeros, image}, Format::f32x1, common::like_input(1),
      {{.name = "distance_columns", .code = {.source = embedded::distance_columns}, .block = {threads, 32}}});
  const Node least = common::add_collective(
      {columns}, Format::f32x1, in_blocks({stretch, 1}),
      {{.name = "distance_least",
        .code = {.source = embedded::distance_least, .defines = defines, .ports = {{.span = stretch}}},
        .block = {32, 8}}});
  return common::add_collective(
      {columns, least}, Format::f32x1, common::like_input(0),
      {{.name = "distance",
        .code = {.source = embedded::distance_rows, .defines = defines, .ports = {{"src"}, {"least"}}},
        .block = {threads, 1}}});
}

Filter distance_filter(Distance::Metric metric) {
  require(metric <= Distance::Metric::chamfer_5, "distance: {} is no metric", static_cast<int>(metric));
  return {"distance", 1, [metric](const std::vector<Node>& inputs) { return distances(inputs[0], metric); }};
}

}  // namespace
}  // namespace structure

Distance::Distance(const Options& options) : Filter(structure::distance_filter(options.metric)) {}

}  // namespace texflow
