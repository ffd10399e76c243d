// Queues a pipeline's plans on one stream.
#pragma once

#include "runtime/execution/arguments.hpp"
#include "runtime/execution/scratch.hpp"

namespace texflow::execution {

class RunnerState {
 public:
  /// Without a stream, it makes its own.
  explicit RunnerState(std::shared_ptr<PipelineState> pipeline, const std::optional<Stream>& stream = {});
  RunnerState(const RunnerState&) = delete;
  RunnerState& operator=(const RunnerState&) = delete;
  ~RunnerState();

  void set(const Parameter& parameter, const std::vector<double>& values);
  void enqueue(std::span<const View> inputs, std::span<const View> outputs);
  void wait() { queue_->wait(); }

  [[nodiscard]] const Stream& stream() const { return stream_; }
  /// What the backend bound in the last run: each kernel's reads, then its write.
  [[nodiscard]] std::vector<Storage> bound_storages() const;

 private:
  PlanArguments& arguments_for(const planner::Request& request);
  void check_overlaps(const planner::Plan& plan, std::span<const View> inputs, std::span<const View> outputs) const;
  void queue_plan(PlanArguments& arguments, std::span<const View> inputs, std::span<const View> outputs);
  void keep_alive(PlanArguments& arguments);
  void release_textures();

  std::shared_ptr<PipelineState> pipeline_;
  backend::Context& context_;
  std::shared_ptr<backend::Queue> queue_;
  Stream stream_;
  kernel::ParameterValues values_;
  std::uint64_t version_ = 0;

  Scratch scratch_;
  kernel::Binder binder_;
  std::list<PlanArguments> arguments_;         ///< The last used first.
  std::vector<backend::Allocation> captured_;  ///< What CUDA graphs refer to.

  // Kept between runs, so that a warm one allocates no host memory either.
  CheckedViews checked_;
  std::vector<kernel::LocatedImage> located_;
  std::vector<std::vector<kernel::BoundImage>> bound_;  ///< For each kernel.
};

}  // namespace texflow::execution
