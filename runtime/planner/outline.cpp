#include "runtime/planner/outline.hpp"

#include <algorithm>
#include <map>

#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/planner/grouping.hpp"

namespace texflow::planner {
namespace {

/// Why an image cannot have this storage. Empty if it can.
std::string storage_obstacle(const StoredImage& image, const Placement& placement, Storage storage,
                             const backend::Abilities& device) {
  if (is_tiled(placement.memory)) {
    const Storage own = placement.memory == Memory::cuda_array ? Storage::array : Storage::image;
    return storage == own ? "" : fmt::format("the caller's memory is an {}", to_string(own));
  }
  if (storage == Storage::buffer) return {};
  if (auto obstacle = device.obstacle(storage, image.format, image.scratch_size()); !obstacle.empty()) return obstacle;
  if (image.traits.planar) return "it is planar";
  if (!image.in_place) return {};
  if (backend::is_tiled(storage))
    return placement.can_alias_image ? "" : "the caller's memory is linear, and a plan never copies";
  return placement.texture_obstacle == nullptr ? "" : placement.texture_obstacle;
}

void find_storages(StoredImage& image, const Placement& placement, std::optional<Storage> forced,
                   const backend::Abilities& device) {
  for (const Storage storage : backend::all_storages) {
    if (storage_obstacle(image, placement, storage, device).empty()) image.storages.push_back(storage);
  }
  if (!forced) {
    if (is_tiled(placement.memory)) image.constraint = "the caller's memory";
  } else if (const auto obstacle = storage_obstacle(image, placement, *forced, device); obstacle.empty()) {
    image.storages = {*forced};
    image.constraint = "as asked";
  } else {
    image.storages.resize(1);
    image.constraint = fmt::format("not {} as asked, because {}", to_string(*forced), obstacle);
  }
}

bool outgrows_a_texture(const StoredImage& image, const backend::Abilities& device) {
  return std::ranges::any_of(device.info.storages, [&](Storage storage) {
    return device.obstacle(storage, image.format, {1, 1}).empty() &&
           !device.obstacle(storage, image.format, image.scratch_size()).empty();
  });
}

std::string image_signature(Format format, Size size, const kernel::ImageTraits& traits) {
  return fmt::format("{}@{}{}{}{}", to_string(format), size_class(size), traits.alignment < 16 ? "/unaligned" : "",
                     traits.planar ? "/planar" : "", traits.can_interpolate ? "/filterable" : "");
}

std::string job_signature(const kernel::Fusion& fusion, const backend::Abilities& device) {
  std::string text = fusion.conditions.reproducible ? "reproducible " : "";
  for (int index = 0; index < std::ssize(fusion.terms); ++index) {
    const kernel::Term& term = fusion.terms[index];
    text += term.stage
                ? fmt::format("{}({}) ", term.stage->name(), term.stage->workload(fusion.situation(index, device)))
                : image_signature(term.format, term.size, term.traits) + ' ';
  }
  return text + image_signature(fusion.terms.back().format, fusion.terms.back().size, fusion.written);
}

class Outliner {
 public:
  Outliner(const Lowered& lowered, const Request& request, const backend::Abilities& device, const Settings& settings)
      : request_(request),
        device_(device),
        settings_(settings),
        lowered_(lowered),
        grouping_(group(lowered, device, settings)),
        image_of_(lowered.values.size(), -1),
        outline_{lowered.rules, lowered.sizes} {}

  Outline run() {
    for (int index = 0; index < std::ssize(lowered_.values); ++index) {
      if (!grouping_.stored[index]) continue;
      add_image(index);
      if (lowered_.values[index].stage) add_launch(index);
    }
    return std::move(outline_);
  }

