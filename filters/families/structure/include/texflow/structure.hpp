// Filters that follow shapes through a whole image. Each takes a fixed number of launches, and never asks the host.
#pragma once

#include <texflow/graph.hpp>

namespace texflow {

/// `cv::Canny`: a u8x1 mask of thin edges. At each pixel, the channel with the steepest gradient counts. Other depths
/// than u8 are rounded to 256 levels first.
class TEXFLOW_API Canny : public Filter {
 public:
  struct Options {
    /// An edge goes on while its gradient is above this, in the pixels' own units. Default: 50/255 of white.
    std::optional<Number> low{};
    std::optional<Number> high{};  ///< It must be above this somewhere. Default: 150/255 of white.
    int size = 3;                  ///< Of the Sobel operator: 3, 5 or 7.
    bool l2 = false;               ///< A gradient's size is its length, and not the sum of its two parts.
    /// It takes two s16 images, the derivatives along the rows and down the columns. `low` and `high` are on their
    /// scale, with the defaults 50 and 150, and `size` is not used.
    bool gradients = false;
  };
  Canny() : Canny(Options{}) {}
  explicit Canny(const Options& options);
};

/// `cv::connectedComponents`: labels as s32x1 for an image with one channel. Pixels that are 0 get 0. The others'
/// components are numbered from 1, in the order of their first pixels, row by row.
class TEXFLOW_API Components : public Filter {
 public:
  struct Options {
    int connectivity = 8;  ///< 4, or 8 if pixels also join at their corners.
  };
  Components() : Components(Options{}) {}
  explicit Components(const Options& options);
};

/// What `cv::connectedComponentsWithStats` gives. A graph computes only those that it uses.
/// <texflow/statistics.hpp> says what a value is.
struct ComponentStats {
  Node labels;
  Node count;      ///< A value: how many labels there are, with the background's. It may be above the capacity.
  Node boxes;      ///< s32x1, with a row for each label: left, top, width, height and area. All 0 without pixels.
  Node centroids;  ///< A value with a column for each label, and x and y as channels. NaN without pixels.
};

/// `capacity` is how many labels, from 0 on, get a box and a centroid.
TEXFLOW_API ComponentStats component_stats(const Node& image, int capacity, const Components::Options& options = {});

/// `cv::distanceTransform`: as f32x1, how far each pixel of an image with one channel lies from the nearest that is 0.
/// If there is none, that is the largest float.
class TEXFLOW_API Distance : public Filter {
 public:
  enum class Metric : std::uint8_t {
    euclidean,
    city_block,  ///< The steps across and down.
    chessboard,  ///< The more of the two.
    chamfer_3,   ///< OpenCV's `DIST_L2` with a mask of 3.
    chamfer_5,   ///< The same with a mask of 5.
  };
  struct Options {
    Metric metric = Metric::euclidean;
  };
  Distance() : Distance(Options{}) {}
  explicit Distance(const Options& options);
};

}  // namespace texflow
