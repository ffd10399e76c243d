#include <texflow/color.hpp>

#include "filters/common/pixel_stage.hpp"
#include "filters/families/color/embedded.hpp"
#include "filters/families/color/lab.hpp"
#include "filters/families/pointwise/orders.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace color {
namespace {

/// Either way between colours and a space.
struct Conversion {
  const char* name;
  bool inverse;
  Space space;
  std::optional<Color::Order> order;
  bool full_hue;
  bool linear;
  bool drop_alpha = false;
};

kernel::Code hue_code(const Conversion& conversion, Depth depth) {
  const double full_byte = conversion.inverse ? 255 : 256;
  const double turn = is_float(depth)       ? 360
                      : depth != Depth::u8  ? full_scale(depth)
                      : conversion.full_hue ? full_byte
                                            : 180;
  return {.source = embedded::space_hue,
          .defines = {{"LIGHTNESS", conversion.space == Space::hls}},
          .arguments = [turn](kernel::Arguments& arguments) { arguments.set_float("sixth", turn / 6); }};
}

kernel::Code luma_code(const Conversion& conversion, Depth depth) {
  const bool yuv = conversion.space == Space::yuv;
  std::vector weights =
      yuv ? std::vector{0.299, 0.587, 0.114, 0.877, 0.492} : std::vector{0.299, 0.587, 0.114, 0.713, 0.564};
  if (conversion.inverse)
    weights = yuv ? std::vector{1.140, -0.581, -0.395, 2.032} : std::vector{1.403, -0.714, -0.344, 1.773};
  for (double& weight : weights) weight = is_float(depth) ? weight : std::nearbyint(weight * 16384) / 16384;
  return {.source = embedded::space_luma,
          .defines = {{"BLUE_SECOND", yuv}},
          .arguments = [weights](kernel::Arguments& arguments) { arguments.set_array("weights", weights); }};
}

Node add_conversion(const Conversion& conversion, const Node& input) {
  const Format format = input.format();
  const Depth depth = depth_of(format);
  const Color::Order order = conversion.order.value_or(pointwise::usual_order(format));
  require(channels_of(format) >= 3, "{}: it needs three or four channels, not {}", conversion.name, to_string(format));
  require(conversion.inverse || pointwise::channels_in(order) == channels_of(format),
          "{}: from names {} channels, but the image is {}", conversion.name, pointwise::channels_in(order),
          to_string(format));
  kernel::Code code = conversion.space <= Space::hls   ? hue_code(conversion, depth)
                      : conversion.space == Space::lab ? lab_code(depth, conversion.inverse, conversion.linear)
                                                       : luma_code(conversion, depth);
  code.uses = {embedded::colour_math};
  code.defines.insert(code.defines.end(),
                      {{"INVERSE", conversion.inverse}, {"BLUE_FIRST", pointwise::starts_with_blue(order)}});
  const int channels = conversion.drop_alpha ? 3 : pointwise::channels_in(order);
  return common::add_pixel_stage(conversion.name, {input}, make_format(depth, channels), std::move(code));
}

Filter conversion_filter(const Conversion& conversion) {
  require(conversion.space <= Space::yuv, "{}: space must be hsv, hls, lab, ycrcb or yuv", conversion.name);
  require(pointwise::has_colours(conversion.order.value_or(Color::Order::rgb)), "{}: {} must be rgb, rgba, bgr or bgra",
          conversion.name, conversion.inverse ? "to" : "from");
  return {conversion.name, 1,
          [conversion](const std::vector<Node>& inputs) { return add_conversion(conversion, inputs.front()); }};
}

}  // namespace
}  // namespace color

ToSpace::ToSpace(const Options& options)
    : Filter(color::conversion_filter(
          {"to_space", false, options.space, options.from, options.full_hue, options.linear, options.drop_alpha})) {}

FromSpace::FromSpace(const Options& options)
    : Filter(
          color::conversion_filter({"from_space", true, options.space, options.to, options.full_hue, options.linear})) {
}

}  // namespace texflow
