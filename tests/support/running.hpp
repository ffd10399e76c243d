// Runs pipelines on OpenCV's matrices.
#pragma once

#include <texflow/graph.hpp>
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

/// The filter as a pipeline that takes images of these formats.
inline Pipeline compile_for_inputs(const Filter& filter, const std::vector<cv::Mat>& inputs, const Device& device,
                                   const CompileOptions& options = {}) {
  Graph graph;
  std::vector<Node> nodes;
  for (const cv::Mat& input : inputs) nodes.push_back(graph.input(format_of(input)));
  graph.output(filter(nodes));
  return graph.compile(device, options);
}

inline cv::Mat filtered(const Filter& filter, const std::vector<cv::Mat>& inputs, const Device& device) {
  return outputs_of(compile_for_inputs(filter, inputs, device), inputs).front();
}

inline int launches_in(const PlanReport& plan) {
  int launches = 0;
  for (const KernelReport& kernel : plan.kernels) launches += kernel.launches;
  return launches;
}

}  // namespace texflow::test
