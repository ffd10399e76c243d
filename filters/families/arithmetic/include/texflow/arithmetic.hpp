// Arithmetic on the samples of images, and their channels taken apart and put together. All of it is pointwise, so
// next to another stage it costs no kernel. Images must have one size.
//
// Sums, differences, extremes and bits of s32 are exact. Its other results pass through 32-bit floats.
#pragma once

#include <texflow/graph.hpp>

namespace texflow {

/// For filters with two operands: two images of one format, or an image and `value`.
struct ArithmeticOptions {
  /// Stands for the second image: one number, or one for each channel. In a sum or a difference of integers it is
  /// rounded first, as in OpenCV.
  Numbers value{};
  bool value_first = false;   ///< `value` stands for the first image instead.
  std::optional<Depth> to{};  ///< The result's depth. With it, the images' depths may differ. Default: theirs.
};

/// The same, for products and quotients.
struct ProductOptions {
  Number scale = 1;  ///< Multiplies the result.
  Numbers value{};
  bool value_first = false;
  std::optional<Depth> to{};
};

/// `cv::add`.
class TEXFLOW_API Add : public Filter {
 public:
  using Options = ArithmeticOptions;
  Add() : Add(Options{}) {}
  explicit Add(const Options& options);
};

/// `cv::subtract`.
class TEXFLOW_API Subtract : public Filter {
 public:
  using Options = ArithmeticOptions;
  Subtract() : Subtract(Options{}) {}
  explicit Subtract(const Options& options);
};

/// `cv::absdiff`.
class TEXFLOW_API AbsDiff : public Filter {
 public:
  using Options = ArithmeticOptions;
  AbsDiff() : AbsDiff(Options{}) {}
  explicit AbsDiff(const Options& options);
};

/// `cv::min`. Where either is NaN, it gives the first.
class TEXFLOW_API Min : public Filter {
 public:
  using Options = ArithmeticOptions;
  Min() : Min(Options{}) {}
  explicit Min(const Options& options);
};

/// `cv::max`. Where either is NaN, it gives the first.
class TEXFLOW_API Max : public Filter {
 public:
  using Options = ArithmeticOptions;
  Max() : Max(Options{}) {}
  explicit Max(const Options& options);
};

/// `cv::magnitude`: the length of the vector (first, second).
class TEXFLOW_API Magnitude : public Filter {
 public:
  using Options = ArithmeticOptions;
  Magnitude() : Magnitude(Options{}) {}
  explicit Magnitude(const Options& options);
};

/// `cv::multiply`.
class TEXFLOW_API Multiply : public Filter {
 public:
  using Options = ProductOptions;
  Multiply() : Multiply(Options{}) {}
  explicit Multiply(const Options& options);
};

/// `cv::divide`. Dividing by 0 gives 0 in an integer result.
class TEXFLOW_API Divide : public Filter {
 public:
  using Options = ProductOptions;
  Divide() : Divide(Options{}) {}
  explicit Divide(const Options& options);
};

/// `cv::addWeighted`: `first * alpha + second * beta + gamma`.
class TEXFLOW_API Blend : public Filter {
 public:
  struct Options {
    Number alpha = 0.5;         ///< The first image's weight.
    Number beta = 0.5;          ///< The second's.
    Number gamma{};             ///< In the pixels' own units.
    std::optional<Depth> to{};  ///< As in `ArithmeticOptions`.
  };
  Blend() : Blend(Options{}) {}
  explicit Blend(const Options& options);
};

/// `cv::convertScaleAbs`: the magnitude of `value * scale + offset`.
class TEXFLOW_API Abs : public Filter {
 public:
  struct Options {
    Number scale = 1;           ///< Multiplies every sample.
    Number offset{};            ///< In the result's own units.
    std::optional<Depth> to{};  ///< The result's depth. Default: the input's.
  };
  Abs() : Abs(Options{}) {}
  explicit Abs(const Options& options);
};

/// `cv::bitwise_and` and its kin, on the bits of integers or of f32.
class TEXFLOW_API Bitwise : public Filter {
 public:
  enum class Operation : std::uint8_t {
    both,    ///< And.
    either,  ///< Or.
    differ,  ///< Exclusive or.
    invert,  ///< Not. It takes one image.
  };
  struct Options {
    Operation operation = Operation::both;
    Numbers value{};  ///< Stands for the second image, as it would be stored there.
  };
  explicit Bitwise(const Options& options);
};

/// `cv::copyTo` with a mask. It takes a mask, the image to show where that is not 0, and the image to show elsewhere.
/// The mask has one channel, or as many as the images.
class TEXFLOW_API Select : public Filter {
 public:
  struct Options {
    Numbers otherwise{};  ///< Stands for the last image: one number, or one for each channel.
  };
  Select() : Select(Options{}) {}
  explicit Select(const Options& options);
};

/// Some of an image's channels, in any order: `cv::extractChannel`, and one plane of `cv::split`.
class TEXFLOW_API Channels : public Filter {
 public:
  struct Options {
    std::vector<int> pick{};  ///< One to four of the input's, counted from 0.
  };
  explicit Channels(const Options& options);
};

/// `cv::split`: one image for each channel.
TEXFLOW_API std::vector<Node> split_channels(const Node& image);

/// `cv::merge`: the channels of all its images, which have one depth, and four channels at most between them.
class TEXFLOW_API Merge : public Filter {
 public:
  struct Options {
    int images = 3;  ///< How many it takes.
  };
  Merge() : Merge(Options{}) {}
  explicit Merge(const Options& options);
};

}  // namespace texflow
