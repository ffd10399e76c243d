// The resizing kernels that work in floats, fitted to known sizes.
#include <algorithm>
#include <bit>
#include <cmath>

#include "filters/common/strips.hpp"
#include "filters/families/resize/embedded.hpp"
#include "filters/families/resize/variants.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::resize {
namespace {

struct Taps {
  Size counts;
  int baked = 0;  ///< 2, 4 or 8 on both axes, or 0 where the counts are arguments.
};

Taps taps_of(const Axes& axes) {
  const Size own{axes.x.taps, axes.y.taps};
  const int most = std::max(own.width, own.height);
  const int baked = static_cast<int>(std::bit_ceil(static_cast<unsigned>(most)));
  // A copy gets no taps of weight 0, through which a NaN would spread.
  if (most == 1 || baked > std::min({8, axes.x.source, axes.y.source})) return {own};
  return {{baked, baked}, baked};
}

/// `extra` names more whole-number arguments.
kernel::Code table_code(const Source& source, const Axes& axes, Depth depth, Taps taps, kernel::Defines extra = {}) {
  constexpr int many_taps = 256;  // As in resize_sums.cl.
  kernel::Code code = float_code(source, {{"FITTED", 1},
                                          {"TAPS", taps.baked},
                                          {"FIXED", is_fixed_point(axes.x.opencv != 0, depth)},
                                          {"COMPENSATED", taps.counts.width + taps.counts.height > many_taps},
                                          {"MAY_BE_TALL", needs_columns_first(axes, depth)}});
  extra.insert(extra.end(), {{"taps_x", taps.counts.width}, {"taps_y", taps.counts.height}, {"tall", 1}});
  code.arguments = [axes, taps, depth, extra = std::move(extra)](kernel::Arguments& arguments) {
    for (const auto& [name, value] : extra) arguments.set_int(name, value);
    set_weights(arguments, axes, taps.counts, depth);
  };
  return code;
}

/// The most outputs, up to `limit`, of which any group reads at most `room` source pixels. 0 if one alone reads more.
int outputs_within(const Axis& axis, int taps, int room, int limit) {
  int outputs = static_cast<int>(std::clamp((room - taps) / axis.step + 1, 0.0, 1.0 * limit));
  while (outputs > 0 && axis.longest_reach(outputs, taps) > room) --outputs;
  return outputs;
}

kernel::Variant resize_tile(const Axes& axes, const kernel::Situation& situation, Taps taps, Size shape) {
  // With many taps, small groups give a small result enough of them to fill the device.
  const int rows = taps.baked > 0 ? outputs_within(axes.y, taps.baked, shape.height, 4 * shape.height)
                                  : whole_within(4 * shape.height / axes.y.step, 1, max_tile_rows);
  return tile_variant(table_code(embedded::resize_tile, axes, sums_depth(situation), taps, {{"rows", rows}}), situation,
                      shape, rows);
}

std::optional<kernel::Variant> resize_strips(const Axes& axes, const kernel::Situation& situation, Taps taps) {
  const int columns = outputs_within(axes.x, taps.counts.width, StripLimits::source, StripLimits::width(taps.baked));
  const bool needs_ring = !needs_columns_first(axes, sums_depth(situation));
  if (columns == 0 || (needs_ring && taps.counts.height > StripLimits::ring)) return {};
  return strips_variant(table_code(embedded::resize_strips, axes, sums_depth(situation), taps, {{"columns", columns}}),
                        situation, taps.baked, columns);
}

std::optional<kernel::Variant> resize_byte_strips(const Axes& axes, const kernel::Situation& situation, Taps taps) {
  const bool is_linear = axes.x.opencv != 0 && axes.x.method == LINEAR_METHOD && taps.baked == 2;
  if (!is_linear || sums_depth(situation) != Depth::u8 || situation.reproducible) return {};
  const int columns =
      outputs_within(axes.x, 2, StripLimits::source, StripLimits::byte_width(situation.output.channels()));
  return byte_strips_variant(table_code(embedded::resize_byte_strips, axes, Depth::u8, taps, {{"columns", columns}}),
                             situation, columns);
}

bool can_sample(const Axis& axis) {
  constexpr int precise_side = 8192;  // Beyond it a float coordinate is coarser than the texture unit's fraction.
  return axis.method == LINEAR_METHOD && axis.opencv != 0 && axis.low == 0 && axis.high == axis.source &&
         std::max(axis.source, axis.target) <= precise_side;
}

kernel::Variant resize_by_samples(const Axes& axes, const kernel::Situation& situation) {
  constexpr Size threads{16, 8};
  return {.name = "sample",
          .code = {.source = embedded::resize_sample,
                   .defines = {{"ACROSS", threads.width}},
                   .ports = {{.samples = true}},
                   .arguments =
                       [axes](kernel::Arguments& arguments) {
                         arguments.set_float("step_x", axes.x.step);
                         arguments.set_float("step_y", axes.y.step);
                       }},
          .threads = threads.width * threads.height,
          .block = situation.output.block({4 * threads.width, threads.height}),
          .span = 4 * situation.output.channels(),
          .pattern = kernel::Pattern::sample};
}

}  // namespace

