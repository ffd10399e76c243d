#include <algorithm>
#include <texflow/pointwise.hpp>
#include <texflow/structure.hpp>

#include "filters/common/options.hpp"
#include "filters/families/structure/embedded.hpp"
#include "filters/families/structure/forest.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace structure {
namespace {

/// In the kernel's units, as OpenCV rounds it.
int gradient_limit(double level, const Canny::Options& options) {
  if (options.size == 7 && !options.gradients) level /= 16;
  level = std::clamp(level, -1.0, options.l2 ? 32767.0 : 65536.0);
  return static_cast<int>(std::floor(options.l2 && level > 0 ? level * level : level));
}

void set_limits(kernel::Arguments& arguments, const Canny::Options& options, double unit) {
  const int low = gradient_limit(options.low ? arguments.value(*options.low) / unit : 50, options);
  const int high = gradient_limit(options.high ? arguments.value(*options.high) / unit : 150, options);
  arguments.set_int("low", std::min(low, high));
  arguments.set_int("high", std::max(low, high));
}

/// The bits of the pixels on a ridge above `low`, and as seeds those above `high`.
Node ridge_bits(const Node& image, const Canny::Options& options) {
  const Depth depth = depth_of(image.format());
  const Node bytes = depth == Depth::u8 ? image : image | Convert({.to = Depth::u8, .rescale = true});
  const double unit = full_scale(depth) / 255;
  constexpr int columns = 240;
  const int channels = channels_of(bytes.format());
  const int rows = channels == 1 ? 16 : 8;
  const int reach = options.size / 2 + 1;
  const int halo = kernel::Operand{.format = bytes.format()}.pixel_span() / channels;
  const int samples = (columns + 2 * halo) * channels;
  const kernel::Tile tile{samples, rows + 2 * reach, round_up(samples / 4, 4)};
  const auto set_arguments = [=](kernel::Arguments& arguments) {
    set_limits(arguments, options, unit);
    const Size words = arguments.output_size();
    arguments.set_groups({divide_up(words.width * 32, columns), divide_up(words.height, rows)});
  };
  const kernel::Code code{.source = embedded::canny_ridges,
                          .defines = {{"TAPS", options.size},
                                      {"L2", options.l2},
                                      {"COLUMNS", columns},
                                      {"ROWS", rows},
                                      {"HALO", halo},
                                      {"TILE_WORDS", tile.words()}},
                          .ports = {{.span = halo * channels, .tile = tile, .reach = reach}},
                          .arguments = set_arguments};
  const int shared_words = tile.words() + (rows + 2) * common::group_threads + rows * 16;
  return common::add_collective({bytes}, Format::s32x2, bits_size,
                                {{.name = "canny_ridges", .code = code, .shared_words = shared_words}});
}

/// The same bits, from the two derivatives.
Node given_ridge_bits(const std::vector<Node>& gradients, const Canny::Options& options) {
  const Format format = gradients[0].format();
  require(depth_of(format) == Depth::s16 && gradients[1].format() == format,
          "canny: the gradients must be s16 and of one format, not {} and {}", to_string(format),
          to_string(gradients[1].format()));
  const auto size = [](std::span<const kernel::Operand> inputs) {
    require(inputs[0].size == inputs[1].size, "canny: the gradients must be of one size, not {} and {}",
            to_string(inputs[0].size), to_string(inputs[1].size));
    return bits_size(inputs);
  };
  const kernel::Code code{.source = embedded::canny_given,
                          .defines = {{"L2", options.l2}},
                          .ports = {{"src"}, {"down"}},
                          .arguments = [=](kernel::Arguments& arguments) { set_limits(arguments, options, 1); }};
  return common::add_collective(gradients, Format::s32x2, size,
                                {{.name = "canny_given", .code = code, .block = {16, 8}}});
}

Filter canny_filter(const Canny::Options& options) {
  require(options.size == 3 || options.size == 5 || options.size == 7, "canny: size must be 3, 5 or 7, not {}",
          options.size);
  if (options.low) common::check_number("canny", "low", *options.low);
  if (options.high) common::check_number("canny", "high", *options.high);
  return {"canny", options.gradients ? 2 : 1, [options](const std::vector<Node>& inputs) {
            const Node bits = options.gradients ? given_ridge_bits(inputs, options) : ridge_bits(inputs[0], options);
            kernel::Variant paint = forest_reader("canny", embedded::canny_paint);
            paint.span = 16;
            return common::add_collective({bits, grow_forest(bits, true), inputs[0]}, Format::u8x1,
                                          common::like_input(2), {paint});
          }};
}

}  // namespace
}  // namespace structure

Canny::Canny(const Options& options) : Filter(structure::canny_filter(options)) {}

}  // namespace texflow
