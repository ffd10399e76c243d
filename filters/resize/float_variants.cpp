// The resizing kernels that work in floats, and their tables.
#include <algorithm>
#include <bit>
#include <cmath>

#include "filters/common/strips.hpp"
#include "filters/resize/embedded.hpp"
#include "filters/resize/variants.hpp"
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

/// Weights lie tap by tap, so that neighbouring threads read neighbouring entries.
void set_axis(kernel::Arguments& arguments, const std::string& suffix, const Axis& axis, int taps, bool fixed) {
  const std::size_t stride = axis.target;
  const std::size_t parts = fixed ? 2 : 1;
  std::vector<int> first(stride);
  std::vector<float> table(stride * taps * parts + 3);  // Read up to four at a time.
  std::vector<double> weights;
  for (int index = 0; index < axis.target; ++index) {
    first[index] = axis.first(index, taps);
    axis.weights(index, weights);
    for (std::size_t tap = axis.window(index).first - first[index]; double weight : weights) {
      const std::size_t place = tap++ * parts * stride + index;
      if (fixed) {
        const double whole = std::round(weight * 0x1p22) * 0x1p-22;
        weight = std::round(whole * 0x1p11) * 0x1p-11;
        table[place + stride] = static_cast<float>(whole - weight);
      }
      table[place] = static_cast<float>(weight);
    }
  }
  arguments.set_int("taps_" + suffix, taps);
  arguments.set_table("first_" + suffix, first);
  arguments.set_table("weights_" + suffix, table);
}

/// `extra` names more whole-number arguments.
kernel::Code table_code(const Source& source, const Axes& axes, Depth depth, Taps taps, kernel::Defines extra = {}) {
  const bool fixed = is_fixed_point(axes, depth);
  // Each addition may lose 1/512 of a 16-bit level.
  const bool compensated = !fixed && taps.counts.width + taps.counts.height > 256;
  return {.source = source,
          .uses = {embedded::resize_sums},
          .defines = {{"TAPS", taps.baked}, {"FIXED", fixed}, {"COMPENSATED", compensated}},
          .arguments = [axes, taps, fixed, extra = std::move(extra)](kernel::Arguments& arguments) {
            for (const auto& [name, value] : extra) arguments.set_int(name, value);
            set_axis(arguments, "x", axes.x, taps.counts.width, fixed);
            set_axis(arguments, "y", axes.y, taps.counts.height, fixed);
          }};
}

/// The most outputs, up to `limit`, of which any group reads at most `room` source pixels. 0 if one alone reads more.
int outputs_within(const Axis& axis, int taps, int room, int limit) {
  int outputs = static_cast<int>(std::clamp((room - taps) / axis.step + 1, 0.0, 1.0 * limit));
  while (outputs > 0 && axis.longest_reach(outputs, taps) > room) --outputs;
  return outputs;
}

kernel::Variant resize_tile(const Axes& axes, const kernel::Situation& situation, Taps taps, Size shape) {
  constexpr int max_rows = 32;
  const kernel::Operand& output = situation.output;
  const auto [width, lines] = shape;
  // With many taps, small groups give a small result enough of them to fill the device.
  const int rows = taps.baked > 0 ? outputs_within(axes.y, taps.baked, lines, 4 * lines)
                                  : std::clamp(static_cast<int>(4 * lines / axes.y.step), 1, max_rows);
  kernel::Code code = table_code(embedded::resize_tile, axes, output.depth(), taps, {{"rows", rows}});
  code.defines.insert(code.defines.end(), {{"WIDTH", width}, {"LINES", lines}, {"MAX_ROWS", max_rows}});
  return {.name = "tile_" + to_string(shape),
          .code = std::move(code),
          .groups = {divide_up(output.size.width, width), divide_up(output.size.height, rows)},
          .shared_words = width * lines * output.channels(),
          .span = output.plain ? 4 : 4 * output.channels(),
          .pattern = kernel::Pattern::gather};
}

std::optional<kernel::Variant> resize_strips(const Axes& axes, const kernel::Situation& situation, Taps taps) {
  constexpr int max_width = 256;
  constexpr int max_source = 4096;
  constexpr int max_ring = 256;
  constexpr int height = 128;
  const int columns = outputs_within(axes.x, taps.counts.width, max_source, max_width);
  if (columns == 0 || taps.counts.height > max_ring) return {};
  kernel::Code code = table_code(embedded::resize_strips, axes, situation.output.depth(), taps, {{"columns", columns}});
  code.defines.insert(code.defines.end(), {{"MAX_WIDTH", max_width},
                                           {"MAX_SOURCE", max_source},
                                           {"RING", taps.baked > 0 ? taps.baked : max_ring},
                                           {"HEIGHT", height}});
  return common::strip_variant(std::move(code), situation, {columns, height});
}

bool can_sample(const Axis& axis) {
  constexpr int precise_side = 8192;  // Beyond it a float coordinate is coarser than the texture unit's fraction.
  return axis.method == Resize::Method::linear && axis.like == Resize::Like::opencv && axis.start == 0 &&
         axis.length == axis.source && std::max(axis.source, axis.target) <= precise_side;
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
          .groups = {divide_up(axes.x.target, 4 * threads.width), divide_up(axes.y.target, threads.height)},
          .span = 4 * situation.output.channels(),
          .pattern = kernel::Pattern::sample};
}

}  // namespace

kernel::Code pixel_code(const Axes& axes, Depth depth) {
  return table_code(embedded::resize_pixel, axes, depth, taps_of(axes));
}

std::vector<kernel::Variant> float_variants(const Axes& axes, const kernel::Situation& situation) {
  const Taps taps = taps_of(axes);
  std::vector<kernel::Variant> variants;
  if (situation.device.is_cpu()) {
    if (auto strips = resize_strips(axes, situation, taps)) variants.push_back(std::move(*strips));
  }
  // Where the taps skip source rows, a tile would resize those for nothing.
  if (axes.y.step <= taps.counts.height) {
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
