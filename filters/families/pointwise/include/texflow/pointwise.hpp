// Stages that change each pixel alone. Next to another stage they cost no kernel and no intermediate.
#pragma once

#include <texflow/arithmetic.hpp>

namespace texflow {

/// `cv::Mat::convertTo`: `value * scale + offset`, rounded to nearest even and saturated.
class TEXFLOW_API Convert : public Filter {
 public:
  struct Options {
    std::optional<Depth> to{};  ///< The result's depth. Default: the input's.
    Number scale = 1;           ///< Multiplies every sample.
    Number offset{};            ///< In the result's own units.
    bool rescale = false;       ///< First maps white to white: 255, 65535, 32767, or 1 for floats.
  };
  explicit Convert(const Options& options);
};

/// `cv::cvtColor` between channel orders. Added alpha is opaque.
class TEXFLOW_API Color : public Filter {
 public:
  /// What the channels are, first to last.
  enum class Order : std::uint8_t { grey, grey_alpha, rgb, rgba, bgr, bgra };
  struct Options {
    std::optional<Order> from{};  ///< Default: grey, grey_alpha, rgb or rgba, by the number of channels.
    Order to = Order::rgb;        ///< The result's channels.
  };
  explicit Color(const Options& options);
};

/// Multiplies colours by alpha, the last of two or four channels.
class TEXFLOW_API Premultiply : public Filter {
 public:
  struct Options {};
  Premultiply() : Premultiply(Options{}) {}
  explicit Premultiply(const Options& options);
};

/// Divides colours by alpha. A transparent pixel becomes 0.
class TEXFLOW_API Unpremultiply : public Filter {
 public:
  struct Options {};
  Unpremultiply() : Unpremultiply(Options{}) {}
  explicit Unpremultiply(const Options& options);
};

/// Runs a filter on premultiplied floats, in the image's own units, so that transparent pixels lend no colour and
/// faint ones keep theirs. Images with one or three channels go straight through the filter.
/// Every input of the first one's format counts as colours, so give `Remap` two maps for an `f32x2` image. A result
/// of another format counts as data, such as a gradient, and stays premultiplied.
class TEXFLOW_API Premultiplied : public Filter {
 public:
  explicit Premultiplied(const Filter& filter);
};

/// Decodes sRGB into linear light. Alpha, the last of two or four channels, is only rescaled.
class TEXFLOW_API ToLinear : public Filter {
 public:
  struct Options {
    Depth to = Depth::f32;  ///< The result's depth.
  };
  ToLinear() : ToLinear(Options{}) {}
  explicit ToLinear(const Options& options);
};

/// Encodes linear light as sRGB.
class TEXFLOW_API ToSrgb : public Filter {
 public:
  struct Options {
    std::optional<Depth> to{};  ///< The result's depth. Default: the input's.
  };
  ToSrgb() : ToSrgb(Options{}) {}
  explicit ToSrgb(const Options& options);
};

/// `value * gain + bias`. Each is one number, or one for each channel; channels beyond a longer list stay as they are.
class TEXFLOW_API Gain : public Filter {
 public:
  struct Options {
    Numbers gain = 1;         ///< Multiplies the samples.
    Numbers bias = 0;         ///< In the pixels' own units.
    bool keep_alpha = false;  ///< A single number leaves the last of two or four channels alone.
  };
  explicit Gain(const Options& options);
};

}  // namespace texflow
