// What the references of the filters with a window and a border share.
#pragma once

#include "runtime/core/numbers.hpp"
#include "tests/support/conformance.hpp"

namespace texflow::test {

/// Another value in each channel, exact at every depth. Empty for the other borders.
inline std::vector<double> value_beyond(Border border, Format format) {
  if (border != Border::constant) return {};
  std::vector<double> value{200, 16, 96, 255};
  value.resize(channels_of(format));
  for (double& channel : value) channel /= is_float(depth_of(format)) ? 256 : 1;
  return value;
}

/// Runs an OpenCV filter with any border, also those that it refuses: on 8 bits as they are, on the rest in double.
template <class Operation>
cv::Mat with_border(const cv::Mat& input, Size reach, Border border, const std::vector<double>& value,
                    Operation operation) {
  cv::Mat whole = extended(input, {reach.width, reach.height, reach.width, reach.height}, border, value);
  if (input.depth() == CV_8U) whole.convertTo(whole, CV_8U);
  cv::Mat result;
  operation(whole, result);
  return result({reach.width, reach.height, input.cols, input.rows});
}

/// Adds a case for each awkward size, and samples their place and whether they have a margin.
template <class MakeCase>
void add_at_awkward_sizes(Sample& sample, Format format, Content content, MakeCase make_case) {
  const Place place = sample.place();
  const bool has_margin = sample.one_of({false, false, true});
  const Margin margin = has_margin ? Margin{3, 1, 2, 5} : Margin{};
  for (const Size size : awkward_sizes(format)) {
    Case made = make_case(
        picture({margin.left + size.width + margin.right, margin.top + size.height + margin.bottom}, format, content));
    made.place = place;
    made.margin = margin;
    sample.add(std::move(made));
  }
}

}  // namespace texflow::test
