#include <algorithm>
#include <cstring>
#include <texflow/statistics.hpp>

#include "filters/families/statistics/embedded.hpp"
#include "filters/families/statistics/walk.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/host_rows.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace statistics {
namespace {

/// As totals.cl numbers them.
enum class Statistic : std::uint8_t { sum, mean, mean_deviation, min_max, non_zero, l1, l2, l2_squared, infinity };

/// Sums of floats depend on their order.
std::optional<kernel::Footprint> totals_footprint(bool extremes, bool whole_numbers, const kernel::Situation& whole) {
  using kernel::joining_each;
  if (extremes) return kernel::Footprint{.join = joining_each<std::int64_t>(std::ranges::min)};
  if (whole_numbers) return kernel::Footprint{.join = joining_each<std::int64_t>(std::plus())};
  if (whole.reproducible) return std::nullopt;
  if (whole.device.has_doubles) return kernel::Footprint{.join = joining_each<double>(std::plus())};
  return kernel::Footprint{.join = joining_each<float>(std::plus())};
}

Node measured(const char* name, Statistic statistic, const std::vector<Node>& inputs) {
  using enum Statistic;
  constexpr int most_groups = 1024;
  const Format format = inputs.front().format();
  const Depth depth = depth_of(format);
  const int channels = channels_of(format);
  const bool extremes = statistic == min_max || statistic == infinity;
  const bool squares = statistic == mean_deviation || statistic == l2 || statistic == l2_squared;
  const bool whole_numbers = extremes || !(is_float(depth) || (squares && depth == Depth::s32));
  const int fields = channels * (extremes || squares ? 2 : 1) + 1;
  const int shared_words = 2 * fields * common::group_threads;
  const kernel::Defines defines{{"STATISTIC", static_cast<int>(statistic)},
                                {"EXTREMES", extremes},
                                {"SQUARES", squares},
                                {"FLOATS", is_float(depth)},
                                {"WHOLE", whole_numbers},
                                {"CHANNELS", channels},
                                {"FIELDS", fields},
                                {"MOST_GROUPS", most_groups}};

  kernel::Code code = walking_code(name, embedded::measure_parts, inputs);
  code.defines.insert(code.defines.end(), defines.begin(), defines.end());
  code.parts.push_back(embedded::totals);
  code.arguments = [](kernel::Arguments& arguments) {
    const kernel::Strip strip = arguments.strip();
    arguments.set_int("rows_above", strip.input_top);
    arguments.set_int("first_row", strip.top);
    arguments.set_int("rows", strip.rows);
    arguments.set_groups({arguments.output_size().width, 1});
  };
  // The groups follow from the size alone, so that the order of a sum does.
  const std::uint64_t per_group = std::uint64_t{4} * common::group_threads * walk_pixels(format);
  const auto parts_size = [=](std::span<const kernel::Operand> operands) {
    const Size size = walked_size(name, operands);
    if (extremes || (squares && !is_float(depth))) common::check_countable(name, size);
    return Size{static_cast<int>(std::min<std::uint64_t>(divide_up(pixel_count(size), per_group), most_groups)),
                fields};
  };
  const Node parts = common::add_collective(inputs, Format::s32x2, parts_size,
                                            {{.name = name, .code = code, .shared_words = shared_words}},
                                            std::bind_front(totals_footprint, extremes, whole_numbers));

  const int columns = statistic == min_max ? 6 : statistic == mean_deviation ? 2 : 1;
  return common::add_collective({parts}, make_format(Depth::f32, statistic >= l1 ? 1 : channels),
                                common::always({columns, common::value_rows}),
                                {{.name = fmt::format("{}_fold", name),
                                  .code = {.source = embedded::measure_fold,
                                           .defines = defines,
                                           .ports = {{.raw = true}},
                                           .arguments = common::one_group,
                                           .parts = {embedded::totals}},
                                  .shared_words = shared_words}});
}

Filter measure_filter(const char* name, Statistic statistic, bool masked) {
  return {name, masked ? 2 : 1, [=](const std::vector<Node>& inputs) { return measured(name, statistic, inputs); }};
}

Filter norm_filter(const Norm::Options& options) {
  require(options.kind <= Norm::Kind::infinity, "norm: kind must be l1, l2, l2_squared or infinity");
  const auto statistic = static_cast<Statistic>(static_cast<int>(Statistic::l1) + static_cast<int>(options.kind));
  return measure_filter("norm", statistic, options.masked);
}

}  // namespace
}  // namespace statistics

double read_value(const View& value, int column, int channel) {
  const int channels = channels_of(value.format());
  require(value.memory() == Memory::host, "read_value: the value is on a device; copy it to the host first");
  require(depth_of(value.format()) == Depth::f32 && value.size().height <= common::value_rows,
          "read_value: {} {} is no value", value.size(), to_string(value.format()));
  require(column >= 0 && column < value.size().width && channel >= 0 && channel < channels,
          "read_value: a value with {} columns and {} channels has no column {}, channel {}", value.size().width,
          channels, column, channel);
  const std::size_t x = column;
  const std::size_t in_row = value.plane_pitch() == 0 ? sizeof(float) * (x * channels + channel)
                                                      : sizeof(float) * x + value.plane_pitch() * channel;
  double sum = 0;
  for (int row = value.size().height - 1; row >= 0; --row) {
    float part = 0;
    std::memcpy(&part, host_row(value, row) + in_row, sizeof part);
    sum += part;
  }
  return sum;
}

Sum::Sum(const Options& options)
    : Filter(statistics::measure_filter("sum", statistics::Statistic::sum, options.masked)) {}
Mean::Mean(const Options& options)
    : Filter(statistics::measure_filter("mean", statistics::Statistic::mean, options.masked)) {}
MeanStdDev::MeanStdDev(const Options& options)
    : Filter(statistics::measure_filter("mean_std_dev", statistics::Statistic::mean_deviation, options.masked)) {}
MinMax::MinMax(const Options& options)
    : Filter(statistics::measure_filter("min_max", statistics::Statistic::min_max, options.masked)) {}
CountNonZero::CountNonZero(const Options& options)
    : Filter(statistics::measure_filter("count_non_zero", statistics::Statistic::non_zero, options.masked)) {}
Norm::Norm(const Options& options) : Filter(statistics::norm_filter(options)) {}

}  // namespace texflow
