// What boxes, medians and morphology share: a rectangle that slides over one image, and a group that works on it in
// shared memory.
#pragma once

#include <optional>
#include <utility>

#include "runtime/kernel/stage.hpp"

namespace texflow::common {

inline constexpr int max_window_side = 4095;

/// The output pixel at `p` takes the input pixels from `p - anchor` on.
struct SlidingWindow {
  Size size;
  Point anchor;
  Border border = Border::replicate;
  Numbers border_value{};
  Size growth{};  ///< How much larger the output is than the input.

  /// Two windows that cover this one when they run in turn, the first of the given size. The first one's output is
  /// large enough that the second needs no border, so the pair is right for every border and margin.
  [[nodiscard]] std::pair<SlidingWindow, SlidingWindow> factor(Size first) const;
};

/// Throws for a size, an anchor or a border that the filter `name` cannot take.
SlidingWindow checked_window(std::string_view name, Size size, std::optional<Point> anchor, Border border,
                             const Numbers& border_value);

/// The fewest samples that are whole spans of both the input and the output.
int common_span(const kernel::Situation& situation);

class SlidingStage : public kernel::Stage {
 public:
  SlidingStage(std::string name, SlidingWindow window)
      : Stage(std::move(name), Kind::neighbourhood), window_(std::move(window)) {}

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override;
  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& whole) const override;
  [[nodiscard]] std::string workload(const kernel::Situation& situation) const override;

 protected:
  [[nodiscard]] const SlidingWindow& window() const { return window_; }

  /// Code with the window's port, WINDOW_WIDTH, WINDOW_HEIGHT, ANCHOR_X and ANCHOR_Y.
  [[nodiscard]] kernel::Code window_code(Source source) const;

  /// A variant that works as staged_block.cl describes. Shared memory holds the tile, then the staged block.
  /// The block's samples are a multiple of `common_span`.
  /// `staged_pitch` is in words; 0 packs the rows. `tile_rows` is 0 for all that the block needs.
  [[nodiscard]] kernel::Variant block_variant(std::string name, Source source, const kernel::Situation& situation,
                                              kernel::Block block, int staged_pitch = 0, int tile_rows = 0) const;

  /// A variant for CPU devices, in which one thread makes a strip of STRIP_WIDTH by STRIP_ROWS pixels.
  [[nodiscard]] static kernel::Variant strip_variant(kernel::Code code, const kernel::Situation& situation, Size strip);

  /// Samples in a tile before the first window begins.
  [[nodiscard]] int skew(const kernel::Operand& input) const;

 private:
  SlidingWindow window_;
};

}  // namespace texflow::common
