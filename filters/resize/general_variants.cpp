// The resizing kernels that serve every size, and so batches of any sizes and boxes.
#include <algorithm>

#include "filters/common/strips.hpp"
#include "filters/resize/embedded.hpp"
#include "filters/resize/variants.hpp"
#include "runtime/core/limits.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::resize {
namespace {

bool is_like_opencv(const AxesSource& source) { return source.options->like == Resize::Like::opencv; }

/// `cut` gives what the variant's own text needs.
kernel::Code code_for_any_size(const Source& text, const AxesSource& source,
                               std::function<void(kernel::Arguments&, const Axes&)> cut) {
  const bool fixed = is_fixed_point(is_like_opencv(source), source.depth);
  const bool widens = !is_like_opencv(source) || source.options->method == Resize::Method::area;
  const int baked = has_two_taps(source) ? 2 : 0;
  kernel::Code code = float_code(
      text, {{"FITTED", 0}, {"TAPS", baked}, {"FIXED", fixed}, {"COMPENSATED", widens}, {"MAY_BE_TALL", fixed}});
  if (fixed || cut) {
    code.arguments = [source, fixed, cut = std::move(cut)](kernel::Arguments& arguments) {
      if (fixed) arguments.set_int("tall", static_cast<int>(is_tall(arguments.input_size(), arguments.output_size())));
      if (cut) cut(arguments, source.of(arguments));
    };
  }
  add_weights(code, source, baked);
  return code;
}

kernel::Variant tile_for_any_size(const AxesSource& source, const kernel::Situation& situation, Size shape) {
  const auto cut = [shape, has_device_box = source.has_device_box](kernel::Arguments& arguments, const Axes& axes) {
    // Most boxes are a small part of the largest that there may be.
    const double step = has_device_box ? axes.y.step / 8 : axes.y.step;
    const int taps = has_device_box ? divide_up(window_bound(&axes.y), 8) : window_bound(&axes.y);
    // The rows' source should fill whole loads of lines.
    const int most = whole_within(4 * shape.height / step, 1, max_tile_rows);
    const int loads = whole_within(((most - 1) * step + taps) / shape.height, 0, limits::side);
    const int filling = whole_within((loads * shape.height - taps) / step + 1, 0, most);
    const int rows = 3 * filling >= 2 * most ? filling : most;
    const int groups = divide_up(axes.y.target, rows);
    arguments.set_int("rows", divide_up(axes.y.target, groups));
    arguments.set_groups({divide_up(axes.x.target, shape.width), groups});
  };
  return tile_variant(code_for_any_size(embedded::resize_tile, source, cut), situation, shape);
}

kernel::Variant strips_for_any_size(const AxesSource& source, const kernel::Situation& situation) {
  const auto cut = [](kernel::Arguments& arguments, const Axes& axes) {
    const int columns =
        whole_within((StripLimits::source - window_bound(&axes.x) - 2) / axes.x.step, 1, StripLimits::width);
    arguments.set_int("columns", columns);
    arguments.set_groups({divide_up(axes.x.target, columns), divide_up(axes.y.target, StripLimits::height)});
  };
  return strips_variant(code_for_any_size(embedded::resize_strips, source, cut), situation,
                        has_two_taps(source) ? 2 : 0, 1);
}

}  // namespace

// Floats keep their own number of taps, since a NaN would spread through one of weight 0.
bool has_two_taps(const AxesSource& source) {
  return is_like_opencv(source) && source.options->method == Resize::Method::linear && !is_float(source.depth);
}

kernel::Code general_pixel_code(const AxesSource& source) {
  return code_for_any_size(embedded::resize_pixel, source, {});
}

std::vector<kernel::Variant> general_variants(const AxesSource& source, const kernel::Situation& situation) {
  std::vector<kernel::Variant> all;
  if (situation.device.is_cpu()) all.push_back(strips_for_any_size(source, situation));
  if (is_like_opencv(source) && source.options->method == Resize::Method::linear) return all;
  all.push_back(tile_for_any_size(source, situation, {32, 64}));
  if (!situation.device.is_cpu()) all.push_back(tile_for_any_size(source, situation, {32, 32}));
  return all;
}

}  // namespace texflow::resize
