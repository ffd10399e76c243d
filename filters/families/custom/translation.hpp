// Turns a user's source into the kernel dialect.
//
// Every name of the user's gains an underscore at its end, which no keyword, macro or generated name has, and every
// function gains the kernel's context. So the source reaches only what custom_functions.cl and custom_images.cl offer.
#pragma once

#include <string>
#include <vector>

#include "runtime/core/source.hpp"

namespace texflow::custom {

/// An argument of `stage` that is a number or an array of them.
struct StageParameter {
  std::string name;
  bool whole = false;
  std::size_t count = 1;
  bool is_array = false;
  std::vector<double> defaults{};  ///< Empty if it has none.
};

struct Translation {
  /// Defines `$pixel`. It reads input 0 through the port `in0`, and parameter 0 from `$parameter0`.
  std::string text;
  std::vector<bool> read_anywhere;  ///< For each input: whether it is an `Image`, and not a `Pixel`.
  std::vector<StageParameter> parameters;
  bool samples = false;
  bool averages = false;
  bool loops = false;
  bool placed = false;  ///< It looks at `y` or `HEIGHT`, which take `$rows_above` and `$whole_height`.

  [[nodiscard]] bool is_pointwise() const;
};

/// Throws for what can be found without a compiler.
Translation translate(const Source& source);

}  // namespace texflow::custom
