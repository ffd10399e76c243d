// Filters that measure an image, and then spread its levels. What they measure never leaves the device.
#pragma once

#include <texflow/pointwise.hpp>

namespace texflow {

/// `cv::equalizeHist`, in each channel of u8 or u16.
class TEXFLOW_API Equalize : public Filter {
 public:
  struct Options {
    bool keep_alpha = true;  ///< Leaves the last of two or four channels alone.
  };
  Equalize() : Equalize(Options{}) {}
  explicit Equalize(const Options& options);
};

/// `cv::CLAHE`, for u8 or u16: equalizes tiles apart, and blends between them. Of a colour image it changes the
/// lightness, in L*a*b*. Alpha stays as it is.
class TEXFLOW_API Clahe : public Filter {
 public:
  struct Options {
    Number clip = 2;   ///< No level counts more than this many times the mean. 0 sets no limit; OpenCV's default is 40.
    Size tiles{8, 8};  ///< How many across and down: up to 256 each.
    std::optional<Color::Order> order{};  ///< A colour image's channels. Default: rgb or rgba.
  };
  Clahe() : Clahe(Options{}) {}
  explicit Clahe(const Options& options);
};

/// Takes each channel's least sample to 0 and its greatest to white. A flat channel stays as it is.
class TEXFLOW_API AutoContrast : public Filter {
 public:
  struct Options {
    bool keep_alpha = true;  ///< Leaves the last of two or four channels alone.
  };
  AutoContrast() : AutoContrast(Options{}) {}
  explicit AutoContrast(const Options& options);
};

/// `cv::normalize`: scales all channels alike, so that the image has a given range or norm.
class TEXFLOW_API Stretch : public Filter {
 public:
  /// What is measured.
  enum class By : std::uint8_t { range, l1, l2, infinity };
  struct Options {
    By by = By::range;
    Number low{};                  ///< What the least sample becomes, for `By::range`. A flat image becomes this.
    std::optional<Number> high{};  ///< What the greatest sample or the norm becomes. Default: the result's white.
    std::optional<Depth> to{};     ///< The result's depth. Default: the input's.
    bool masked = false;           ///< Takes a u8x1 mask as a second image, and measures only where that is not 0.
  };
  Stretch() : Stretch(Options{}) {}
  explicit Stretch(const Options& options);
};

}  // namespace texflow
