#include "runtime/tuning/kernels.hpp"

#include <algorithm>
#include <texflow/error.hpp>

#include "runtime/kernel/dispatch.hpp"
#include "runtime/system/parallel.hpp"

namespace texflow::tuning {

void compile_in_parallel(const backend::Context& context, std::size_t count,
                         const std::function<void(std::size_t)>& work) {
  // Each thread that waits for its turn in the driver would overrun the budget.
  parallel_for(count, work, context.abilities().compiles_in_parallel() ? SIZE_MAX : 2);
}

Build build(backend::Context& context, const FusionPtr& fusion, const kernel::Candidate& candidate,
            std::span<const Storage> storages) {
  // A failure is recorded for good, so it must be the kernel's own.
  for (bool is_last = false;; is_last = true) {
    try {
      kernel::Program program = kernel::assemble(fusion, candidate, storages, context.abilities());
      static_cast<void>(kernel::LoadedProgram(context, program));
      return {std::move(program), {}};
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::out_of_memory) throw;
      if (is_last || error.kind() != ErrorKind::device) return {std::nullopt, error.what()};
    }
  }
}

Build build_reference(backend::Context& context, const FusionPtr& fusion) {
  const std::vector<kernel::Candidate> candidates = kernel::candidates_for(*fusion, context.abilities());
  const auto plainest = std::ranges::find_if(
      candidates, [](const kernel::Candidate& candidate) { return candidate.general && candidate.variant.span == 0; });
  return build(context, fusion, plainest == candidates.end() ? candidates.front() : *plainest,
               std::vector(fusion->reads().size() + 1, Storage::buffer));
}

FusionPtr on_own_images(const kernel::Fusion& fusion) {
  auto own = std::make_shared<kernel::Fusion>(fusion);
  for (kernel::Term& term : own->terms) term.traits.normalized = false;
  own->written.normalized = false;
  own->conditions.batched = false;
  return own;
}

bool must_be_identical(const kernel::Fusion& fusion, const backend::Abilities& device) {
  if (fusion.conditions.reproducible) return true;
  for (int index = 0; index < std::ssize(fusion.terms); ++index) {
    const kernel::StagePtr& stage = fusion.terms[index].stage;
    if (!stage || stage->is_exact(fusion.situation(index, device))) continue;
    // A pointwise stage has one text in every variant but its own.
    const bool gives_variants = !fusion.spine.empty() && fusion.spine.front() == index;
    if (stage->kind() != kernel::Stage::Kind::pointwise || gives_variants) return false;
  }
  return true;
}

FusionPtr up_to_core(const kernel::Fusion& fusion) {
  const int last = static_cast<int>(fusion.terms.size()) - 1;
  int core = fusion.spine.empty() ? last : fusion.spine.front();
  const auto mixes_pixels = [](const kernel::Term& term) {
    return term.stage && term.stage->kind() == kernel::Stage::Kind::neighbourhood;
  };
  while (fusion.spine.empty() && core >= 0 && !mixes_pixels(fusion.terms[core])) --core;
  if (core < 0 || core == last) return nullptr;

  auto head = std::make_shared<kernel::Fusion>();
  head->conditions = fusion.conditions;
  head->terms.assign(fusion.terms.begin(), fusion.terms.begin() + core + 1);
  if (!fusion.spine.empty()) head->spine = {core};
  return head;
}

}  // namespace texflow::tuning
