#include "filters/families/statistics/histogram.hpp"

#include <algorithm>
#include <bit>

#include "filters/common/options.hpp"
#include "filters/families/statistics/embedded.hpp"
#include "filters/families/statistics/walk.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace statistics {
namespace {

using Axes = std::vector<Histogram::Axis>;

/// For each axis its ends, and the factor and the offset that give a bin. Each is three floats that add up to it.
std::vector<double> axis_numbers(const Axes& axes) {
  std::vector<double> parts;
  for (const auto& [bins, low, high] : axes) {
    const double factor = bins / (high - low);
    for (double rest : {low, high, factor, -factor * low}) {
      for (int part = 0; part < 3; ++part) rest -= parts.emplace_back(static_cast<float>(rest));
    }
  }
  return parts;
}

Node counted(const char* stage, const std::vector<Node>& inputs, const Axes& axes, int channels, Size tiles) {
  constexpr int most_shared_words = 8192;
  const Format format = inputs.front().format();
  const Depth depth = depth_of(format);
  Size counts{axes.back().bins, axes.size() == 1 ? channels : 1};
  for (const Histogram::Axis& axis : std::span(axes).first(axes.size() - 1)) counts.height *= axis.bins;
  const int bins = counts.width * counts.height;
  // With a copy for each bank, the threads of a warp never meet.
  const int copies = std::min(32, static_cast<int>(std::bit_floor(static_cast<unsigned>(most_shared_words / bins))));
  const bool by_level = (depth == Depth::u8 || depth == Depth::u16) && std::ranges::all_of(axes, [&](const auto& axis) {
                          return axis.low == 0 && axis.high == axis.bins && axis.bins > full_scale(depth);
                        });

  const bool tiled = tiles != Size{1, 1};
  kernel::Code code = walking_code(stage, embedded::count_bins, inputs, tiled ? Border::reflect101 : Border::replicate);
  code.defines.insert(code.defines.end(), {{"AXES", axes.size()},
                                           {"COUNTED", channels},
                                           {"BY_LEVEL", by_level},
                                           {"ACROSS", counts.width},
                                           {"DOWN", counts.height},
                                           {"COPIES", copies}});
  for (std::size_t axis = 0; axis < 4; ++axis) {
    code.defines.emplace_back(fmt::format("BINS_{}", axis), axes[axis % axes.size()].bins);
  }
  const std::uint64_t per_group = std::uint64_t{8} * common::group_threads * walk_pixels(format);
  code.arguments = [=, numbers = axis_numbers(axes)](kernel::Arguments& arguments) {
    const kernel::Strip strip = arguments.strip();
    const Size tile = tile_size(strip.input, tiles);
    const std::uint64_t pixels = pixel_count({tile.width, std::clamp(strip.rows, 1, tile.height)});
    const auto shares = static_cast<int>(std::min<std::uint64_t>(divide_up(pixels, per_group), 1024));
    const int end = strip.top + strip.rows;
    arguments.set_int("rows_above", strip.input_top);
    arguments.set_int("first_row", strip.top);
    arguments.set_int("end_row", end < strip.input.height ? end : tile.height * tiles.height);
    arguments.set_int("tile_width", tile.width);
    arguments.set_int("tile_height", tile.height);
    arguments.set_int("tiles_across", tiles.width);
    arguments.set_int("shares", shares);
    if (!by_level) arguments.set_array("axes", numbers);
    arguments.set_groups({shares, tiles.width * tiles.height});
  };
  const auto size = [=](std::span<const kernel::Operand> operands) {
    common::check_countable(stage, tile_size(walked_size(stage, operands), tiles));
    return Size{counts.width, counts.height * tiles.width * tiles.height};
  };
  return common::add_collective(
      inputs, Format::s32x1, size,
      {common::clearing_pass(), {.name = "histogram", .code = code, .shared_words = bins * copies}},
      // The lowest tiles may reflect the image's last rows.
      [reach = tiled ? tiles.height : 0](const kernel::Situation& /*whole*/) {
        return kernel::Footprint{.reach = reach, .join = kernel::joining_each<std::int32_t>(std::plus())};
      });
}

Axes every_level(std::string_view stage, Format format) {
  const int levels = levels_of(stage, format);
  return {{levels, 0, static_cast<double>(levels)}};
}

Filter histogram_filter(const Histogram::Options& options) {
  static constexpr const char* name = "histogram";
  constexpr int most_bins = 1 << 24;
  double bins = 1;
  for (const Histogram::Axis& axis : options.axes) {
    require(axis.bins > 0, "{}: an axis needs at least one bin, not {}", name, axis.bins);
    require(axis.low < axis.high, "{}: low must lie below high, but they are {} and {}", name, axis.low, axis.high);
    common::check_finite(name, "an axis", axis_numbers({axis}));
    bins *= axis.bins;
  }
  if (bins > most_bins) fail(ErrorKind::limit, "{}: it is beyond the limit of {} bins", name, most_bins);
  return {name, options.masked ? 2 : 1, [axes = options.axes](const std::vector<Node>& inputs) {
            const Format format = inputs.front().format();
            require(axes.size() <= 1 || std::ssize(axes) == channels_of(format),
                    "{}: it has {} axes, but the image is {}", name, axes.size(), to_string(format));
            return counted(name, inputs, axes.empty() ? every_level("histogram without axes", format) : axes,
                           channels_of(format), {1, 1});
          }};
}

}  // namespace

int levels_of(std::string_view stage, Format format) {
  const Depth depth = depth_of(format);
  require(depth == Depth::u8 || depth == Depth::u16, "{}: it takes u8 or u16, not {}; convert first", stage,
          to_string(format));
  return depth == Depth::u8 ? 256 : 65536;
}

Size tile_size(Size image, Size tiles) {
  const int more = image.width % tiles.width == 0 && image.height % tiles.height == 0 ? 0 : 1;
  return {image.width / tiles.width + more, image.height / tiles.height + more};
}

Node level_counts(const char* stage, const Node& image, int channels, Size tiles) {
  return counted(stage, {image}, every_level(stage, image.format()), channels, tiles);
}

}  // namespace statistics

Histogram::Histogram(const Options& options) : Filter(statistics::histogram_filter(options)) {}

}  // namespace texflow
