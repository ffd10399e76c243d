// Filters that decide by comparing samples. A comparison with a NaN is false, but for `not_equal`.
#pragma once

#include <texflow/graph.hpp>

namespace texflow {

/// `cv::threshold`, in each channel.
class TEXFLOW_API Threshold : public Filter {
 public:
  /// What a sample above the level becomes, and what the others do.
  enum class Mode : std::uint8_t {
    binary,            ///< `value`; 0.
    binary_inverted,   ///< 0; `value`.
    truncate,          ///< The level; themselves.
    to_zero,           ///< Itself; 0.
    to_zero_inverted,  ///< 0; themselves.
  };
  /// Where the level comes from.
  enum class Method : std::uint8_t {
    fixed,     ///< The option `level`.
    otsu,      ///< It parts each channel of u8 or u16 into two classes that differ most.
    triangle,  ///< The foot of each channel's highest peak, for a few objects on a plain ground.
    given,     ///< The first number of a value, such as a `Mean`, which the filter takes as a second image.
  };
  struct Options {
    std::optional<Number> level{};  ///< In the pixels' own units. Default: half of white.
    std::optional<Number> value{};  ///< For the binary modes. Default: white.
    Mode mode = Mode::binary;
    bool keep_alpha = false;  ///< Leaves the last of two or four channels alone. Text has it on.
    Method method = Method::fixed;
  };
  Threshold() : Threshold(Options{}) {}
  explicit Threshold(const Options& options);
};

/// The level that `Threshold` finds by a method, as a value: see <texflow/statistics.hpp>.
class TEXFLOW_API ThresholdLevel : public Filter {
 public:
  struct Options {
    Threshold::Method method = Threshold::Method::otsu;  ///< otsu or triangle.
  };
  ThresholdLevel() : ThresholdLevel(Options{}) {}
  explicit ThresholdLevel(const Options& options);
};

/// `cv::adaptiveThreshold`, in each channel: a sample's level is the mean around it, less `offset`. The mean is
/// rounded to the image's depth, and repeats the edge.
class TEXFLOW_API AdaptiveThreshold : public Filter {
 public:
  /// How the window is weighed.
  enum class Method : std::uint8_t { mean, gaussian };
  struct Options {
    int size = 11;    ///< The window's side: odd, and 3 or more.
    Number offset{};  ///< In the pixels' own units.
    Method method = Method::mean;
    std::optional<Number> value{};  ///< What a sample above its level becomes. Default: white.
    bool inverted = false;          ///< Those become 0, and the others `value`.
  };
  AdaptiveThreshold() : AdaptiveThreshold(Options{}) {}
  explicit AdaptiveThreshold(const Options& options);
};

/// `cv::inRange`: a u8x1 mask that is 255 where every channel lies from `low` to `high`, and 0 elsewhere. Each is one
/// number, or one for each channel. For each that is empty, the filter takes a further image.
class TEXFLOW_API InRange : public Filter {
 public:
  struct Options {
    Numbers low{};   ///< In the pixels' own units.
    Numbers high{};  ///< Likewise.
  };
  explicit InRange(const Options& options);
};

/// `cv::compare`: a u8 mask that is 255 where the relation of the first image to the second holds, in each channel.
class TEXFLOW_API Compare : public Filter {
 public:
  enum class Relation : std::uint8_t { equal, greater, greater_or_equal, less, less_or_equal, not_equal };
  struct Options {
    Relation relation = Relation::equal;
    Numbers value{};  ///< Stands for the second image: one number, or one for each channel.
  };
  explicit Compare(const Options& options);
};

}  // namespace texflow
