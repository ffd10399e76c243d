#include "filters/resize/geometry.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/core/checks.hpp"

namespace texflow::resize {
namespace {

int resized_side(double pixels) {
  if (pixels > limits::side) {
    fail(ErrorKind::limit, "resize: a side of {:.0f} is beyond the limit of {} pixels", pixels, limits::side);
  }
  return static_cast<int>(std::max(pixels, 1.0));
}

/// `side * times / over`, rounded half up.
int proportional_side(std::int64_t side, std::int64_t times, std::int64_t over) {
  const std::int64_t rounded = (2 * side * times + over) / (2 * over);
  return resized_side(static_cast<double>(rounded));
}

bool is_wider(Size shape, Size than) {
  return std::int64_t{shape.width} * than.height > std::int64_t{than.width} * shape.height;
}

/// The largest size of this shape within the box.
Size fitted(Size shape, Size box) {
  if (is_wider(shape, box)) return {box.width, proportional_side(shape.height, box.width, shape.width)};
  return {proportional_side(shape.width, box.height, shape.height), box.height};
}

double vertical_scale(const Resize::Options& options) { return options.scale_y > 0 ? options.scale_y : options.scale; }

Size target_size(const Resize::Options& options, Size source) {
  if (options.size != Size{}) return options.size;
  if (options.cover != Size{}) return options.cover;
  if (options.width > 0 || options.height > 0) {
    return {options.width > 0 ? options.width : proportional_side(source.width, options.height, source.height),
            options.height > 0 ? options.height : proportional_side(source.height, options.width, source.width)};
  }
  if (options.fit != Size{}) {
    const bool fits = source.width <= options.fit.width && source.height <= options.fit.height;
    return fits && !options.enlarge ? source : fitted(source, options.fit);
  }
  if (options.short_side > 0) {
    const auto side = [&](std::int64_t length) {
      const std::int64_t truncated = length * options.short_side / std::min(source.width, source.height);
      return resized_side(static_cast<double>(truncated));
    };
    return {side(source.width), side(source.height)};
  }
  return {resized_side(std::nearbyint(source.width * options.scale)),
          resized_side(std::nearbyint(source.height * vertical_scale(options)))};
}

/// `part` is the length of the centred part that is resized, and `factor` the scale if one was given.
Axis make_axis(const Resize::Options& options, int source, int target, double part, double factor) {
  Axis axis{.method = options.method, .like = options.like, .source = source, .target = target};
  if (options.like == Resize::Like::pillow) {
    // Pillow keeps the box in floats.
    const auto from = static_cast<float>((source - part) / 2);
    const auto to = static_cast<float>((source - part) / 2 + part);
    axis.start = from;
    axis.step = (part == source ? source : static_cast<double>(to - from)) / target;
    return axis;
  }
  axis.length = static_cast<int>(std::clamp<double>(std::floor(part + 0.5), 1, source));
  axis.start = std::floor((source - axis.length) / 2.0);
  const bool factor_holds = factor > 0 && std::nearbyint(source * factor) == target;
  axis.step = 1 / (factor_holds ? factor : static_cast<double>(target) / axis.length);
  return axis;
}

}  // namespace

void check_options(const Resize::Options& options) {
  int given = (options.short_side != 0 ? 1 : 0) + (options.scale != 0 ? 1 : 0);
  for (const auto& [key, size] : {std::pair{"size", options.size}, {"fit", options.fit}, {"cover", options.cover}}) {
    if (size == Size{}) continue;
    check_size(size, fmt::format("resize: {}", key));
    ++given;
  }
  if (options.width != 0 || options.height != 0) ++given;
  require(given == 1, "resize: give exactly one of size, fit, cover, short_side and scale, or width, height or both");
  for (const auto& [key, side] : {std::pair{"width", options.width}, {"height", options.height}}) {
    require(side >= 0, "resize: {} must be positive, not {}", key, side);
    resized_side(side);
  }
  require(options.short_side >= 0, "resize: short_side must be positive, not {}", options.short_side);
  for (const auto& [key, scale] : {std::pair{"scale", options.scale}, {"scale_y", options.scale_y}}) {
    require(std::isfinite(scale) && scale >= 0, "resize: {} must be a positive number, not {}", key, scale);
  }
  require(options.scale_y == 0 || options.scale != 0, "resize: scale_y goes only with scale");
  require(options.method <= Resize::Method::area, "resize: method must be nearest, linear, cubic, lanczos or area");
  require(options.like <= Resize::Like::opencv, "resize: like must be pillow or opencv");
}

Axes axes_for(const Resize::Options& options, Size source) {
  const Size target = target_size(options, source);
  double width = source.width;
  double height = source.height;
  if (options.cover != Size{}) {
    const double shape = static_cast<double>(target.width) / target.height;
    if (is_wider(source, target)) width = height * shape;
    if (is_wider(target, source)) height = width / shape;
  }
  const bool copies = target == source;
  Axes axes{make_axis(options, source.width, target.width, width, copies ? 0 : options.scale),
            make_axis(options, source.height, target.height, height, copies ? 0 : vertical_scale(options))};
  axes.x.area_grows = axes.y.area_grows = axes.x.step < 1 || axes.y.step < 1;
  return axes;
}

}  // namespace texflow::resize
