#include "apps/bench/measure/shares.hpp"

#include <fmt/format.h>

#include "runtime/core/hash.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/tuning/tuner.hpp"

namespace texflow::bench {

void compile_share(const Device& device, std::vector<tuning::Task> tasks, int share, int shares) {
  for (tuning::Task& task : tasks) {
    std::erase_if(task.attempts, [&](const tuning::Attempt& attempt) {
      const auto& [variant, read, write] = attempt.trial;
      const std::string kernel =
          fmt::format("{} {} {} {} {}", task.job.fusion->stage_names().front(),
                      to_string(task.job.fusion->terms.back().format), variant, to_string(read), to_string(write));
      return static_cast<int>(hash64(kernel) % shares) != share;
    });
  }
  std::erase_if(tasks, [](const tuning::Task& task) { return task.attempts.empty(); });
  backend::Context& context = Internals::context(device);
  tuning::precompile(context, tasks);
  if (shares == 1) return;
  // NVIDIA's OpenCL binaries are PTX, which the driver compiles, and caches, when one is first loaded.
  context.kernels().clear();
  tuning::precompile(context, tasks);
}

}  // namespace texflow::bench
