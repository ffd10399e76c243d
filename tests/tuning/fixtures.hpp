#pragma once

#include <filesystem>
#include <texflow/graph.hpp>
#include <texflow/log.hpp>

namespace texflow::test {

/// While it exists, tuning records go to an empty folder and warnings are collected. Compiled kernels stay shared.
class OwnRecords {
 public:
  OwnRecords();
  OwnRecords(const OwnRecords&) = delete;
  OwnRecords& operator=(const OwnRecords&) = delete;
  ~OwnRecords();

  /// The warnings since the last call, a line each.
  std::string take_warnings() { return std::exchange(warnings_, {}); }

 private:
  std::filesystem::path folder_;
  std::string previous_folder_;
  LogHandler previous_handler_;
  std::string warnings_;
};

/// A variant of `shift_left`, which evaluates this expression of `x` and `y`.
struct ShiftVariant {
  std::string name;
  std::string expression = "src_at(x + 1, y)";
};

/// Moves an image one pixel to the left, with a replicated border. Its general variant is right; these may not be.
/// An `exact` one claims that all its variants give the same bytes.
Filter shift_left(const std::string& name, const std::vector<ShiftVariant>& variants, bool exact = false);

}  // namespace texflow::test
