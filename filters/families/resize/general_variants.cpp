// The resizing kernels that serve every size, and so batches of any sizes and boxes.
#include <algorithm>

#include "filters/common/strips.hpp"
#include "filters/families/resize/embedded.hpp"
#include "filters/families/resize/variants.hpp"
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
      if (fixed)
        arguments.set_int("tall", static_cast<int>(is_tall(arguments.strip().input, arguments.strip().result)));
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

/// Into strips that are at most `most`, and whose source fits a line.
auto cut_into_strips(Size most) {
  return [most](kernel::Arguments& arguments, const Axes& axes) {
    const int columns = whole_within((StripLimits::source - window_bound(&axes.x) - 2) / axes.x.step, 1, most.width);
    arguments.set_int("columns", columns);
    arguments.set_groups({divide_up(axes.x.target, columns), divide_up(axes.y.target, most.height)});
  };
}

kernel::Variant strips_for_any_size(const AxesSource& source, const kernel::Situation& situation) {
  const int baked = has_two_taps(source) ? 2 : 0;
  const auto cut = cut_into_strips({StripLimits::width(baked), StripLimits::height(baked)});
  return strips_variant(code_for_any_size(embedded::resize_strips, source, cut), situation, baked, 1);
}

kernel::Variant byte_strips_for_any_size(const AxesSource& source, const kernel::Situation& situation) {
  const auto cut = cut_into_strips({StripLimits::byte_width(situation.output.channels()), StripLimits::byte_height});
  return byte_strips_variant(code_for_any_size(embedded::resize_byte_strips, source, cut), situation, 1);
}

kernel::Variant integer_tile(const AxesSource& source, int bunch) {
  constexpr int width = 32;
  constexpr int lines = 96;
  const auto cut = [](kernel::Arguments& arguments) {
    const Size from = arguments.input_size();
    const Size to = arguments.output_size();
    // Where rows shrink much, small groups give a small result enough of them to fill the device.
    const int most = whole_within(4.0 * lines * to.height / from.height, 4, max_tile_rows);
    const int groups = divide_up(to.height, most);
    arguments.set_int("tall", static_cast<int>(is_tall(arguments.strip().input, arguments.strip().result)));
    arguments.set_int("rows", divide_up(to.height, groups));
    arguments.set_groups({divide_up(to.width, width), groups});
  };
  kernel::Code code{.source = embedded::resize_integers,
                    .defines = {{"LINES", lines}, {"BUNCH", bunch}, {"MAX_ROWS", max_tile_rows}},
                    .ports = {{.bits = true}},
                    .arguments = cut};
  add_weights(code, source, 0, true);
  return {.name = fmt::format("integers_{}", bunch),
          .code = std::move(code),
          .threads = 4 * width,
          .shared_words = lines * width,
          .pattern = kernel::Pattern::gather};
}

kernel::Code two_tap_code(const AxesSource& source, const kernel::Situation& situation) {
  const Resize::Options& options = *source.options;
  const bool boxed = !options.box.initial().empty();
  const bool given = options.cover != Size{} || options.scale > 0;
  kernel::Code code{.source = embedded::resize_two_taps,
                    .uses = {embedded::box_rule},
                    .defines = {{"BOXED", boxed}, {"GIVEN", given}, {"IN_STRIPS", situation.in_strips}}};
  if (boxed) {
    code.arguments = [&options, on_host = !situation.on_device(options.box)](kernel::Arguments& arguments) {
      if (on_host) check_box(arguments.values(options.box), arguments.strip().input);
      arguments.pass("box", options.box);
    };
  } else if (given) {
    code.arguments = [source](kernel::Arguments& arguments) {
      const auto [x, y] = source.of(arguments);
      arguments.set_float("step_x", x.step);
      arguments.set_float("step_y", y.step);
      arguments.set_float("step_rest_x", x.step - static_cast<float>(x.step));
      arguments.set_float("step_rest_y", y.step - static_cast<float>(y.step));
      arguments.set_int("low_x", x.low);
      arguments.set_int("low_y", y.low);
      arguments.set_int("last_x", x.high - 1);
      arguments.set_int("last_y", y.high - 1);
    };
  }
  if (!situation.in_strips) return code;
  code.arguments = [others = std::move(code.arguments)](kernel::Arguments& arguments) {
    if (others) others(arguments);
    const kernel::Strip strip = arguments.strip();
    arguments.set_int("source_height", strip.input.height);
    arguments.set_int("target_height", strip.result.height);
    arguments.set_int("source_above", strip.input_top);
    arguments.set_int("target_above", strip.top);
  };
  return code;
}

kernel::Variant two_tap_columns(const AxesSource& source, const kernel::Situation& situation, int rows, int bunch) {
  constexpr int teams = 4;
  kernel::Code code = two_tap_code(source, situation);
  code.defines.insert(code.defines.end(), {{"ROWS", rows}, {"BUNCH", bunch}});
  return {.name = fmt::format("columns_{}x{}", rows, bunch),
          .code = std::move(code),
          .threads = 32 * teams,
          .block = situation.output.block({32, rows * teams}),
          .pattern = kernel::Pattern::gather};
}

}  // namespace

bool has_two_taps(const AxesSource& source) {
  return is_like_opencv(source) && source.options->method == Resize::Method::linear;
}

bool needs_no_tables(const AxesSource& source) { return has_two_taps(source) && source.depth == Depth::u8; }

kernel::Code general_pixel_code(const AxesSource& source, const kernel::Situation& situation) {
  return needs_no_tables(source) ? two_tap_code(source, situation)
                                 : code_for_any_size(embedded::resize_pixel, source, {});
}

std::vector<kernel::Variant> general_variants(const AxesSource& source, const kernel::Situation& situation) {
  const bool is_cpu = situation.device.is_cpu();
  std::vector<kernel::Variant> all;
  if (needs_no_tables(source)) {
    if (is_cpu && !situation.reproducible) all.push_back(byte_strips_for_any_size(source, situation));
    all.push_back(two_tap_columns(source, situation, 8, 4));
    if (!is_cpu) all.insert(all.end(), {two_tap_columns(source, situation, 4, 2)});
    return all;
  }
  if (is_cpu) all.push_back(strips_for_any_size(source, situation));
  if (is_like_opencv(source) && source.options->method == Resize::Method::linear) return all;
  if (is_fixed_point(is_like_opencv(source), source.depth) && source.has_setup) {
    all.push_back(integer_tile(source, 2));
    if (!is_cpu) all.insert(all.end(), {integer_tile(source, 1), integer_tile(source, 4)});
    return all;
  }
  all.push_back(tile_for_any_size(source, situation, {32, 64}));
  return all;
}

}  // namespace texflow::resize
