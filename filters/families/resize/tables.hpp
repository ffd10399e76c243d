// The tables of source pixels and weights. For known sizes the host makes them once; otherwise a setup does, for each
// item, or the host on a device without doubles.
#pragma once

#include "filters/families/resize/geometry.hpp"
#include "runtime/kernel/stage.hpp"

namespace texflow::resize {

/// Pillow works on 8-bit images in fixed point, and rounds and clamps between its passes.
inline bool is_fixed_point(bool opencv, Depth depth) { return !opencv && depth == Depth::u8; }

/// What an item's axes follow from.
struct AxesSource {
  AxesSource(const Resize::Options& given, const kernel::Situation& situation);

  /// For a box on the device, those of the largest that counts.
  [[nodiscard]] Axes of(const kernel::Arguments& arguments) const;
  /// The same for the whole image, of which the item may be a strip.
  [[nodiscard]] Axes whole_of(const kernel::Arguments& arguments) const;

  const Resize::Options* options;  ///< They last as long as their stage.
  Depth depth;
  bool has_device_box;  ///< That a setup can read. Without doubles, asking for its values refuses it.
  bool has_setup;
};

/// Gives `first_x`, `weights_x` and the same for y, with windows padded to `taps`.
void set_weights(kernel::Arguments& arguments, const Axes& axes, Size taps, Depth depth);
/// Makes code get these and `taps` for any sizes. Unless `baked` is 0, every window has that many taps.
/// `integers` needs a setup.
void add_weights(kernel::Code& code, const AxesSource& source, int baked, bool integers = false);

kernel::Code nearest_code(const AxesSource& source, bool on_host);

}  // namespace texflow::resize
