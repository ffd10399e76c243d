// Filters that measure an image. What they give stays on the device for later stages, or is an output like any other.
//
// A *value* is a small f32 image with a column for each number, and the source's channels unless a filter says
// otherwise. Row 0 holds the nearest floats, which is what a stage reads; `read_value` adds what the other rows hold.
// Sums of integers are exact. Sums of floats are made in doubles where the device has them, and in an order that
// depends only on the image's size and format.
#pragma once

#include <texflow/graph.hpp>

namespace texflow {

/// One number of a value in host memory. Throws if it has no such number.
TEXFLOW_API double read_value(const View& value, int column = 0, int channel = 0);

struct StatisticOptions {
  bool masked = false;  ///< Takes a u8x1 mask as a second image, and only the pixels where that is not 0.
};

/// `cv::sum`.
class TEXFLOW_API Sum : public Filter {
 public:
  using Options = StatisticOptions;
  Sum() : Sum(Options{}) {}
  explicit Sum(const Options& options);
};

/// `cv::mean`. The mean of no pixels is 0.
class TEXFLOW_API Mean : public Filter {
 public:
  using Options = StatisticOptions;
  Mean() : Mean(Options{}) {}
  explicit Mean(const Options& options);
};

/// `cv::meanStdDev`.
class TEXFLOW_API MeanStdDev : public Filter {
 public:
  using Options = StatisticOptions;
  enum Column : std::uint8_t { mean, deviation };
  MeanStdDev() : MeanStdDev(Options{}) {}
  explicit MeanStdDev(const Options& options);
};

/// `cv::minMaxLoc`, in each channel: the extremes, and where each comes first. NaNs take no part. With no pixel to
/// take, the extremes are 0 and their places -1.
class TEXFLOW_API MinMax : public Filter {
 public:
  using Options = StatisticOptions;
  enum Column : std::uint8_t { min, max, min_x, min_y, max_x, max_y };
  MinMax() : MinMax(Options{}) {}
  explicit MinMax(const Options& options);
};

/// `cv::countNonZero`, in each channel.
class TEXFLOW_API CountNonZero : public Filter {
 public:
  using Options = StatisticOptions;
  CountNonZero() : CountNonZero(Options{}) {}
  explicit CountNonZero(const Options& options);
};

/// `cv::norm`: one number for all channels.
class TEXFLOW_API Norm : public Filter {
 public:
  enum class Kind : std::uint8_t { l1, l2, l2_squared, infinity };
  struct Options {
    Kind kind = Kind::l2;
    bool masked = false;  ///< As in `StatisticOptions`.
  };
  Norm() : Norm(Options{}) {}
  explicit Norm(const Options& options);
};

/// `cv::calcHist` with even bins: counts as s32x1, with a column for each bin and a row for each channel.
class TEXFLOW_API Histogram : public Filter {
 public:
  /// Samples from `low` up to `high`, which is left out, in the pixels' own units.
  struct Axis {
    int bins = 256;
    double low = 0;
    double high = 256;
  };
  struct Options {
    /// Default: a bin for each level of u8 or u16. One axis serves each channel. Several, one for each channel, count
    /// whole pixels: the last channel's bins then run across, and the others' down, the first slowest.
    std::vector<Axis> axes{};
    bool masked = false;  ///< As in `StatisticOptions`.
  };
  Histogram() : Histogram(Options{}) {}
  explicit Histogram(const Options& options);
};

/// `cv::integral`: an image one pixel wider and higher, with the sum of all that lies above and to the left.
class TEXFLOW_API Integral : public Filter {
 public:
  struct Options {
    std::optional<Depth> to{};  ///< s32, whose sums wrap, or f32. Default: s32 for u8, and otherwise f32.
    bool squares = false;       ///< Sums the samples' squares.
  };
  Integral() : Integral(Options{}) {}
  explicit Integral(const Options& options);
};

}  // namespace texflow
