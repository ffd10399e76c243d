// Video frames in and out, and a network's tensors. The kernel next to a frame or a tensor absorbs it.
#pragma once

#include <texflow/pointwise.hpp>

namespace texflow {

/// Turns a 4:2:0 frame into colours. It takes the luma plane (u8x1), then the chroma plane (u8x2, U before V), whose
/// sides are half as long, rounded up. With u16 planes, as in P010 and P016, the result is u16 too.
/// As in `cv::cvtColor`, a chroma sample serves its 2x2 pixels, and luma below black counts as black.
class TEXFLOW_API FromNv12 : public Filter {
 public:
  /// The ITU-R recommendation whose matrix the frame uses.
  enum class Standard : std::uint8_t { bt601, bt709, bt2020 };
  enum class Range : std::uint8_t {
    limited,  ///< Luma from 16 to 235 and chroma from 16 to 240.
    full,     ///< Both from 0 to 255.
  };
  /// Whose arithmetic 8-bit frames get.
  enum class Like : std::uint8_t {
    texflow,  ///< The standard's.
    opencv,   ///< `cv::cvtColor`'s fixed point, for bt601 and the limited range. It is within 1 level of that.
  };
  /// The defaults are `cv::COLOR_YUV2RGB_NV12`.
  struct Options {
    Standard standard = Standard::bt601;
    Range range = Range::limited;
    Color::Order to = Color::Order::rgb;  ///< rgb, rgba, bgr or bgra.
    Like like = Like::texflow;
    bool stacked = false;  ///< It takes one image with the chroma below the luma, as `ToNv12` gives.
    bool v_first = false;  ///< V comes before U, as in NV21 and YV12.
  };
  FromNv12() : FromNv12(Options{}) {}
  explicit FromNv12(const Options& options);
};

/// The same for three one-channel planes: luma, U and V.
class TEXFLOW_API FromI420 : public Filter {
 public:
  using Standard = FromNv12::Standard;
  using Range = FromNv12::Range;
  using Like = FromNv12::Like;
  using Options = FromNv12::Options;
  FromI420() : FromI420(Options{}) {}
  explicit FromI420(const Options& options);
};

/// Turns 8-bit colours with even sides into a 4:2:0 frame, as encoders take it: one u8x1 image, half as high again,
/// with the rows of U and V pairs below those of luma. A chroma sample is that of the mean of its 2x2 pixels.
class TEXFLOW_API ToNv12 : public Filter {
 public:
  using Standard = FromNv12::Standard;
  using Range = FromNv12::Range;
  using Like = FromNv12::Like;
  struct Options {
    Standard standard = Standard::bt601;
    Range range = Range::limited;
    std::optional<Color::Order> from{};  ///< rgb, rgba, bgr or bgra. Default: rgb or rgba.
    Like like = Like::texflow;           ///< OpenCV also takes chroma from the top left pixel alone.
    bool v_first = false;                ///< As for `FromNv12`.
  };
  ToNv12() : ToNv12(Options{}) {}
  explicit ToNv12(const Options& options);
};

/// The same with all of U, and then all of V. Two of their rows lie in each row of the result.
class TEXFLOW_API ToI420 : public Filter {
 public:
  using Options = ToNv12::Options;
  ToI420() : ToI420(Options{}) {}
  explicit ToI420(const Options& options);
};

/// `(value - mean) / deviation`, as floats. NaN stays NaN. For a CHW tensor, give the run a `View::planar` of its place
/// in the batch.
class TEXFLOW_API Normalize : public Filter {
 public:
  struct Options {
    Numbers mean{};         ///< In the pixels' own units: one value, or one for each channel. Empty is 0.
    Numbers deviation{};    ///< Likewise. Empty is white, so that results run from 0 to 1.
    Depth to = Depth::f32;  ///< f32, f16 or bf16.
  };
  Normalize() : Normalize(Options{}) {}
  explicit Normalize(const Options& options);
};

}  // namespace texflow
