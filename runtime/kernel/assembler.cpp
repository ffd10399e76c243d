#include "runtime/kernel/assembler.hpp"

#include "runtime/kernel/accessors.hpp"
#include "runtime/kernel/dialect/embedded.hpp"

namespace texflow::kernel {
namespace {

/// Profilers show it, so it is made of the stages' names.
std::string kernel_name(const Fusion& fusion, const Variant& variant) {
  constexpr std::size_t longest = 100;
  std::string stages;
  for (const auto& stage : fusion.stage_names()) stages += '_' + stage;
  return identifier("texflow" + stages.substr(0, longest) + '_' + variant.name);
}

const char* parameter_type(ImageUse use) {
  if (use.access == backend::Access::write) return backend::is_tiled(use.storage) ? "SURFACE" : "WRITTEN_BYTES";
  return use.storage == Storage::buffer ? "READ_BYTES" : use.storage == Storage::texel ? "TEXEL_ROW" : "TEXTURE";
}

}  // namespace

Program assemble(std::shared_ptr<const Fusion> fusion, const Candidate& candidate, std::span<const Storage> storages,
                 const backend::Abilities& device) {
  const Variant& variant = candidate.variant;
  AccessorWriter accessors(*fusion, device, storages);
  accessors.write(candidate);

  Program program{.name = kernel_name(*fusion, variant),
                  .grid = {variant.threads, variant.groups, std::size_t{4} * variant.shared_words}};
  for (const int term : fusion->reads()) {
    program.images.push_back({storages[program.images.size()],
                              accessors.is_filtered(term) ? backend::Access::read_filtered : backend::Access::read});
  }
  program.images.push_back({storages.back(), backend::Access::write});
  program.layout = {.sources = accessors.arguments(),
                    .places = static_cast<int>(storages.size()),
                    .max_block_bytes = device.max_argument_bytes - sizeof(std::uint64_t) * (storages.size() + 2)};
  std::string declarations;
  program.arguments = program.layout.pack({}, &declarations);

  std::string parameters;
  std::string names;
  for (int index = 0; const ImageUse use : program.images) {
    parameters += fmt::format("{}{} image{}", index == 0 ? "" : ", ", parameter_type(use), index);
    names += fmt::format(", image{}", index++);
  }
  if (program.has_tables()) {
    parameters += ", READ_BYTES tables";
    names += ", tables";
  }

  KernelText text;
  text.define("INLINE_PTX", static_cast<int>(device.has_inline_ptx()));
  text.define("ASYNC_COPIES", static_cast<int>(device.has_async_copies()));
  text.define("EARLY_LAUNCH", static_cast<int>(device.has_early_launch()));
  text.define("UNROLLS", static_cast<int>(candidate.unrolled));
  text.include(device.info.api == Api::cuda ? embedded::prelude_cuda : embedded::prelude_opencl);
  text.include(device.has_inline_ptx() ? embedded::intrinsics_ptx : embedded::intrinsics_portable);
  text.include(embedded::pixels);
  if (variant.rows) text.include(embedded::rows);
  text.append(declarations);
  text.define("HANDLE_PARAMS", parameters);
  text.define("CONTEXT_PARAMS", "const Arguments* args, HANDLE_PARAMS");
  text.define("CONTEXT", "args" + names);
  for (const Source& helper : accessors.helpers()) text.include(helper);
  text.append(accessors.text());
  text.define("KERNEL_NAME", program.name);
  // CUDA takes the size with each launch.
  if (device.info.api == Api::opencl) text.define("SHARED_WORDS", std::max(variant.shared_words, 1));
  text.include(embedded::entry);

  program.source = text.str();
  program.fusion = std::move(fusion);
  return program;
}

}  // namespace texflow::kernel
