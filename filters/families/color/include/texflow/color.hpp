// Colour spaces, and other changes of colour.
#pragma once

#include <texflow/pointwise.hpp>

namespace texflow {

/// The spaces of `cv::cvtColor`, with its scales for u8 and for floats.
enum class Space : std::uint8_t {
  hsv,    ///< A turn of hue is 180 in u8, 360 in floats and white otherwise. The other two run from 0 to white.
  hls,    ///< Likewise.
  lab,    ///< CIE L*a*b* under D65. In integers L's 100 is white, and a and b run from -128 at 0 to 127 at white.
  ycrcb,  ///< JPEG's, with the differences around half of white.
  yuv,    ///< Analogue television's, likewise.
};

/// Turns red, green and blue into another space. Alpha stays as a fourth channel.
class TEXFLOW_API ToSpace : public Filter {
 public:
  struct Options {
    Space space = Space::hsv;
    std::optional<Color::Order> from{};  ///< rgb, rgba, bgr or bgra. Default: rgb or rgba.
    bool full_hue = false;               ///< A turn of 8-bit hue is 256, as in `COLOR_RGB2HSV_FULL`.
    bool linear = false;                 ///< For Lab: the colours are linear light, and not sRGB.
    bool drop_alpha = false;             ///< The result has three channels, as in OpenCV.
  };
  explicit ToSpace(const Options& options);
};

/// The way back. Added alpha is opaque.
class TEXFLOW_API FromSpace : public Filter {
 public:
  struct Options {
    Space space = Space::hsv;
    std::optional<Color::Order> to{};  ///< rgb, rgba, bgr or bgra. Default: rgb or rgba, by the number of channels.
    bool full_hue = false;             ///< A turn of 8-bit hue is 255, as in `COLOR_HSV2RGB_FULL`.
    bool linear = false;               ///< As for `ToSpace`.
  };
  explicit FromSpace(const Options& options);
};

/// `cv::transform`: multiplies each pixel by a matrix.
class TEXFLOW_API Transform : public Filter {
 public:
  struct Options {
    /// A row for each channel of the result, with a number for each of the input. A square one that is too small by
    /// alpha leaves that alone.
    Numbers matrix{};
    Numbers offset{};  ///< Added afterwards, in the pixels' own units: one number, or one for each row.
  };
  explicit Transform(const Options& options);
};

/// torchvision's `adjust_brightness`, `adjust_contrast`, `adjust_saturation` and `adjust_hue`, in that order. Colours
/// are clipped after each, and rounded only at the end. It takes grey or RGB, and leaves alpha alone.
class TEXFLOW_API Adjust : public Filter {
 public:
  struct Options {
    Number brightness = 1;  ///< Multiplies the colours.
    Number contrast = 1;    ///< Multiplies their distance from the mean grey of the whole image.
    Number saturation = 1;  ///< Multiplies their distance from the pixel's own grey.
    Number hue{};           ///< Added, in turns: from -0.5 to 0.5.
  };
  explicit Adjust(const Options& options);
};

/// Makes colours of a sensor's one-channel mosaic, bilinearly, as `cv::cvtColor` does. The outermost pixels repeat
/// their neighbours.
class TEXFLOW_API Demosaic : public Filter {
 public:
  /// The colours of the top left 2x2 pixels. OpenCV's `BayerBG` is `rggb`.
  enum class Pattern : std::uint8_t { rggb, grbg, gbrg, bggr };
  struct Options {
    Pattern pattern = Pattern::rggb;
    Color::Order to = Color::Order::rgb;  ///< grey, rgb, rgba, bgr or bgra.
  };
  Demosaic() : Demosaic(Options{}) {}
  explicit Demosaic(const Options& options);
};

}  // namespace texflow
