// Warps that are drawn over another image, for `cv::BORDER_TRANSPARENT`. Their options' borders are not used.
#pragma once

#include <texflow/warp.hpp>

namespace texflow::warp {

/// What happens at the source's edge. OpenCV's versions differ.
enum class Edge : std::uint8_t {
  cut,        ///< A pixel is drawn if its position lies between 0 and the source's size.
  cut_short,  ///< The same, but a pixel less to the right and below.
  blended,    ///< Taps beyond the source read the pixel that is drawn over.
};

struct Over {
  Edge edge;
  bool has_under;  ///< The last input is the image, with the result's size and format. Otherwise it is black.
};

/// The matrix is 2x3 or 3x3.
Filter matrix_over(const Affine::Options& options, Over over);
Filter remap_over(const Remap::Options& options, Over over);

}  // namespace texflow::warp
