// Channel orders, and sRGB's curve.
#include <cmath>
#include <texflow/pointwise.hpp>

#include "filters/common/pixel_stage.hpp"
#include "filters/families/pointwise/embedded.hpp"
#include "filters/families/pointwise/light.hpp"
#include "filters/families/pointwise/orders.hpp"
#include "runtime/core/errors.hpp"

namespace texflow {
namespace {

using pointwise::channels_in;
using pointwise::starts_with_blue;

Filter color_filter(const Color::Options& options) {
  require(options.to <= Color::Order::bgra && options.from <= Color::Order::bgra,
          "color: from and to must be grey, grey_alpha, rgb, rgba, bgr or bgra");
  return {"color", 1, [options](const std::vector<Node>& inputs) {
            const Format format = inputs.front().format();
            const auto from = options.from.value_or(pointwise::usual_order(format));
            require(channels_in(from) == channels_of(format), "color: from names {} channels, but the image is {}",
                    channels_in(from), to_string(format));
            if (from == options.to) return inputs.front();
            const int green = channels_in(from) > 2 ? 1 : 0;
            const int red = starts_with_blue(from) ? 2 : 0;
            return common::add_pixel_stage("color", inputs, make_format(depth_of(format), channels_in(options.to)),
                                           {.source = embedded::color,
                                            .defines = {{"RED", red},
                                                        {"GREEN", green},
                                                        {"BLUE", 2 * green - red},
                                                        {"REVERSED", starts_with_blue(options.to)}}});
          }};
}

void write_linear_table(kernel::Arguments& arguments) {
  static const auto table = [] {
    std::vector<float> light(256);
    for (int level = 0; level < 256; ++level) light[level] = static_cast<float>(pointwise::linear_light(level / 255.0));
    return light;
  }();
  arguments.set_table("table", table);
}

Filter srgb_filter(const std::string& name, std::optional<Depth> to, bool encode) {
  return {name, 1, [name, to, encode](const std::vector<Node>& inputs) {
            const Format from = inputs.front().format();
            const bool table = !encode && depth_of(from) == Depth::u8;
            return common::add_pixel_stage(name, inputs, common::with_depth(from, to),
                                           {.source = embedded::srgb,
                                            .defines = {{"ENCODE", encode}, {"TABLE", table}},
                                            .arguments = table ? write_linear_table : nullptr});
          }};
}

}  // namespace

Color::Color(const Options& options) : Filter(color_filter(options)) {}
ToLinear::ToLinear(const Options& options) : Filter(srgb_filter("to_linear", options.to, false)) {}
ToSrgb::ToSrgb(const Options& options) : Filter(srgb_filter("to_srgb", options.to, true)) {}

}  // namespace texflow
