#include "filters/families/statistics/integral.hpp"

#include <texflow/arithmetic.hpp>
#include <texflow/statistics.hpp>

#include "filters/common/collective.hpp"
#include "filters/families/statistics/embedded.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace statistics {
namespace {

constexpr int band_rows = 8;

/// One sample of `result` for each of the image's: s32x1, f32x1, or s32x2 for a double.
Node integrated(const Node& image, Format result, bool squares) {
  const int channels = channels_of(image.format());
  const bool whole = result == Format::s32x1;
  const Depth depth = depth_of(image.format());
  require(depth != Depth::s32, "integral: it does not take s32");
  require(!whole || !is_float(depth), "integral: the sums of {} cannot be s32", to_string(image.format()));
  const auto code = [&](Source source, std::function<void(kernel::Arguments&)> arguments) {
    return kernel::Code{.source = source,
                        .defines = {{"WHOLE", whole}, {"SQUARES", squares}, {"BAND", band_rows}},
                        .ports = {{.span = 4 * channels}},
                        .arguments = std::move(arguments),
                        .parts = {embedded::integral_bands}};
  };
  const int sum_words = whole ? 1 : 2;

  const auto above_size = [channels](std::span<const kernel::Operand> inputs) {
    return Size{round_up(inputs[0].size.width + 1, 4) * channels, divide_up(inputs[0].size.height + 1, band_rows)};
  };
  const auto by_band = [channels](kernel::Arguments& arguments) {
    const Size size = arguments.output_size();
    arguments.set_groups({divide_up(size.width / channels, 4 * common::group_threads) * channels, size.height});
  };
  const auto by_columns = [](kernel::Arguments& arguments) {
    arguments.set_groups({divide_up(arguments.output_size().width, 16), 1});
  };
  const Node above =
      common::add_collective({image}, make_format(Depth::s32, sum_words), above_size,
                             {{.name = "integral_columns", .code = code(embedded::integral_columns, by_band)},
                              {.name = "integral_down",
                               .code = code(embedded::integral_down, by_columns),
                               .shared_words = sum_words * common::group_threads}});

  kernel::Code across = code(embedded::integral_across, [channels](kernel::Arguments& arguments) {
    arguments.set_groups({channels, arguments.input_size(1).height});
  });
  across.ports.push_back({.name = "above", .raw = true});
  const auto size = [channels](std::span<const kernel::Operand> inputs) {
    return Size{(inputs[0].size.width + 1) * channels, inputs[0].size.height + 1};
  };
  return common::add_collective({image, above}, result, size,
                                {{.name = "integral",
                                  .code = across,
                                  .shared_words = sum_words * band_rows * (common::group_threads + 32),
                                  .span = 4 * channels_of(result)}});
}

Filter integral_filter(const Integral::Options& options) {
  require(!options.to || options.to == Depth::s32 || options.to == Depth::f32, "integral: to must be s32 or f32");
  return {"integral", 1, [options](const std::vector<Node>& inputs) {
            const Format format = inputs.front().format();
            const Format sums =
                make_format(options.to.value_or(depth_of(format) == Depth::u8 ? Depth::s32 : Depth::f32), 1);
            if (channels_of(format) == 1) return integrated(inputs.front(), sums, options.squares);
            std::vector<Node> planes = split_channels(inputs.front());
            for (Node& plane : planes) plane = integrated(plane, sums, options.squares);
            return Merge({channels_of(format)})(planes);
          }};
}

}  // namespace

Node integral_in_doubles(const Node& image, bool squares) { return integrated(image, Format::s32x2, squares); }

}  // namespace statistics

Integral::Integral(const Options& options) : Filter(statistics::integral_filter(options)) {}

}  // namespace texflow
