// CV-CUDA is published as a Python package without headers, so it runs in a Python process beside the benchmark.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "apps/bench/results/results.hpp"
#include "runtime/core/source.hpp"

namespace texflow::bench::cvcuda {

/// Answers each job with the fastest right way to do it, until this process ends.
class Script {
 public:
  /// It starts at once, since importing PyTorch takes seconds.
  explicit Script(const Source& source);

  /// Nothing if `python3` cannot import what the script needs.
  [[nodiscard]] std::optional<Measurement> measure(const nlohmann::json& job) const;

 private:
  int socket_;
};

}  // namespace texflow::bench::cvcuda
