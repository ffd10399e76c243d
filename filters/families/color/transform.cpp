#include <texflow/color.hpp>

#include "filters/common/options.hpp"
#include "filters/common/pixel_stage.hpp"
#include "filters/families/color/embedded.hpp"
#include "runtime/core/errors.hpp"

namespace texflow {
namespace {

Node add_transform(const Transform::Options& options, const Node& input) {
  const Format format = input.format();
  const auto count = static_cast<int>(options.matrix.initial().size());
  const int colours = channels_of(format) - 1;
  const bool keeps_alpha = common::has_alpha(format) && count == colours * colours;
  const int columns = keeps_alpha ? colours : channels_of(format);
  const int rows = count / columns;
  require(count % columns == 0 && rows <= 4, "transform: matrix needs one to four rows of {} for {}, not {} numbers",
          columns, to_string(format), count);
  const auto offsets = std::ssize(options.offset.initial());
  require(offsets <= 1 || offsets == rows, "transform: offset has {} numbers, but matrix has {} rows", offsets, rows);
  const auto write = [matrix = options.matrix,
                      offset = offsets > 0 ? options.offset : Numbers(0.0)](kernel::Arguments& arguments) {
    arguments.pass("matrix", matrix);
    arguments.pass("offset", offset);
  };
  return common::add_pixel_stage(
      "transform", {input}, keeps_alpha ? format : make_format(depth_of(format), rows),
      {.source = embedded::transform,
       .defines = {{"ROWS", rows}, {"COLUMNS", columns}, {"OFFSETS", offsets > 1 ? rows : 1}},
       .arguments = write});
}

Filter transform_filter(const Transform::Options& options) {
  const std::size_t count = options.matrix.initial().size();
  require(count >= 1 && count <= 16, "transform: matrix takes 1 to 16 numbers, not {}", count);
  common::check_finite("transform", "matrix", options.matrix.initial());
  common::check_finite("transform", "offset", options.offset.initial());
  return {"transform", 1,
          [options](const std::vector<Node>& inputs) { return add_transform(options, inputs.front()); }};
}

}  // namespace

Transform::Transform(const Options& options) : Filter(transform_filter(options)) {}

}  // namespace texflow
