#pragma once

#include <texflow/graph.hpp>

namespace texflow {

/// Pillow's `Image.resize`, or `cv::resize`. Give one of `size`, `fit`, `cover`, `short_side` and `scale`, or
/// `width`, `height` or both.
class TEXFLOW_API Resize : public Filter {
 public:
  /// How pixels are weighed.
  enum class Method : std::uint8_t { nearest, linear, cubic, lanczos, area };
  /// Whose kernels and conventions a method follows.
  enum class Like : std::uint8_t {
    pillow,  ///< Antialiases when shrinking. `area` is Pillow's BOX.
    opencv,  ///< Kernels never widen, so only `area` antialiases.
  };
  struct Options {
    Size size{};           ///< Exactly this.
    Size fit{};            ///< The largest size within this that keeps the shape, rounded half up.
    Size cover{};          ///< Exactly this, from the largest centred part of that shape, as `ImageOps.fit`.
    int short_side = 0;    ///< The shorter side; the other is truncated, as in torchvision.
    double scale = 0;      ///< A factor; sides round to nearest, ties to even.
    double scale_y = 0;    ///< The factor for the height. 0 takes `scale`.
    bool enlarge = false;  ///< Whether `fit` may make an image larger.
    Method method = Method::lanczos;
    Like like = Like::pillow;
    int width = 0;   ///< The result's. Without `height`, the shape is kept, rounded half up.
    int height = 0;  ///< Likewise.
    /// In place of `size`: a width and a height, which may be a parameter.
    Numbers target{};
    /// With `size` or `target`, the part that is resized: its left, top, right and bottom edges. They may be fractions,
    /// lie beyond the image, where all is black, and be a parameter, in device memory too. Like Pillow's `box`, it
    /// takes in the pixels around it; like OpenCV, only those that it touches. A side is at most twice the image's
    /// longer one. A box that is longer or empty fails the run, or gives black if it lies in device memory.
    Numbers box{};
  };
  explicit Resize(const Options& options);
};

}  // namespace texflow
