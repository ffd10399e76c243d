// From a family to its single runs: one case on one device with one variant.
#pragma once

#include <future>

#include "tests/support/conformance.hpp"
#include "tests/support/conformance/combinations.hpp"

namespace texflow::test {

struct Run {
  std::shared_ptr<const Case> tested;
  std::shared_future<cv::Mat> reference;  ///< Computed by the first run that asks.
  Pipeline pipeline;
  std::string variant;

  [[nodiscard]] std::vector<Size> input_sizes() const;
  /// The case, device, formats, sizes, place, storage and variant.
  [[nodiscard]] std::string label() const;
};

/// Of the family's choices and, last, the device's storages. Each device gets another sample.
std::vector<Combination> combinations_of(const Family& family, const Device& device);

/// Fails the test for each case that cannot be planned.
std::vector<Run> runs_of(const Family& family, const Device& device, const Combination& combination);

/// Checks the storages, the guards and the pixels. Throws what is wrong.
void verify(const Run& run);
/// For described devices, which have no pixels to check.
void only_compile(const Run& run);

/// Does `work` for each run, on all cores, and fails the test with a line for each that throws.
void check_runs(const std::vector<Run>& runs, void (*work)(const Run&));

}  // namespace texflow::test
