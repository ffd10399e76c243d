#include <texflow/overlay.hpp>

#include "filters/common/options.hpp"
#include "filters/common/pixel_stage.hpp"
#include "filters/common/still_image.hpp"
#include "filters/families/overlay/embedded.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/limits.hpp"

namespace texflow {
namespace {

void check_overlay(const Overlay::Options& options) {
  require(options.image.empty() != options.file.empty(), "overlay: give a file, or in C++ an image, but not both");
  require(options.place <= Overlay::Place::bottom_right, "overlay: {} is no place", static_cast<int>(options.place));
  const Point at = options.at.value_or(Point{});
  for (const int offset : {options.margin, at.x, at.y}) {
    require(offset >= -limits::side && offset <= limits::side, "overlay: margin and at must be within {} of 0, not {}",
            limits::side, offset);
  }
  common::checked_divisor("overlay", "scale", options.scale);
  if (options.share != 0) common::checked_divisor("overlay", "share", options.share);
  require(options.share == 0 || options.scale == 1, "overlay: give scale or share, not both");
  common::check_number("overlay", "opacity", options.opacity);
  require(options.opacity.initial() >= 0 && options.opacity.initial() <= 1,
          "overlay: opacity must be from 0 to 1, not {}", options.opacity.initial());
}

Filter overlay_filter(Overlay::Options options) {
  check_overlay(options);
  const auto picture = options.file.empty() ? common::StillImage("overlay", std::exchange(options.image, {}))
                                            : common::StillImage("overlay", options.file);
  kernel::Code code{.source = embedded::overlay};
  code.arguments = [options, width = picture.size().width](kernel::Arguments& arguments) {
    const int place = options.at ? 0 : static_cast<int>(options.place);
    arguments.set_int("side_x", place % 3);
    arguments.set_int("side_y", place / 3);
    arguments.set_int("left", options.at ? options.at->x : options.margin * (1 - place % 3));
    arguments.set_int("top", options.at ? options.at->y : options.margin * (1 - place / 3));
    arguments.set_int("rows_above", arguments.strip().top);
    arguments.set_int("whole_height", arguments.strip().result.height);
    arguments.set_float("scale", options.share == 0 ? options.scale : 0);
    arguments.set_float("per_width", options.share / width);
    arguments.pass("opacity", options.opacity);
  };
  picture.lend_to(code);
  return {"overlay", 1,
          [code](const std::vector<Node>& inputs) { return common::add_placed_stage("overlay", inputs, code); }};
}

}  // namespace

Overlay::Overlay(const Options& options) : Filter(overlay_filter(options)) {}

}  // namespace texflow
