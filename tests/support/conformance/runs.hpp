// From a family to its single runs: one case on one device with one variant.
#pragma once

#include <future>

#include "tests/support/conformance.hpp"

namespace texflow::test {

struct Run {
  std::shared_ptr<const Case> tested;
  std::shared_future<cv::Mat> reference;  ///< Computed by the first run that asks.
  Pipeline pipeline;
  std::string variant;
  bool batched = false;  ///< As two items of one launch.

  [[nodiscard]] std::vector<Size> input_sizes() const;
  /// The case, device, formats, sizes, place, storage and variant.
  [[nodiscard]] std::string label() const;
};

/// The family's choices and, last, the device's storages.
std::vector<Axis> axes_of(const Family& family, const Device& device);
/// Of those axes, pairwise. Each device gets another sample.
std::vector<Combination> combinations_of(const Family& family, const Device& device);

/// Fails the test for each case that cannot be planned.
std::vector<Run> runs_of(const Family& family, const Device& device, const Combination& combination);

struct KernelFile {
  std::string path;
  std::string variant;  ///< Empty for a stage's general function.
  bool shares_memory = false;
};

/// The files of the variants and the stages that a run uses.
std::vector<KernelFile> kernel_files(const Run& run);

/// Checks the storages, the guards and the pixels. Throws what is wrong.
void verify(const Run& run);
/// For devices that give no pixels to check.
void only_run(const Run& run);

/// Does `work` for each run, on all cores, and fails the test with a line for each that throws. Gives the number of
/// runs that `TEXFLOW_TEST_ONLY` and `TEXFLOW_TEST_MAX_PIXELS` left.
std::size_t check_runs(const std::vector<Run>& runs, void (*work)(const Run&));

}  // namespace texflow::test
