#include "runtime/execution/pass_runner.hpp"

#include <deque>
#include <future>

#include "runtime/core/host_rows.hpp"
#include "runtime/execution/runner.hpp"

namespace texflow::execution {
namespace {

using kernel::Rows;

/// Strips take turns on two sets of buffers and two queues. So one is transferred while another is filtered, and
/// meanwhile the next is read and the last is written.
class PassRunner {
 public:
  PassRunner(const planner::Pass& pass, const std::shared_ptr<PipelineState>& pipeline, const StripInputs& inputs,
             const std::vector<RowSink>& sinks)
      : pass_(pass), inputs_(inputs), sinks_(sinks), device_(pipeline->device()) {
    std::vector<int> tallest(pass.images.size());
    for (int strip = 0; strip < pass.strips; ++strip) {
      for (std::size_t image = 0; const Rows rows : pass.rows_in(strip)) {
        tallest[image] = std::max(tallest[image], rows.count());
        ++image;
      }
    }
    const auto allocate = [&](int image) {
      const Size size{pass.images[image].size.width, tallest[image]};
      const Format format = pass.graph.vertices[image].format;
      const bool repays_pinning = pass.strips > 4 && device_.info().kind != DeviceKind::cpu;
      return repays_pinning ? device_.allocate_pinned(size, format) : Image(size, format);
    };
    for (int turn = 0; turn < std::min(pass.strips, 2); ++turn) {
      runners_.emplace_back(pipeline);
      for (const int input : pass.graph.inputs)
        read_[turn].push_back(inputs.in_memory.contains(pass.images[input].vertex) ? Image() : allocate(input));
      for (const int output : pass.graph.outputs) made_[turn].push_back(allocate(output));
    }
  }

  void run(const kernel::ParameterValues& parameters) {
    for (RunnerState& runner : runners_) runner.set_all(parameters);
    // A future waits in its destructor, so nothing outlives a failure.
    std::future<std::vector<View>> reading = std::async(std::launch::deferred, &PassRunner::read, this, 0);
    std::future<void> writing = std::async(std::launch::deferred, [] {});
    for (int strip = 0; strip <= pass_.strips; ++strip) {
      writing.get();
      if (strip < pass_.strips) enqueue(strip, reading.get());
      if (strip > 0) runners_[(strip - 1) % 2].wait();
      if (strip + 1 < pass_.strips) reading = std::async(std::launch::async, &PassRunner::read, this, strip + 1);
      const bool writes_here = strip == 0 || strip == pass_.strips;
      writing = std::async(writes_here ? std::launch::deferred : std::launch::async, [this, strip] {
        if (strip > 0) write(strip - 1);
      });
    }
    writing.get();
  }

 private:
  std::vector<View> read(int strip) {
    const std::vector<Rows> now = pass_.rows_in(strip);
    const std::vector<Rows> before = strip > 0 ? pass_.rows_in(strip - 1) : std::vector<Rows>(now.size());
    std::vector<View> views;
    for (const int input : pass_.graph.inputs) {
      const int vertex = pass_.images[input].vertex;
      const Rows rows = now[input];
      if (const auto whole = inputs_.in_memory.find(vertex); whole != inputs_.in_memory.end()) {
        views.push_back(rows_of(whole->second, rows.top, rows.count()));
        continue;
      }
      const View buffer = read_[strip % 2][views.size()];
      const int shared = std::clamp(before[input].bottom - rows.top, 0, rows.count());
      if (shared > 0) {
        const View last = read_[(strip + 1) % 2][views.size()];
        copy_host_pixels(rows_of(last, rows.top - before[input].top, shared), rows_of(buffer, 0, shared));
      }
      if (shared < rows.count())
        inputs_.sources.at(vertex)->read(rows.top + shared, rows_of(buffer, shared, rows.count() - shared));
      views.push_back(rows_of(buffer, 0, rows.count()));
    }
    return views;
  }

  void enqueue(int strip, const std::vector<View>& inputs) {
    RunnerState& runner = runners_[strip % 2];
    std::vector<Rows> rows = pass_.rows_in(strip);
    std::vector<View> outputs;
    for (const int output : pass_.graph.outputs) {
      const int index = static_cast<int>(outputs.size());
      outputs.push_back(rows_of(made_[strip % 2][index], 0, rows[output].count()));
      if (pass_.images[output].footprint.join) rows[output] = pass_.share(index, strip);
    }
    for (std::size_t image = 0; image < rows.size(); ++image) {
      const std::optional<Parameter>& place = pass_.images[image].place;
      if (!place) continue;
      const Rows input = rows[pass_.graph.vertices[image].inputs.front()];
      runner.set(*place, std::array{1.0 * input.top, 1.0 * rows[image].top, 1.0 * rows[image].count()});
    }
    runner.enqueue({inputs, outputs});
  }

  void write(int strip) {
    const std::vector<Rows> rows = pass_.rows_in(strip);
    for (int index = 0; index < std::ssize(sinks_); ++index) {
      const int output = pass_.graph.outputs[index];
      const Image& made = made_[strip % 2][index];
      const Rows share = pass_.share(index, strip);
      if (const auto& join = pass_.images[output].footprint.join) {
        strip == 0 ? void(totals_[index] = made.clone()) : join(made, totals_[index]);
        if (strip + 1 == pass_.strips) sinks_[index](0, std::as_const(totals_[index]));
      } else if (share.count() > 0) {
        sinks_[index](share.top, rows_of(made, share.top - rows[output].top, share.count()));
      }
    }
  }

  const planner::Pass& pass_;
  const StripInputs& inputs_;
  const std::vector<RowSink>& sinks_;
  Device device_;
  std::array<std::vector<Image>, 2> read_;
  std::array<std::vector<Image>, 2> made_;
  std::map<int, Image> totals_;
  std::deque<RunnerState> runners_;  // Each waits for its work before the buffers go.
};

}  // namespace

void run_pass(const planner::Pass& pass, const std::shared_ptr<PipelineState>& pipeline,
              const kernel::ParameterValues& parameters, const StripInputs& inputs, const std::vector<RowSink>& sinks) {
  PassRunner(pass, pipeline, inputs, sinks).run(parameters);
}

}  // namespace texflow::execution