 private:
  void add_image(int index) {
    const Value& value = lowered_.values[index];
    StoredImage image{.size = value.image.size, .size_id = value.size_id, .format = value.image.format};
    Placement placement;
    const auto output = std::find(lowered_.outputs.begin(), lowered_.outputs.end(), index);
    if (!value.stage) {
      image.input = index;
      placement = request_.inputs[index];
    } else if (output != lowered_.outputs.end()) {
      image.output = static_cast<int>(output - lowered_.outputs.begin());
      placement = request_.outputs[image.output];
    }
    image.traits = placement.traits;
    image.in_place = placement.memory != Memory::host;
    const std::optional<Storage> forced = value.storage ? value.storage : settings_.storage;
    if (request_.reach == Reach::any && !forced && !is_tiled(placement.memory)) {
      image.storages = {Storage::buffer};
    } else {
      find_storages(image, placement, forced, device_);
      outline_.is_size_bound =
          outline_.is_size_bound || (!is_tiled(placement.memory) && outgrows_a_texture(image, device_));
    }
    // The texture unit interpolates with 8 fractional bits, which is within tolerance only for 8-bit pixels.
    image.traits.can_interpolate = device_.has_known_filtering() && !settings_.reproducible &&
                                   depth_of(image.format) == Depth::u8 && channels_of(image.format) != 3 &&
                                   image.storages.back() != Storage::buffer;
    image_of_[index] = static_cast<int>(outline_.images.size());
    outline_.images.push_back(std::move(image));
  }

  /// Adds a value and what it is computed from, and returns its term.
  int add_term(int index, bool is_result, kernel::Fusion& fusion, Launch& launch, std::map<int, int>& term_of) {
    if (const auto found = term_of.find(index); found != term_of.end()) return found->second;
    const Value& value = lowered_.values[index];
    kernel::Term term{.size = value.image.size, .size_id = value.size_id, .format = value.image.format};
    if (grouping_.stored[index] && !is_result) {
      term.traits = outline_.images[image_of_[index]].traits;
      launch.images.push_back(image_of_[index]);
    } else {
      term.stage = value.stage;
      for (const int input : value.inputs) term.inputs.push_back(add_term(input, false, fusion, launch, term_of));
    }
    fusion.terms.push_back(std::move(term));
    return term_of[index] = static_cast<int>(fusion.terms.size()) - 1;
  }

  void add_launch(int result) {
    kernel::Fusion fusion{.written = outline_.images[image_of_[result]].traits, .conditions = lowered_.conditions};
    fusion.written.can_interpolate = false;
    Launch launch;
    std::map<int, int> term_of;
    add_term(result, true, fusion, launch, term_of);
    for (const int value : grouping_.spines[result]) fusion.spine.push_back(term_of[value]);
    launch.images.push_back(image_of_[result]);
    const auto add_pass = [&](const kernel::StagePtr& stage) {
      fusion.terms.back().stage = stage;
      launch.job = job_for(fusion);
      outline_.launches.push_back(launch);
    };
    std::ranges::for_each(lowered_.values[result].stage->earlier_passes(), add_pass);
    add_pass(lowered_.values[result].stage);
  }

  int job_for(kernel::Fusion fusion) {
    auto& alike = jobs_by_last_stage_[fusion.terms.back().stage.get()];
    for (const int job : alike) {
      if (*outline_.jobs[job].fusion == fusion) return job;
    }
    Job job{.fusion = std::make_shared<const kernel::Fusion>(std::move(fusion))};
    job.candidates = kernel::candidates_for(*job.fusion, device_);
    job.signature = job_signature(*job.fusion, device_);
    outline_.jobs.push_back(std::move(job));
    return alike.emplace_back(static_cast<int>(outline_.jobs.size()) - 1);
  }

  const Request& request_;
  const backend::Abilities& device_;
  const Settings& settings_;
  const Lowered& lowered_;
  Grouping grouping_;
  std::vector<int> image_of_;
  std::map<const kernel::Stage*, std::vector<int>> jobs_by_last_stage_;
  Outline outline_;
};

}  // namespace

Point StoredImage::scratch_origin() const { return {round_up(traits.margin.left, 16), traits.margin.top}; }

Size StoredImage::scratch_size(Size pixels) const {
  return {scratch_origin().x + pixels.width + traits.margin.right,
          traits.margin.top + pixels.height + traits.margin.bottom};
}

Outline make_outline(const Lowered& lowered, const Request& request, const backend::Abilities& device,
                     const Settings& settings) {
  return Outliner(lowered, request, device, settings).run();
}

}  // namespace texflow::planner
