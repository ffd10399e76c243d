// Queues a pipeline's plans on one stream.
#pragma once

#include "runtime/execution/overlaps.hpp"
#include "runtime/execution/scratch.hpp"
#include "runtime/execution/survey.hpp"

namespace texflow::execution {

class RunnerState {
 public:
  /// Without a stream, it makes its own.
  explicit RunnerState(std::shared_ptr<PipelineState> pipeline, const std::optional<Stream>& stream = {});
  RunnerState(const RunnerState&) = delete;
  RunnerState& operator=(const RunnerState&) = delete;
  ~RunnerState();

  void set(const Parameter& parameter, std::span<const double> values) { parameters_.set(parameter, values); }
  /// Those of the first parameters, in the graph's order.
  void set_all(const kernel::ParameterValues& values);
  void enqueue(const Items& items);
  /// It waits if a view is in host memory, and runs those in strips that the device cannot hold.
  void run(const Items& items);
  void wait() { queue_->wait(); }

  [[nodiscard]] const Stream& stream() const { return stream_; }
  /// What the backend bound in the last run: each kernel's reads, then its write.
  [[nodiscard]] std::vector<Storage> bound_storages();

 private:
  /// A plan, with this runner's tables for it. The next plan to take its place keeps their memory.
  struct ReadyPlan {
    explicit ReadyPlan(backend::Context& context) : dispatch(context) {}
    std::shared_ptr<const LoadedPlan> loaded;
    kernel::Dispatch dispatch;
  };

  ReadyPlan& make_ready(const std::shared_ptr<const LoadedPlan>& plan);
  void find_plans(const Items& items);
  void queue_groups(const Items& items);
  /// The item's sizes, by the ids of the plan's rules. They last until the next call.
  std::span<const Size> sizes_in(const planner::Plan& plan, int item, const kernel::ParameterValues& values);
  /// For a plan that other values of the parameters would take, so that a warm runner allocates nothing then.
  void reserve_scratch(const planner::Plan& plan, const Items& items, std::span<const int> waiting);
  /// Works out the values and the scratch for as many of the `waiting` as make a wave, and returns those.
  std::span<const int> fill_wave(ReadyPlan& ready, const Items& items, std::span<const int> waiting);
  void rehearse(const Items& items);
  void queue_wave(ReadyPlan& ready, const Items& items, std::span<const int> wave);
  void transfer(const planner::Plan& plan, const Items& items, std::span<const int> wave, bool uploads);
  void keep_alive(ReadyPlan& ready);
  void release_textures();

  std::shared_ptr<PipelineState> pipeline_;
  backend::Context& context_;
  std::shared_ptr<backend::Queue> queue_;
  Stream stream_;
  ItemParameters parameters_;

  Scratch scratch_;
  kernel::Binder binder_;
  std::size_t textures_in_last_run_ = 0;
  Recent<ReadyPlan> ready_{16};
  std::vector<backend::Allocation> captured_;  ///< What CUDA graphs refer to.

  // Kept between runs, so that a warm one allocates no host memory either.
  Survey survey_;
  OverlapCheck overlaps_;
  std::vector<std::shared_ptr<const LoadedPlan>> plans_;  ///< For each group.
  std::vector<Size> item_sizes_;
  std::vector<Size> wave_sizes_;  ///< For each item of the wave, by the ids of the plan's rules.
};

}  // namespace texflow::execution
