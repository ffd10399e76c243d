// Filters that pick one of a window's samples, channel by channel.
#pragma once

#include <texflow/graph.hpp>

namespace texflow {

/// `cv::medianBlur`, at every depth and size. A NaN counts as +infinity, so a few of them are removed.
class TEXFLOW_API Median : public Filter {
 public:
  struct Options {
    int size = 3;  ///< The window's side: odd, up to 255.
    Border border = Border::replicate;
    Numbers border_value{};  ///< For `Border::constant`. Default: 0.
  };
  Median() : Median(Options{}) {}
  explicit Median(const Options& options);
};

/// The structuring elements of `cv::getStructuringElement`.
enum class Shape : std::uint8_t { rect, ellipse, cross };

/// Morphology passes over NaNs. A window that holds nothing else gives +infinity when eroding and -infinity when
/// dilating.
struct MorphologyOptions {
  Size size{3, 3};            ///< The element's.
  Shape shape = Shape::rect;  ///< The element's.
  /// Rows of equal length, where what is not 0 belongs to the element. It replaces `size` and `shape`.
  std::vector<std::vector<double>> element{};
  std::optional<Point> anchor{};   ///< The element's place over the output pixel. Default: its size / 2.
  int iterations = 1;              ///< Opening erodes this many times and then dilates as often, as OpenCV does.
  std::optional<Border> border{};  ///< Default: what lies outside takes no part.
  Numbers border_value{};          ///< For `Border::constant`. Default: 0.
};

/// `cv::erode`: the least sample under the element.
class TEXFLOW_API Erode : public Filter {
 public:
  using Options = MorphologyOptions;
  Erode() : Erode(Options{}) {}
  explicit Erode(const Options& options);
};

/// `cv::dilate`: the greatest sample under the element.
class TEXFLOW_API Dilate : public Filter {
 public:
  using Options = MorphologyOptions;
  Dilate() : Dilate(Options{}) {}
  explicit Dilate(const Options& options);
};

/// `cv::MORPH_OPEN`: erodes, then dilates.
class TEXFLOW_API Open : public Filter {
 public:
  using Options = MorphologyOptions;
  Open() : Open(Options{}) {}
  explicit Open(const Options& options);
};

/// `cv::MORPH_CLOSE`: dilates, then erodes.
class TEXFLOW_API Close : public Filter {
 public:
  using Options = MorphologyOptions;
  Close() : Close(Options{}) {}
  explicit Close(const Options& options);
};

}  // namespace texflow
