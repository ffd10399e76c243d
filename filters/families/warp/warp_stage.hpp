// What every warp does once it knows where to read: interpolation, borders and the fast variants.
#pragma once

#include "filters/families/warp/over.hpp"
#include "runtime/kernel/stage.hpp"

namespace texflow::warp {

/// The options that all warps have.
struct Sampling {
  Interpolation method;
  Border border;
  Numbers border_value;
  bool snap;
  bool antialias;
  std::optional<Over> over;
};

template <class Options>
Sampling sampling_of(const Options& options, std::optional<Over> over = {}) {
  return {options.method, options.border, options.border_value, options.snap, options.antialias, over};
}

/// Along one axis.
inline int taps_of(Interpolation method) { return 1 << static_cast<int>(method); }
void check_method(std::string_view stage, Interpolation method);

/// What a warp's `$position` needs.
struct Mapping {
  kernel::Defines defines{};
  bool straight = false;  ///< Lines stay straight, so a block's corners bound all of it.
  std::function<void(kernel::Arguments&)> arguments{};
  std::optional<kernel::Setup> setup{};
};

class WarpStage : public kernel::Stage {
 public:
  /// `position` defines `Position $position(CONTEXT_PARAMS, int x, int y)`, for any x and y from 0 up. Under
  /// `ANTIALIAS`, its `bool $footprint(CONTEXT_PARAMS, int x, int y, Footprint*)` also says whether the pixel's whole
  /// quad has the same sides. Inputs after the first are its ports `map` and `second_map`.
  WarpStage(std::string name, Source position, Sampling sampling);

  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const final;
  [[nodiscard]] std::vector<kernel::Variant> variants(const kernel::Situation& situation) const final;
  [[nodiscard]] bool gains_from_sizes() const final { return sampling_.antialias; }
  [[nodiscard]] bool is_light(const kernel::Situation& situation) const final;
  [[nodiscard]] std::string workload(const kernel::Situation& situation) const final;

 protected:
  [[nodiscard]] virtual Mapping mapping(const kernel::Situation& situation) const = 0;
  [[nodiscard]] bool snaps() const { return sampling_.snap; }
  /// The result's size: `wanted`, or the input's if that is empty.
  [[nodiscard]] Size chosen_size(Size wanted, std::span<const kernel::Operand> inputs) const;

 private:
  [[nodiscard]] int taps() const { return taps_of(sampling_.method); }
  [[nodiscard]] kernel::Variant batches(const kernel::Situation& situation, Size block, int count, bool tiled) const;
  [[nodiscard]] kernel::Variant strips(const kernel::Situation& situation) const;

  Sampling sampling_;
  Source position_;
};

/// Passes up to 9 values, each as the two floats of a `Pair`.
void set_pairs(kernel::Arguments& arguments, std::string_view name, std::span<const double> values);

}  // namespace texflow::warp
