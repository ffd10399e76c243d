#include <texflow/structure.hpp>

#include "filters/families/structure/embedded.hpp"
#include "filters/families/structure/forest.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/limits.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace structure {
namespace {

void check_connectivity(int connectivity) {
  require(connectivity == 4 || connectivity == 8, "components: connectivity must be 4 or 8, not {}", connectivity);
}

/// The inputs of the stages that read a forest: the bits, their forest, and the image for its size.
std::vector<Node> connected(const Node& image, int connectivity) {
  require(channels_of(image.format()) == 1, "components: it takes one channel, not {}", to_string(image.format()));
  const Node bits = common::add_collective({image}, Format::s32x1, bits_size,
                                           {{.name = "nonzero_bits",
                                             .code = {.source = embedded::nonzero_bits, .ports = {{.span = 16}}},
                                             .block = {16, 8}}});
  return {bits, grow_forest(bits, connectivity == 8), image};
}

Node labels_of(const std::vector<Node>& trees) {
  kernel::Variant paint = forest_reader("components", embedded::component_labels);
  paint.code.arguments = {};
  paint.block = {256, 16};
  paint.span = 4;
  return common::add_collective(trees, Format::s32x1, common::like_input(2), {paint});
}

Filter components_filter(int connectivity) {
  check_connectivity(connectivity);
  return {"components", 1,
          [=](const std::vector<Node>& inputs) { return labels_of(connected(inputs[0], connectivity)); }};
}

}  // namespace
}  // namespace structure

Components::Components(const Options& options) : Filter(structure::components_filter(options.connectivity)) {}

ComponentStats component_stats(const Node& image, int capacity, const Components::Options& options) {
  constexpr int fields = 9;
  constexpr int cached_labels = 128;
  structure::check_connectivity(options.connectivity);
  require(capacity >= 1 && capacity <= limits::side, "components: the capacity must be 1 to {}, not {}", limits::side,
          capacity);
  const std::vector<Node> trees = structure::connected(image, options.connectivity);

  kernel::Variant add = structure::forest_reader("component_sums", embedded::component_sums);
  add.code.ports.push_back({"image"});
  add.code.uses.push_back(embedded::component_fields);
  add.code.defines = {{"CACHED", cached_labels}};
  add.shared_words = (fields + 1) * cached_labels;
  const Node sums =
      common::add_collective(trees, Format::s32x1, common::always({capacity, fields}), {common::clearing_pass(), add});

  const auto finished = [](const char* name, Source source, const Node& from, Format format, Size size, int labels) {
    const auto by_label = [labels](kernel::Arguments& arguments) {
      arguments.set_groups({divide_up(labels, common::group_threads), 1});
    };
    return common::add_collective(
        {from}, format, common::always(size),
        {{.name = name,
          .code = {.source = source, .uses = {embedded::forest, embedded::component_fields}, .arguments = by_label}}});
  };
  return {structure::labels_of(trees),
          finished("component_count", embedded::component_count, trees[1], Format::f32x1, {1, common::value_rows}, 1),
          finished("component_boxes", embedded::component_boxes, sums, Format::s32x1, {5, capacity}, capacity),
          finished("component_centroids", embedded::component_centroids, sums, Format::f32x2,
                   {capacity, common::value_rows}, capacity)};
}

}  // namespace texflow
