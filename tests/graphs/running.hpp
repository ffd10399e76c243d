#pragma once

#include <texflow/pipeline.hpp>

#include "tests/support/pictures.hpp"

namespace texflow::test {

/// Runs on host images and gives every output.
inline std::vector<cv::Mat> outputs_of(const Pipeline& pipeline, Runner& runner, const std::vector<cv::Mat>& inputs) {
  std::vector<View> sources;
  std::vector<Size> sizes;
  for (const cv::Mat& input : inputs) sizes.push_back(sources.emplace_back(view_of(input)).size());
  std::vector<cv::Mat> outputs;
  std::vector<View> results;
  for (const Size size : pipeline.output_sizes(sizes)) {
    outputs.emplace_back(size.height, size.width, cv_type(pipeline.output_formats()[outputs.size()]));
    results.push_back(view_of(outputs.back()));
  }
  runner.run(sources, results);
  return outputs;
}

inline std::vector<cv::Mat> outputs_of(const Pipeline& pipeline, const std::vector<cv::Mat>& inputs) {
  Runner runner = pipeline.runner();
  return outputs_of(pipeline, runner, inputs);
}

inline int launches_in(const PlanReport& plan) {
  int launches = 0;
  for (const KernelReport& kernel : plan.kernels) launches += kernel.launches;
  return launches;
}

}  // namespace texflow::test
