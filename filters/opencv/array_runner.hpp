// Runs a pipeline on OpenCV's arrays.
#pragma once

#include <texflow/pipeline.hpp>

#include "filters/opencv/array.hpp"

namespace texflow::ocv {

/// A call's arguments.
struct Arrays {
  std::span<const cv::_InputArray> inputs;
  std::span<const cv::_OutputArray> outputs;
  int reach = 0;  ///< How far into a ROI's parent the first input may be read.

  [[nodiscard]] Site site() const;
};

/// One thread at a time may use it.
class ArrayRunner {
 public:
  /// `variable` is the parameter that `set` changes.
  ArrayRunner(const Pipeline& pipeline, const Site& site, std::optional<Parameter> variable = {});

  [[nodiscard]] const Site& site() const { return site_; }
  void set(const std::vector<double>& values) { runner_.set(variable_.value(), values); }
  void run(const Arrays& arrays);

 private:
  std::vector<Array> create_outputs(const std::vector<View>& inputs, std::span<const cv::_OutputArray> outputs);
  View detour(std::size_t output, const View& like);
  void finish(const std::vector<Array>& sources, const std::vector<Array>& results);

  Pipeline pipeline_;
  Site site_;
  std::optional<Parameter> variable_;
  std::vector<Format> output_formats_;
  std::vector<Size> input_sizes_;
  std::vector<Size> output_sizes_;
  /// Where an output that overlaps an input is written first. They outlive the runner, which waits for the work.
  std::vector<std::optional<DeviceImage>> detours_;
  Runner runner_;
};

}  // namespace texflow::ocv