kernel::Code float_code(const Source& text, kernel::Defines defines) {
  kernel::Code code{.source = text, .uses = {embedded::resize_sums}, .defines = std::move(defines)};
  if (text.path != embedded::resize_pixel.path) code.parts = {embedded::resize_pixel};
  return code;
}

kernel::Variant tile_variant(kernel::Code code, const kernel::Situation& situation, Size shape, int rows) {
  const kernel::Operand& output = situation.output;
  code.defines.insert(code.defines.end(),
                      {{"WIDTH", shape.width}, {"LINES", shape.height}, {"MAX_ROWS", max_tile_rows}});
  return {.name = "tile_" + to_string(shape),
          .code = std::move(code),
          .block = output.block({shape.width, rows}),
          .shared_words = shape.width * shape.height * output.channels(),
          .span = output.plain ? 4 : 4 * output.channels(),
          .pattern = kernel::Pattern::gather};
}

kernel::Variant strips_variant(kernel::Code code, const kernel::Situation& situation, int baked, int columns) {
  code.defines.insert(code.defines.end(), {{"MAX_WIDTH", StripLimits::width(baked)},
                                           {"MAX_SOURCE", StripLimits::source},
                                           {"RING", baked > 0 ? baked : StripLimits::ring},
                                           {"HEIGHT", StripLimits::height(baked)}});
  return common::strip_variant(std::move(code), situation, {columns, StripLimits::height(baked)});
}

kernel::Variant byte_strips_variant(kernel::Code code, const kernel::Situation& situation, int columns) {
  code.defines.insert(code.defines.end(), {{"MAX_WIDTH", StripLimits::byte_width(situation.output.channels())},
                                           {"MAX_SOURCE", StripLimits::source},
                                           {"HEIGHT", StripLimits::byte_height}});
  kernel::Variant variant = common::strip_variant(std::move(code), situation, {columns, StripLimits::byte_height});
  variant.name = "byte_strips";
  return variant;
}

bool needs_columns_first(const Axes& axes, Depth depth) {
  return is_fixed_point(axes.x.opencv != 0, depth) && !copies_axis(&axes.x) &&
         is_tall({axes.x.source, axes.y.source}, axes.target());
}

kernel::Code pixel_code(const Axes& axes, Depth depth) {
  return table_code(embedded::resize_pixel, axes, depth, taps_of(axes));
}

std::vector<kernel::Variant> float_variants(const Axes& axes, const kernel::Situation& situation) {
  const Taps taps = taps_of(axes);
  std::vector<kernel::Variant> variants;
  if (situation.device.is_cpu()) {
    if (auto strips = resize_byte_strips(axes, situation, taps)) variants.push_back(std::move(*strips));
    if (auto strips = resize_strips(axes, situation, taps)) variants.push_back(std::move(*strips));
  }
  if (needs_columns_first(axes, sums_depth(situation))) return variants;
  // A tile sums its whole width and height, however little of them the image fills.
  const bool is_thin =
      std::max(taps.counts.width, taps.counts.height) > long_window && (axes.y.source <= 8 || axes.x.target <= 8);
  // Where the taps skip source rows, a tile would resize those for nothing.
  if (axes.y.step <= taps.counts.height && !is_thin) {
    variants.push_back(resize_tile(axes, situation, taps, {64, 32}));
    if (!situation.device.is_cpu()) {
      // A narrow, tall tile resizes fewer lines twice where many taps reach down a column.
      const auto place = taps.baked == 0 || axes.y.step >= 2 ? variants.end() - 1 : variants.end();
      variants.insert(place, resize_tile(axes, situation, taps, {32, 64}));
    }
  }
  return variants;
}

std::optional<kernel::Variant> sampling_variant(const Axes& axes, const kernel::Situation& situation) {
  const bool precise_enough = situation.output.depth() == Depth::u8 && !situation.reproducible;
  if (!precise_enough || situation.device.is_cpu() || !can_sample(axes.x) || !can_sample(axes.y)) return {};
  return resize_by_samples(axes, situation);
}

}  // namespace texflow::resize
