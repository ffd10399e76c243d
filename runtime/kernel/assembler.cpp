#include "runtime/kernel/assembler.hpp"

#include <fmt/format.h>

#include <filesystem>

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

/// What stands between the dialect and the entry point.
struct Body {
  std::string declarations;
  std::vector<Source> helpers;
  std::string text;
  bool unrolled = true;
  bool rows = false;
  bool is_setup = false;
  bool doubles = is_setup;
};

std::string whole_source(const Program& program, const Body& body, const backend::Abilities& device) {
  std::vector<std::string> parameters;
  std::string names;
  const auto add_handle = [&](const char* type, const std::string& name) {
    parameters.push_back(fmt::format("{} {}", type, name));
    names += ", " + name;
  };
  for (const ImageUse use : program.images) add_handle(parameter_type(use), fmt::format("image{}", parameters.size()));
  if (program.layout.takes_tables) add_handle("READ_BYTES", "uploaded_tables");
  if (program.layout.takes_filled) add_handle(body.is_setup ? "WRITTEN_BYTES" : "READ_BYTES", "filled_tables");

  SourceWriter text;
  text.define("INLINE_PTX", static_cast<int>(device.has_inline_ptx()));
  text.define("ASYNC_COPIES", static_cast<int>(device.has_async_copies()));
  text.define("EARLY_LAUNCH", static_cast<int>(device.has_early_launch()));
  text.define("ON_CPU", static_cast<int>(device.is_cpu()));
  text.define("UNROLLS", static_cast<int>(body.unrolled));
  text.define("DOUBLES", static_cast<int>(body.doubles && device.has_doubles));
  text.define("TABLED", static_cast<int>(program.layout.tabled));
  text.define("PLACES", program.images.size());
  text.include(device.compiles_cuda() ? embedded::prelude_cuda : embedded::prelude_opencl);
  if (device.is_cpu()) text.include(embedded::intrinsics_cpu);
  text.include(device.has_inline_ptx() ? embedded::intrinsics_ptx : embedded::intrinsics_portable);
  text.include(embedded::pixels);
  if (body.rows) text.include(embedded::rows);
  text.include(embedded::tables);
  text.append(body.declarations);
  text.include(embedded::binding);
  text.define("HANDLE_PARAMS", fmt::format("{}", fmt::join(parameters, ", ")));
  text.define("CONTEXT_PARAMS", "const Binding* args, HANDLE_PARAMS");
  text.define("CONTEXT", "args" + names);
  for (const Source& helper : body.helpers) text.include(helper);
  text.append(body.text);
  text.define("KERNEL_NAME", program.name);
  if (!device.sizes_shared_at_launch()) text.define("SHARED_WORDS", std::max<std::size_t>(program.shared_bytes / 4, 1));
  text.include(embedded::entry);
  return text.numbered();
}

/// Its source says nothing of the kernel that it serves, so that many share it.
Program assemble_setup(const Setup& setup, ArgumentSource arguments, const Fusion& fusion,
                       const backend::Abilities& device) {
  SourceWriter text;
  text.define("THREADS", setup_threads);
  for (const auto& [name, number] : setup.defines) text.define(name, number);
  for (const Source& helper : setup.uses) text.include(helper);
  text.include(setup.source, "k_");
  text.include(embedded::setup, "k_");
  Body body{.text = text.str(), .is_setup = true};

  arguments.prefix = "k_";
  Program program{.name = "texflow_" + identifier(std::filesystem::path(setup.source.path).stem().string()),
                  .threads = setup_threads,
                  .layout = lay_out({.sources = {std::move(arguments)}, .is_setup = true}, fusion.conditions,
                                    fusion.sizes(), device, body.declarations)};
  program.source = whole_source(program, body, device);
  return program;
}

}  // namespace

Program assemble(std::shared_ptr<const Fusion> fusion, const Candidate& candidate, std::span<const Storage> storages,
                 const backend::Abilities& device) {
  const Variant& variant = candidate.variant;
  AccessorWriter accessors(*fusion, device, storages);
  accessors.write(candidate);

  const Term& covered = candidate.general ? fusion->terms.back() : fusion->terms[fusion->spine.front()];
  Program program{.name = kernel_name(*fusion, variant),
                  .threads = variant.threads,
                  .shared_bytes = std::size_t{4} * variant.shared_words,
                  .block = variant.block,
                  .covered_size = covered.size_id,
                  .covered_channels = channels_of(covered.format)};
  for (const int term : fusion->reads()) {
    program.images.push_back({storages[program.images.size()],
                              accessors.is_filtered(term) ? backend::Access::read_filtered : backend::Access::read});
  }
  program.images.push_back({storages.back(), backend::Access::write});

  ArgumentNeeds needs{accessors.arguments(), accessors.size_ids(), static_cast<int>(storages.size())};
  program.setups.reserve(accessors.setups().size());
  for (const auto& [setup, arguments] : accessors.setups()) {
    program.setups.push_back(assemble_setup(setup, arguments, *fusion, device));
    needs.setups.emplace_back(&program.setups.back().layout, arguments.prefix);
  }
  Body body{.helpers = accessors.helpers(),
            .text = accessors.text(),
            .unrolled = candidate.unrolled,
            .rows = variant.rows,
            .doubles = fusion->is_collective()};
  program.layout = lay_out(needs, fusion->conditions, fusion->sizes(), device, body.declarations);
  program.source = whole_source(program, body, device);
  program.fusion = std::move(fusion);
  return program;
}

}  // namespace texflow::kernel
