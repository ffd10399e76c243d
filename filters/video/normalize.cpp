#include <array>
#include <texflow/video.hpp>

#include "filters/common/options.hpp"
#include "filters/common/pixel_stage.hpp"
#include "filters/video/embedded.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/core/report.hpp"

namespace texflow {
namespace {

double checked_deviation(double deviation) { return common::checked_divisor("normalize", "deviation", deviation); }

Node add_normalize(const Normalize::Options& options, const Node& input) {
  const Format format = input.format();
  for (const auto& [option, values] : {std::pair{"mean", &options.mean}, {"deviation", &options.deviation}}) {
    const auto count = std::ssize(values->initial());
    require(count <= 1 || count == channels_of(format), "normalize: {} has {} numbers, but the image is {}", option,
            count, to_string(format));
  }
  const auto write = [options, format](kernel::Arguments& arguments) {
    std::array<double, 4> means{};
    std::array<double, 4> gains{};
    for (std::size_t c = 0; c < static_cast<std::size_t>(channels_of(format)); ++c) {
      const auto pick = [&](const Numbers& option, double otherwise) {
        const std::vector<double>& values = arguments.values(option);
        return values.empty() ? otherwise : values[c % values.size()];
      };
      means[c] = pick(options.mean, 0);
      gains[c] = 1 / checked_deviation(pick(options.deviation, full_scale(depth_of(format))));
    }
    arguments.set_array("mean", means);
    arguments.set_array("gain", gains);
  };
  return common::add_pixel_stage("normalize", {input}, common::with_depth(format, options.to),
                                 {.source = embedded::normalize, .arguments = write});
}

Filter normalize_filter(const Normalize::Options& options) {
  require(is_float(options.to), "normalize: to must be f32, f16 or bf16");
  common::check_finite("normalize", "mean", options.mean.initial());
  for (const double deviation : options.deviation.initial()) checked_deviation(deviation);
  return {"normalize", 1,
          [options](const std::vector<Node>& inputs) { return add_normalize(options, inputs.front()); }};
}

}  // namespace

Normalize::Normalize(const Options& options) : Filter(normalize_filter(options)) {}

}  // namespace texflow
