// Animations store parts of pictures. Frames are whole ones.
#pragma once

#include <texflow/io/contents.hpp>

namespace texflow::io {

/// What becomes of a part's area once it has been shown.
enum class Disposal : std::uint8_t { keep, clear, restore };

/// It starts transparent.
class Canvas {
 public:
  /// Of `u8` or `u16`. Without alpha, every part replaces its area.
  Canvas(Size size, Format format);
  /// Draws a part of the canvas's format, less what lies outside, and copies the whole picture into `shown`.
  void show(const Image& part, Point corner, bool blend, Disposal disposal, Image& shown);

 private:
  Image canvas_;
};

/// The part of a frame that differs from the one before. It is never empty, and its corner is even, as WebP needs.
Rect changed_area(const std::vector<Frame>& frames, std::size_t index);

}  // namespace texflow::io
