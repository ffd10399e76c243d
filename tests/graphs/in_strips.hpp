#pragma once

#include <texflow/strips.hpp>

#include "tests/support/pictures.hpp"

namespace texflow::test {

/// Every output, from sources and sinks. Throws if a sink's rows do not come in order, each once.
inline std::vector<cv::Mat> outputs_in_strips(const Pipeline& pipeline, const std::vector<cv::Mat>& inputs,
                                              const StripOptions& options) {
  const auto mat_of = [](const View& rows) {
    return cv::Mat(rows.size().height, rows.size().width, cv_type(rows.format()),
                   static_cast<std::byte*>(rows.handle()) + rows.offset());
  };
  std::vector<RowSource> sources;
  sources.reserve(inputs.size());
  for (const cv::Mat& input : inputs) {
    sources.push_back({size_of(input), [&](int top, const View& rows) {
                         input.rowRange(top, top + rows.size().height).copyTo(mat_of(rows));
                       }});
  }
  std::vector<cv::Mat> outputs(pipeline.output_formats().size());
  std::vector<RowSink> sinks;
  sinks.reserve(outputs.size());
  for (cv::Mat& output : outputs) {
    sinks.emplace_back([&](int top, const View& rows) {
      if (top != output.rows) throw std::logic_error("a sink's rows are out of order");
      output.push_back(mat_of(rows));
    });
  }
  run_in_strips(pipeline, sources, sinks, options);
  return outputs;
}

}  // namespace texflow::test
