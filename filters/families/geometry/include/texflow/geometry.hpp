// Filters that move pixels and leave their values alone, NaN included. The kernel before or after one absorbs it.
#pragma once

#include <texflow/resize.hpp>

namespace texflow {

/// A part of the image. A run fails if the part does not lie inside it.
class TEXFLOW_API Crop : public Filter {
 public:
  struct Options {
    Size size{};                ///< The part's. Give it or `box`.
    std::optional<Point> at{};  ///< The top left corner. Default: centred, and an odd pixel goes right or below.
    /// In place of `at`: a whole x and y, which may be a parameter. In device memory, it is moved into the image.
    Numbers corner{};
    Numbers box{};  ///< The part's whole left, top, right and bottom edges, which may be a parameter.
  };
  explicit Crop(const Options& options);
};

/// `cv::copyMakeBorder`. Give `margin` or `size`.
class TEXFLOW_API Pad : public Filter {
 public:
  struct Options {
    Margin margin{};            ///< Pixels to add on each side.
    Size size{};                ///< The result's. A run fails if the image does not fit.
    std::optional<Point> at{};  ///< With `size`, the image's top left corner. Default: centred, as for `Crop`.
    Border border = Border::constant;
    Numbers border_value{};  ///< For `Border::constant`. Default: 0.
  };
  explicit Pad(const Options& options);
};

/// `cv::flip`.
class TEXFLOW_API Flip : public Filter {
 public:
  enum class Direction : std::uint8_t {
    horizontal,  ///< Swaps left and right.
    vertical,    ///< Swaps top and bottom.
    both,        ///< Half a turn.
    diagonal,    ///< Swaps rows and columns: `cv::transpose`.
  };
  struct Options {
    Direction direction = Direction::horizontal;
    Number when = 1;  ///< 0 leaves the image as it is. It may be a parameter, except with `diagonal`.
  };
  Flip() : Flip(Options{}) {}
  explicit Flip(const Options& options);
};

/// `cv::rotate`.
class TEXFLOW_API Turn : public Filter {
 public:
  struct Options {
    int degrees = 90;  ///< Counter-clockwise; a multiple of 90.
  };
  Turn() : Turn(Options{}) {}
  explicit Turn(const Options& options);
};

/// Cuts the image into patches, as vision transformers take it. The result has a row for each patch, in reading order,
/// with the patch's pixels along it: a tensor [patches, height, width, channels]. For [patches, channels, height,
/// width], write to `view.planar(channels * plane, plane)`, where `plane` is the bytes of one channel of a patch.
class TEXFLOW_API Patches : public Filter {
 public:
  struct Options {
    Size size{16, 16};  ///< A patch's. A run fails unless whole patches fill the image.
  };
  Patches() : Patches(Options{}) {}
  explicit Patches(const Options& options);
};

/// Resizes to fit within a size, keeping the shape, then pads to that size around the centre. The defaults are
/// those that detection networks are commonly trained with, and so differ from `Resize`'s.
class TEXFLOW_API Letterbox : public Filter {
 public:
  struct Options {
    Size size{};                                     ///< The result's. It must be given.
    bool enlarge = true;                             ///< Whether a small image may grow.
    Resize::Method method = Resize::Method::linear;  ///< As for `Resize`.
    Resize::Like like = Resize::Like::opencv;        ///< As for `Resize`.
    Border border = Border::constant;
    Numbers border_value{};  ///< For `Border::constant`. Default: 0.
  };
  /// Where an image lands. An edge at x in the result was at `(x - offset.x) / scale_x` in the input.
  struct Placement {
    Point offset;        ///< Of the resized image's top left corner in the result.
    Size size;           ///< Of the resized image.
    double scale_x = 1;  ///< Its width over the input's.
    double scale_y = 1;  ///< Differs from `scale_x` by the rounding of the size.
  };
  explicit Letterbox(const Options& options);

  /// For an input of this size.
  [[nodiscard]] Placement placement(Size input) const;

 private:
  Size size_;
  bool enlarge_;
};

}  // namespace texflow
