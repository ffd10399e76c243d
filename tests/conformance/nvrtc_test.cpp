// Compiles the CUDA kernels for cards that are not here.
#include <set>

#include "runtime/backend/cuda/compiler.hpp"
#include "tests/support/conformance/runs.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {
namespace {

#if TEXFLOW_HAS_CUDA

Device card_with_nvrtc(int compute_capability) {
  backend::Abilities card = cuda_card(compute_capability);
  card.info.driver =
      fmt::format("NVRTC {} {} {}", backend::cuda::compiler_version(compute_capability), card.info.id, is_full_run());
  return described_device(card, [compute_capability](const std::string& name, const std::string& source) {
    return backend::cuda::compile_cubin(name, source, compute_capability, is_full_run());
  });
}

/// The first run of each variant of each kernel file, and of each depth in each storage.
std::vector<Run> runs_with_something_new(const Device& card) {
  std::vector<Run> chosen;
  std::set<std::string> seen;
  for (const Family& family : families()) {
    for (const Combination& combination : combinations_of(family, card)) {
      for (Run& run : runs_of(family, card, combination)) {
        const std::size_t known = seen.size();
        const Depth depth = depth_of(run.tested->input_format(run.tested->inputs.front()));
        seen.insert(fmt::format("{} {}", to_string(depth), to_string(*run.tested->options.storage)));
        seen.insert(fmt::format("{} {}", run.batched, to_string(*run.tested->options.storage)));
        for (const KernelFile& file : kernel_files(run)) seen.insert(file.path + ' ' + file.variant);
        if (seen.size() > known) chosen.push_back(std::move(run));
      }
    }
  }
  return chosen;
}

void compile_for(int compute_capability) {
  if (const auto problem = backend::cuda::compiler_problem(compute_capability); !problem.empty()) SKIP_TEST(problem);
  const std::vector<Run> runs = runs_with_something_new(card_with_nvrtc(compute_capability));
  REQUIRE_FALSE(runs.empty());
  check_runs(runs, only_run);
}

#else

void compile_for(int /*compute_capability*/) { SKIP_TEST("built without the CUDA Toolkit"); }

#endif

TEST_CASE("NVRTC compiles every variant for sm_75", "[nvrtc]") {
  if (!is_full_run()) SKIP_TEST("a mock card compiles a sample for it; set TEXFLOW_TEST_FULL=1");
  compile_for(75);
}
TEST_CASE("NVRTC compiles every variant for sm_90", "[nvrtc]") { compile_for(90); }

}  // namespace
}  // namespace texflow::test
