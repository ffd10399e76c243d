// What stands behind a `texflow.Pipeline`: its graph, compiled for each set of formats and each device that it meets.
#pragma once

#include <texflow/io/tensors.hpp>

#include "apps/python/native/job.hpp"

namespace texflow::python {

class Programs final : public ProgramSource {
 public:
  /// `build` takes a graph and its inputs, and adds the parameters and the outputs. `results` has a `FilterResult` for
  /// each output. An empty `device` follows the arrays.
  Programs(nb::callable build, std::vector<int> results, std::string device, const std::string& storage,
           bool reproducible, bool fuse, double tune_seconds);

  std::shared_ptr<Program> program(std::span<const PixelType> inputs, const Place& place) override;
  /// It is made once for each program.
  io::TensorLoader loader(const Program& program);

 private:
  struct Entry {
    std::vector<PixelType> inputs;
    int gpu;
    std::shared_ptr<Program> program;
    std::optional<io::TensorLoader> loader{};
  };

  nb::callable build_;
  std::vector<int> results_;
  std::string device_;
  CompileOptions options_;
  std::vector<Entry> entries_;
};

std::vector<Setting> settings_of(const nb::tuple& given);

}  // namespace texflow::python
