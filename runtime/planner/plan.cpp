#include "runtime/planner/plan.hpp"

#include <algorithm>
#include <set>

#include "runtime/core/checks.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/kernel/binder.hpp"

namespace texflow::planner {
namespace {

std::size_t scratch_bytes(const StoredImage& image, Size size) {
  if (!image.traits.planar) return backend::aligned_pitch(size, image.format) * size.height;
  return backend::aligned_pitch(size, make_format(depth_of(image.format), 1)) * size.height * channels_of(image.format);
}

Size covering(Size first, Size second) {
  return {std::max(first.width, second.width), std::max(first.height, second.height)};
}

void widen(Slot& slot, const PlanImage& image, Size pixels) {
  const Size needed = image.scratch_size(pixels);
  slot.size = covering(slot.size, needed);
  slot.bytes = std::max(slot.bytes, scratch_bytes(image, slot.storage == Storage::buffer ? needed : slot.size));
}

bool can_share(const Slot& slot, const PlanImage& image, const backend::Abilities& device) {
  if (slot.storage != image.storage) return false;
  if (slot.storage == Storage::buffer) return true;
  // A texture shared by a wide image and a tall one would be larger than both.
  const Size both = covering(slot.size, image.scratch_size());
  return slot.format == image.format &&
         pixel_count(both) <= pixel_count(slot.size) + pixel_count(image.scratch_size()) &&
         device.obstacle(slot.storage, slot.format, both).empty();
}

/// Gives each image in scratch a slot that is free from its writer to its last reader.
void assign_slots(Plan& plan, const backend::Abilities& device) {
  std::vector<std::size_t> last_use(plan.images.size());
  for (std::size_t step = 0; step < plan.steps.size(); ++step) {
    for (const int image : plan.steps[step].images) last_use[image] = step;
  }
  std::vector<int> free_slots;
  const auto assign = [&](PlanImage& image) {
    if (image.in_place || image.slot >= 0) return;
    const auto suits = [&](int slot) { return can_share(plan.slots[slot], image, device); };
    if (const auto found = std::find_if(free_slots.begin(), free_slots.end(), suits); found != free_slots.end()) {
      image.slot = *found;
      free_slots.erase(found);
    } else {
      image.slot = static_cast<int>(plan.slots.size());
      plan.slots.push_back({.storage = image.storage, .format = image.format, .size = image.scratch_size()});
    }
    Slot& slot = plan.slots[image.slot];
    widen(slot, image, image.size);
  };

  for (PlanImage& image : plan.images) {
    if (image.input >= 0) assign(image);
  }
  for (std::size_t step = 0; step < plan.steps.size(); ++step) {
    assign(plan.images[plan.steps[step].images.back()]);
    for (const int index : plan.steps[step].images) {
      const PlanImage& image = plan.images[index];
      if (last_use[index] == step && image.slot >= 0 && image.output < 0) free_slots.push_back(image.slot);
    }
  }
}

void list_bindings(Plan& plan) {
  std::map<std::array<int, 6>, int> known;
  for (Step& step : plan.steps) {
    for (const kernel::ImageUse use : plan.kernels[step.kernel].program.images) {
      const int index = step.images[step.bindings.size()];
      const PlanImage& image = plan.images[index];
      const std::array key{image.input,
                           image.output,
                           image.slot,
                           image.size_id,
                           static_cast<int>(image.format),
                           kernel::Binder::is_plain(use) ? -1 : static_cast<int>(use.access)};
      const auto [entry, is_new] = known.try_emplace(key, static_cast<int>(plan.bindings.size()));
      if (is_new) plan.bindings.push_back({index, use});
      step.bindings.push_back(entry->second);
    }
  }
  for (int index = 0; const PlanImage& image : plan.images) {
    if (!image.in_place && (image.input >= 0 || image.output >= 0)) plan.crossing.push_back(index);
    ++index;
  }
}

std::string explain_choice(const Plan& plan, const Step& step, double measured, const backend::Abilities& device) {
  std::string reason =
      measured > 0 ? fmt::format("the fastest as measured on this device, where this kernel took {:.1f} us", measured)
                   : fmt::format("the default rules for the device class \"{}\"", device.device_class());
  for (const int index : step.images) {
    const PlanImage& image = plan.images[index];
    if (image.constraint.empty()) continue;
    reason += fmt::format("; {} {}: {}", index == step.images.back() ? "writes" : "reads", to_string(image.storage),
                          image.constraint);
  }
  return reason;
}

}  // namespace

Plan make_plan(const Outline& outline, const Choices& choices, const backend::Abilities& device) {
  Plan plan{outline.rules, outline.sizes};
  for (std::size_t index = 0; index < outline.images.size(); ++index) {
    plan.images.push_back({outline.images[index], choices.storages[index]});
  }

  std::map<std::pair<int, std::vector<Storage>>, int> kernel_of;
  std::size_t table_bytes = 0;
  for (std::size_t index = 0; index < outline.launches.size(); ++index) {
    const Launch& launch = outline.launches[index];
    std::vector<Storage> storages;
    for (const int image : launch.images) storages.push_back(choices.storages[image]);
    const auto [entry, is_new] = kernel_of.try_emplace({launch.job, storages}, static_cast<int>(plan.kernels.size()));
    plan.steps.push_back({entry->second, launch.images});
    if (!is_new) continue;
    const Job& job = outline.jobs[launch.job];
    const kernel::Candidate& candidate = job.candidates[choices.candidates[index]];
    plan.kernels.push_back({kernel::assemble(job.fusion, candidate, storages, device), candidate.variant.name,
                            explain_choice(plan, plan.steps.back(), choices.measured[index], device)});
    table_bytes += plan.kernels.back().program.layout.constants.size();
    check_table_bytes(table_bytes, job.fusion->stage_names().back());
  }
  assign_slots(plan, device);
  list_bindings(plan);
  return plan;
}

void Plan::measure(std::span<const Size> item_sizes, std::vector<Slot>& needs) const {
  needs.clear();
  for (const Slot& slot : slots) needs.push_back({slot.storage, slot.format});
  const auto add = [&](const PlanImage& image) {
    if (!image.in_place) widen(needs[image.slot], image, item_sizes[image.size_id]);
  };
  for (const Binding& binding : bindings) add(images[binding.image]);
  for (const int image : crossing) add(images[image]);
}

bool Plan::holds(std::span<const Size> item_sizes, const backend::Abilities& device, std::vector<Slot>& needs) const {
  bool has_texture_slots = false;
  for (const Binding& binding : bindings) {
    const PlanImage& image = images[binding.image];
    if (image.storage == Storage::buffer) continue;
    has_texture_slots = has_texture_slots || !image.in_place;
    if (!device.obstacle(image.storage, image.format, image.scratch_size(item_sizes[image.size_id])).empty())
      return false;
  }
  if (!has_texture_slots) return true;
  measure(item_sizes, needs);
  return std::ranges::all_of(
      needs, [&](const Slot& slot) { return device.obstacle(slot.storage, slot.format, slot.size).empty(); });
}

void report(const Plan& plan, int items, PlanReport& result) {
  const std::size_t first = result.kernels.size();
  std::set<std::size_t> copied;
  for (const auto& [program, variant, reason] : plan.kernels) {
    copied.insert(program.layout.on_device.begin(), program.layout.on_device.end());
    for (const kernel::Program& setup : program.setups)
      copied.insert(setup.layout.on_device.begin(), setup.layout.on_device.end());
    KernelReport& kernel = result.kernels.emplace_back(KernelReport{.name = program.name,
                                                                    .stages = program.fusion->stage_names(),
                                                                    .variant = variant,
                                                                    .reason = reason,
                                                                    .launches = 0,
                                                                    .source = program.source});
    for (const auto& use : program.images)
      (use.access == backend::Access::write ? kernel.writes : kernel.reads).push_back(use.storage);
  }
  for (const Step& step : plan.steps) ++result.kernels[first + step.kernel].launches;
  result.copies += static_cast<int>(copied.size());

  std::set<int> intermediate_slots;
  for (const PlanImage& image : plan.images) {
    if (image.in_place) continue;
    result.uploads += image.input >= 0 ? items : 0;
    result.downloads += image.output >= 0 ? items : 0;
    if (image.input < 0 && image.output < 0) intermediate_slots.insert(image.slot);
  }
  std::uint64_t bytes = 0;
  for (const Slot& slot : plan.slots) bytes += slot.bytes;
  result.scratch_images = std::max(result.scratch_images, static_cast<int>(intermediate_slots.size()));
  result.scratch_bytes = std::max({result.scratch_bytes, bytes, std::min(bytes * items, limits::wave_scratch_bytes)});
}

}  // namespace texflow::planner
