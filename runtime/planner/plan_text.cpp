#include <fmt/format.h>

#include <texflow/pipeline.hpp>

namespace texflow {
namespace {

std::string storages_text(const std::vector<Storage>& storages) {
  std::string text;
  for (const Storage storage : storages) text += fmt::format("{}{}", text.empty() ? "" : ", ", to_string(storage));
  return text;
}

}  // namespace

std::string to_string(const PlanReport& plan) {
  std::string text;
  for (int number = 0; const KernelReport& kernel : plan.kernels) {
    text += fmt::format("Kernel {}: {}\n", ++number, fmt::join(kernel.stages, " + "));
    text += fmt::format("  variant   {}\n", kernel.variant);
    text += fmt::format("  reads     {}\n", storages_text(kernel.reads));
    text += fmt::format("  writes    {}\n", storages_text(kernel.writes));
    if (kernel.launches != 1) text += fmt::format("  launches  {}\n", kernel.launches);
    text += fmt::format("  reason    {}\n\n", kernel.reason);
  }
  return text +
         fmt::format("Uploads: {}, downloads: {}, copies on the device: {}\nScratch images: {}, memory: {:.1f} MiB\n",
                     plan.uploads, plan.downloads, plan.copies, plan.scratch_images,
                     static_cast<double>(plan.scratch_bytes) / (1 << 20));
}

}  // namespace texflow
