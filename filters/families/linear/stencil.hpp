// The one stage behind every convolution.
#pragma once

#include <optional>

#include "runtime/kernel/stage.hpp"

namespace texflow::linear {

struct Weights {
  std::vector<double> x;  ///< Along a row; or all rows in turn, if the kernel is not separable.
  std::vector<double> y;
  double delta = 0;
};

/// Weights without their padding.
struct AnchoredWeights {
  Weights weights;
  Point anchor;
};

/// Where the sums of an 8-bit Gaussian start. stencil_rounding.cl says why.
inline constexpr double half_up_start = -128 + 0x1p-17;

struct Stencil {
  std::string name;
  Size taps;
  Point anchor;
  bool separable = true;
  Border border = Border::reflect101;
  Numbers border_value{};
  std::optional<Depth> to{};
  /// The weights are positive and add up to 1, the result has 8 bits, and halves round up.
  bool rounds_half_up = false;
  /// Besides, they are multiples of 1/256 in every run.
  bool byte_weights = false;
  /// It is one of the two passes of an 8-bit Gaussian, between which lie 256ths of a level in 16 bits.
  bool in_words = false;
  int added_rows = 0;  ///< How much taller the result is.
  std::function<Weights(const kernel::OptionReader&)> weights{};
  /// Where the taps follow a parameter: how many of them are not padding, which is equal on both sides.
  std::function<Size(const kernel::OptionReader&)> own_taps{};
  /// Where parameters on the device keep the host from knowing the weights: what makes `x` and `y` for so many taps.
  std::function<std::optional<kernel::Setup>(Size taps, const kernel::Situation&)> setup{};

  [[nodiscard]] std::optional<kernel::Setup> setup_for(const kernel::Situation& situation) const {
    return setup ? setup(taps, situation) : std::nullopt;
  }
  [[nodiscard]] bool has_parameters() const;
  [[nodiscard]] AnchoredWeights own_weights(const kernel::OptionReader& options) const;
};

/// `narrower` are the same with fewer taps, the fewest first, for runs whose `own_taps` they hold.
kernel::StagePtr stencil_stage(Stencil stencil, std::vector<Stencil> narrower = {});

/// A kernel file with the port, the constants and the weights that all float variants share. With `baked`, the number
/// of taps is a constant and the weights travel with the launch.
kernel::Code stencil_code(const Stencil& stencil, const kernel::Situation& situation, const Source& source, bool baked);

/// The best first.
std::vector<kernel::Variant> float_variants(const Stencil& stencil, const kernel::Situation& situation);
std::vector<kernel::Variant> tensor_variants(const Stencil& stencil, const kernel::Situation& situation);
/// Whether tensor cores take both axes of this Gaussian in one kernel. It does not depend on what is fused with it.
bool fuses_on_tensor_cores(const Stencil& stencil, const kernel::Situation& situation);
kernel::Variant cpu_variant(const Stencil& stencil, const kernel::Situation& situation);
/// For one row or one column of taps.
std::vector<kernel::Variant> wide_variants(const Stencil& stencil, const kernel::Situation& situation);

/// Separable kernels with more taps than this on an axis run as two passes.
inline constexpr int max_fused_taps = 65;
/// But on tensor cores, an 8-bit Gaussian may have so many.
inline constexpr int max_tensor_taps = 97;

}  // namespace texflow::linear
