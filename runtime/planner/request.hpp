// What a plan is made for.
#pragma once

#include <texflow/pipeline.hpp>

#include "runtime/backend/backend.hpp"
#include "runtime/kernel/fusion.hpp"

namespace texflow::planner {

/// What matters to a plan about one of the caller's views. Addresses do not.
struct Placement {
  Size size;
  Memory memory = Memory::host;
  kernel::ImageTraits traits{};
  /// Why linear device memory cannot be bound as a texture where it lies. Null if it can.
  const char* texture_obstacle = nullptr;
  bool can_alias_image = false;

  /// Becomes the view's.
  void describe(const View& view, const backend::Inspection& inspection, const backend::Abilities& device);
  /// Whether one plan can serve both views.
  [[nodiscard]] bool is_kin(const Placement& other) const {
    return memory == other.memory && traits.planar == other.traits.planar &&
           traits.normalized == other.traits.normalized && traits.margin == other.traits.margin;
  }
  /// Gives up what a kindred view lacks.
  void weaken_for(const Placement& other);

  friend bool operator==(const Placement&, const Placement&) = default;
};

/// Sizes within a factor of two in pixels share a class, and so plans and tuning records.
int size_class(Size size);

/// The sizes that a plan serves.
enum class Reach : std::uint8_t {
  exact,       ///< Its first item's.
  size_class,  ///< Those whose inputs and outputs are in the classes of its first item's.
  large,       ///< Those that repay a texture object.
  any,         ///< All, through buffers and by the default rules.
};

/// The first item of a kind, and how far its plan must serve others.
struct Request {
  std::vector<Placement> inputs;
  std::vector<Placement> outputs;
  std::vector<Size> sizes{};  ///< By the ids of the graph's `SizeRules`.
  Reach reach = Reach::exact;
  bool fitted = false;
  bool batched = false;
  std::vector<std::size_t> on_device{};  ///< The indices of the parameters that are.
  /// For each stage with `cheaper_forms`, in the graph's order: which of them runs. Empty runs the stages themselves.
  std::vector<std::size_t> forms{};

  /// Whether the plan for this request is also the one for `other`.
  [[nodiscard]] bool serves(const Request& other) const { return forms == other.forms && serves_views(other); }
  [[nodiscard]] bool serves_views(const Request& other) const;
  /// These make it stand for more views in linear device memory.
  void forgo_textures();
  void forgo_alignment();
};

struct Settings : CompileOptions {
  /// Kernels that have a variant of this name use it. For tests and benchmarks.
  std::string variant{};
  /// Whether plans are fitted to sizes where a stage gains from that. Default: for large images.
  std::optional<bool> fit{};
  /// Those that `Pipeline::prepared` built, which then serve every run of their kinds.
  std::vector<Request> prepared{};
};

}  // namespace texflow::planner
