#include <texflow/threshold.hpp>

#include "filters/catalog/declaration.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Threshold::Mode> =
    "binary|binary_inverted|truncate|to_zero|to_zero_inverted";
template <>
inline constexpr std::string_view enum_names<Threshold::Method> = "fixed|otsu|triangle";
template <>
inline constexpr std::string_view enum_names<AdaptiveThreshold::Method> = "mean|gaussian";
template <>
inline constexpr std::string_view enum_names<Compare::Relation> =
    "equal|greater|greater_or_equal|less|less_or_equal|not_equal";

namespace {

/// Text has no further images to stand for the bounds.
struct InGivenRange : InRange {
  explicit InGivenRange(const Options& options) : InRange(options) {
    require(input_count() == 1, "in_range: give low and high");
  }
};

}  // namespace

void declare_threshold(std::vector<StageDeclaration>& stages) {
  Declare<Threshold> threshold(stages, "threshold", Role::colour, "Compares each sample with a level.");
  stages.back().defaults = Threshold::Options{.keep_alpha = true};
  threshold.key("level", &Threshold::Options::level, "Samples above it pass. Default: 127.5.", Units::pixel)
      .key("value", &Threshold::Options::value, "What the binary modes give besides 0. Default: 255.", Units::pixel)
      .key("mode", &Threshold::Options::mode, "OpenCV's threshold type.")
      .key("method", &Threshold::Options::method, "otsu and triangle find a level for each channel of 8 or 16 bits.")
      .key("keep_alpha", &Threshold::Options::keep_alpha, "Leaves alpha alone. In C++ the default is false.")
      .channels_apart()
      .measures([](const Threshold::Options& options) { return options.method != Threshold::Method::fixed; })
      .example("color to=grey | threshold level=120")
      .reference("cv::threshold, identical. A NaN is not above the level.");
  using Adaptive = AdaptiveThreshold::Options;
  Declare<AdaptiveThreshold>(stages, "adaptive_threshold", Role::spatial,
                             "Compares each sample with the mean around it, as for a page in uneven light.")
      .key("size", &Adaptive::size, "The window's side: odd, and 3 or more.")
      .key("offset", &Adaptive::offset, "How far below the mean the level lies.", Units::pixel)
      .key("method", &Adaptive::method, "How the window is weighed.")
      .key("value", &Adaptive::value, "What a sample above its level becomes. Default: 255.", Units::pixel)
      .key("inverted", &Adaptive::inverted, "Those become 0, and the others value.")
      .keeps_flat_if([](const Adaptive& /*options*/) { return false; })
      .channels_apart()
      .example("color to=grey | adaptive_threshold size=15 offset=12")
      .reference(
          "cv::adaptiveThreshold, identical, but where a mean lies within 0.0001 of a half: above a size of 9 for "
          "gaussian, and of 125 for mean. No sample is above the mean of a window that holds a NaN.");
  Declare<InGivenRange>(stages, "in_range", Role::colour,
                        "Makes a mask of the pixels whose channels all lie in a range.")
      .key("low", &InRange::Options::low, "One number, or one for each channel. Required.", Units::pixel)
      .key("high", &InRange::Options::high, "Likewise. Both ends belong to the range.", Units::pixel)
      .tests_colours([](const InRange::Options& options) {
        return options.low.initial().size() % 2 == 1 && options.high.initial().size() % 2 == 1;
      })
      .example("color to=rgb | in_range low=0,0,140 high=160,255,255")
      .reference("cv::inRange, identical. A NaN is in no range.");
  Declare<Compare>(stages, "compare", "Makes a mask that is 255 where the first image has a relation to the second.")
      .key("relation", &Compare::Options::relation, "The relation.")
      .key("value", &Compare::Options::value, "Stands for the second image.", Units::pixel);
  Declare<ThresholdLevel>(stages, "threshold_level", "Finds a level for each channel.", FilterResult::value)
      .key("method", &ThresholdLevel::Options::method, "otsu or triangle.");
}

}  // namespace texflow::text
