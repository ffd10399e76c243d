#pragma once

#include <texflow/graph.hpp>
#include <texflow/image_reader.hpp>

namespace texflow {

/// Lays a picture, such as a logo, over the image. Both are grey or RGB, of any depths, and the last of two or four
/// channels is alpha that is not premultiplied. What overhangs the image is cut off. Give `image` or `file`.
class TEXFLOW_API Overlay : public Filter {
 public:
  /// Where the picture lies.
  enum class Place : std::uint8_t { top_left, top, top_right, left, center, right, bottom_left, bottom, bottom_right };
  struct Options {
    Image image{};                 ///< The picture. The filter keeps a copy.
    std::filesystem::path file{};  ///< Read now, as `set_image_reader` says.
    Place place = Place::bottom_right;
    int margin = 0;             ///< Pixels between the picture and the edges that `place` names.
    std::optional<Point> at{};  ///< The picture's top left corner, instead of `place`.
    double scale = 1;           ///< Multiplies the picture's size. It is resized as by Pillow's bilinear filter.
    double share = 0;           ///< Instead of `scale`: the picture's width, as a share of the image's.
    Number opacity = 1;         ///< From 0 to 1. Multiplies the picture's alpha.
  };
  explicit Overlay(const Options& options);
};

}  // namespace texflow
