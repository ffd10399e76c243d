// Runs a pipeline on OpenCV's arrays.
#pragma once

#include <texflow/pipeline.hpp>

#include "filters/faces/opencv/array.hpp"

namespace texflow::ocv {

/// A call's arguments.
struct Arrays {
  std::span<const cv::_InputArray> inputs;
  std::span<const cv::_OutputArray> outputs;
  Margin reach{};  ///< As in `calls::Call`.
  bool includes_reach = false;

  [[nodiscard]] Site site() const;
};

/// One thread at a time may use it.
class ArrayRunner {
 public:
  ArrayRunner(calls::CompiledCall compiled, const Site& site);

  [[nodiscard]] const Site& site() const { return site_; }
  void set_values(const calls::Call& call) { compiled_.set_values(runner_, call); }
  void run(const Arrays& arrays);

 private:
  std::vector<Array> create_outputs(const std::vector<View>& inputs, std::span<const cv::_OutputArray> outputs);
  View detour(std::size_t output, const View& like);
  void finish(const std::vector<Array>& sources, const std::vector<Array>& results);

  calls::CompiledCall compiled_;
  Site site_;
  std::vector<Size> input_sizes_;
  std::vector<Size> output_sizes_;
  /// Where an output that overlaps an input is written first. They outlive the runner, which waits for the work.
  std::vector<std::optional<DeviceImage>> detours_;
  Runner runner_;
};

}  // namespace texflow::ocv
