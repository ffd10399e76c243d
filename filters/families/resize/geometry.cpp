#include "filters/families/resize/geometry.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/core/checks.hpp"

namespace texflow::resize {
namespace {

int resized_side(double pixels) {
  if (pixels > limits::side) {
    fail(ErrorKind::limit, "resize: a side of {:.12g} is beyond the limit of {} pixels", pixels, limits::side);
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

Axis whole_axis(const Resize::Options& options, int source, int target) {
  return {{.step = static_cast<double>(source) / target,
           .source = source,
           .target = target,
           .high = source,
           .method = static_cast<int>(options.method),
           .opencv = static_cast<int>(options.like == Resize::Like::opencv)}};
}

/// `part` is the length of the centred part that is resized, and `factor` the scale if one was given.
void place_part(Axis& axis, double part, double factor) {
  const double start = (axis.source - part) / 2;
  if (axis.opencv == 0) {
    if (part != axis.source) place_box(&axis, static_cast<float>(start), static_cast<float>(start + part));
    return;
  }
  const int length = whole_within(part + 0.5, 1, axis.source);
  axis.low = (axis.source - length) / 2;
  axis.start = axis.low;
  axis.high = axis.low + length;
  const bool factor_holds = factor > 0 && std::nearbyint(axis.source * factor) == axis.target;
  axis.step = 1 / (factor_holds ? factor : static_cast<double>(axis.target) / length);
}

}  // namespace

void check_box(std::span<const double> box, Size source) {
  for (std::size_t side = 0; side < 2; ++side) {
    const auto from = static_cast<float>(std::clamp(box[side], -1e9, 1e9));
    const auto to = static_cast<float>(std::clamp(box[side + 2], -1e9, 1e9));
    require(to > from, "resize: the box from {} to {} is empty", box[side], box[side + 2]);
    constexpr float farthest = 1e7;  // As in box_rule.cl.
    require(std::abs(from) <= farthest && to - from <= static_cast<float>(longest_box_side(source)),
            "resize: the box from {} to {} is too far away, or more than twice the image's longer side", box[side],
            box[side + 2]);
  }
}

void check_options(const Resize::Options& options) {
  int given = (options.short_side != 0 ? 1 : 0) + (options.scale != 0 ? 1 : 0);
  for (const auto& [key, size] : {std::pair{"size", options.size}, {"fit", options.fit}, {"cover", options.cover}}) {
    if (size == Size{}) continue;
    check_size(size, fmt::format("resize: {}", key));
    ++given;
  }
  const std::size_t sides = options.target.initial().size();
  const std::size_t edges = options.box.initial().size();
  require(sides == 0 || sides == 2, "resize: target takes a width and a height, not {} numbers", sides);
  require(edges == 0 || edges == 4, "resize: box takes a left, top, right and bottom edge, not {} numbers", edges);
  require(edges == 0 || sides > 0 || options.size != Size{}, "resize: box goes only with size or target");
  given += sides > 0 ? 1 : 0;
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

Size target_size(const Resize::Options& options, Size source, const kernel::OptionReader& reader) {
  if (const std::vector<double>& sides = reader.values(options.target); !sides.empty()) {
    require(std::min(sides[0], sides[1]) >= 1 && sides[0] == std::floor(sides[0]) && sides[1] == std::floor(sides[1]),
            "resize: target must be whole numbers from 1, not {} and {}", sides[0], sides[1]);
    return {resized_side(sides[0]), resized_side(sides[1])};
  }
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

Axes axes_for(const Resize::Options& options, Size source, Size target, std::span<const double> box) {
  Axes axes{whole_axis(options, source.width, target.width), whole_axis(options, source.height, target.height)};
  if (box.empty()) {
    double width = source.width;
    double height = source.height;
    if (options.cover != Size{}) {
      const double shape = static_cast<double>(target.width) / target.height;
      if (is_wider(source, target)) width = height * shape;
      if (is_wider(target, source)) height = width / shape;
    }
    const bool copies = target == source;
    place_part(axes.x, width, copies ? 0 : options.scale);
    place_part(axes.y, height, copies ? 0 : vertical_scale(options));
  } else {
    check_box(box, source);
    place_box(&axes.x, static_cast<float>(box[0]), static_cast<float>(box[2]));
    place_box(&axes.y, static_cast<float>(box[1]), static_cast<float>(box[3]));
  }
  axes.x.area_grows = axes.y.area_grows = static_cast<int>(axes.x.step < 1 || axes.y.step < 1);
  return axes;
}

}  // namespace texflow::resize
