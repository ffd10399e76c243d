// A decoder's frames in and a network's tensors out. The kernel next to either absorbs it.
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
  /// The defaults are `cv::COLOR_YUV2RGB_NV12`.
  struct Options {
    Standard standard = Standard::bt601;
    Range range = Range::limited;
    Color::Order to = Color::Order::rgb;  ///< rgb, rgba, bgr or bgra.
  };
  FromNv12() : FromNv12(Options{}) {}
  explicit FromNv12(const Options& options);
};

/// The same for three one-channel planes: luma, U and V.
class TEXFLOW_API FromI420 : public Filter {
 public:
  using Standard = FromNv12::Standard;
  using Range = FromNv12::Range;
  using Options = FromNv12::Options;
  FromI420() : FromI420(Options{}) {}
  explicit FromI420(const Options& options);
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
