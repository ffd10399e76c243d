#include "apps/texflow/check/check.hpp"

#include <algorithm>
#include <cmath>
#include <texflow/text.hpp>

#include "apps/texflow/check/cases.hpp"
#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/common/planning.hpp"

namespace texflow::command {
namespace {

std::string route_of(const PlanReport& plan) {
  std::vector<std::string> kernels;
  kernels.reserve(plan.kernels.size());
  for (const KernelReport& kernel : plan.kernels) {
    kernels.push_back(fmt::format("{} {}>{}", kernel.variant, fmt::join(storage_names(kernel.reads), "+"),
                                  fmt::join(storage_names(kernel.writes), "+")));
  }
  return fmt::format("{}", fmt::join(kernels, ", "));
}

/// Throws at the first sample that is too far off.
void compare_with_model(const std::vector<Image>& results, const CheckCase& checked, const Model& model) {
  const auto [width, height] = checked.result_size;
  // The model is slow, so for a large image it takes every eleventh pixel, which meets every row and column.
  const int step = checked.size.width * checked.size.height > 100'000 ? 11 : 1;
  for (int pixel = 0; pixel < width * height; pixel += step) {
    for (int channel = 0; channel < channels_of(results.front().format()); ++channel) {
      const double wanted = model(pixel % width, pixel / width, channel);
      for (const Image& result : results) {
        const double got = sample_at(result, pixel % width, pixel / width, channel);
        if (std::abs(got - wanted) <= checked.tolerance) continue;
        fail(ErrorKind::device, "channel {} at {},{} is {:.7g}, and should be {:.7g}", channel, pixel % width,
             pixel / width, got, wanted);
      }
    }
  }
}

CheckResult run_case(const CheckCase& checked, const Device& device, Storage storage, int items) {
  CheckResult result{checked.pipeline, checked.size, checked.format};
  const auto run = [&] {
    const Pipeline pipeline =
        compile(parse_pipeline(checked.pipeline), checked.format, device, {.storage = storage, .use_records = false});
    const Image input = check_noise(checked.size, checked.format);
    std::vector<Image> outputs;
    Batch batch;
    while (batch.size() < items) {
      batch.add(input, outputs.emplace_back(check_noise(checked.result_size, pipeline.output_formats().front())));
    }
    result.route = (items > 1 ? "batch, " : "") + route_of(pipeline.explain(batch));
    pipeline.run(batch);
    compare_with_model(outputs, checked, checked.model_of(input));
  };
  result.fault = failure_of(run).value_or("");
  return result;
}

}  // namespace

void check_device(const Device& device, const std::function<void(const CheckResult&)>& report) {
  std::vector<Storage> others = device.info().storages;
  if (others.size() > 1) std::erase(others, Storage::buffer);
  for (std::size_t turn = 0; const CheckCase& checked : check_cases()) {
    report(run_case(checked, device, Storage::buffer, 1));
    report(run_case(checked, device, others[turn++ % others.size()], 2));
  }
}

}  // namespace texflow::command
