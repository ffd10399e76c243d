// Runs as much of a family as its budget allows.
#include <set>

#include "tests/support/conformance/runs.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {
namespace {

double budget_on(const Family& family, const DeviceInfo& device) {
  const std::string scale = environment("TEXFLOW_TEST_SCALE");
  const double by_device = device.api == Api::cuda ? 2 : device.kind == DeviceKind::cpu && !is_full_run() ? 0.3 : 1;
  return family.kernel_budget * by_device * (scale.empty() ? 1 : std::stod(scale));
}

void note_kernels(const Run& run, std::set<std::tuple<bool, bool, std::string>>& kernels) {
  try {
    for (const KernelReport& kernel : run.pipeline.explain(run.input_sizes()).kernels) {
      kernels.emplace(run.tested->place == Place::unaligned, run.batched, kernel.source);
    }
  } catch (const Error&) {  // The run will throw it again, and be named.
    kernels.emplace(false, false, run.label());
  }
}

}  // namespace

std::vector<Family>& families() {
  static std::vector<Family> all;
  return all;
}

Family register_family(const Family& family) { return families().emplace_back(family); }

void check_family(const Family& family) {
  std::vector<Run> runs;
  for (const Device& device : devices()) {
    std::set<std::tuple<bool, bool, std::string>> kernels;
    for (const Combination& combination : combinations_of(family, device)) {
      for (Run& run : runs_of(family, device, combination)) {
        note_kernels(run, kernels);
        runs.push_back(std::move(run));
      }
      if (static_cast<double>(kernels.size()) >= budget_on(family, device.info())) break;
    }
  }
  CHECK_FALSE(runs.empty());
  if (check_runs(runs, verify) == 0) SKIP_TEST("TEXFLOW_TEST_ONLY or TEXFLOW_TEST_MAX_PIXELS leaves nothing of it");
}

}  // namespace texflow::test
