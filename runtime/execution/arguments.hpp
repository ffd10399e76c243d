// A runner's values for the kernels of a plan: argument blocks on the host, and tables on the device.
#pragma once

#include "runtime/execution/pipeline.hpp"
#include "runtime/kernel/launch.hpp"

namespace texflow::execution {

class PlanArguments {
 public:
  /// Takes up another plan. The memory for tables stays, so that new sizes allocate nothing.
  void reset(std::shared_ptr<const LoadedPlan> plan);

  /// Brings the values up to date, and queues the tables' upload if they changed. `version` counts changes of `values`.
  void update(const kernel::ParameterValues& values, std::uint64_t version, backend::Context& context,
              backend::Queue& queue);

  [[nodiscard]] const std::shared_ptr<const LoadedPlan>& plan() const { return plan_; }
  [[nodiscard]] std::span<std::byte> block(int kernel) { return kernels_[kernel].block; }
  [[nodiscard]] kernel::TablePlace tables(int kernel) const;
  [[nodiscard]] bool has_tables() const { return uploaded_ && !uploaded_->empty(); }
  /// Adds the tables' memory to `owners`. It is then never written again, since a captured graph reads it.
  void share(std::vector<backend::Allocation>& owners);

 private:
  void upload(std::shared_ptr<const std::vector<std::byte>> tables, backend::Context& context, backend::Queue& queue);

  std::shared_ptr<const LoadedPlan> plan_;
  std::optional<std::uint64_t> version_;
  std::vector<kernel::PackedArguments> kernels_;
  std::vector<int> offsets_;
  std::shared_ptr<const std::vector<std::byte>> uploaded_;
  backend::Allocation memory_;
  std::size_t capacity_ = 0;
};

}  // namespace texflow::execution
