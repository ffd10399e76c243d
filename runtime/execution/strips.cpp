#include "runtime/execution/strips.hpp"

#include <cstring>
#include <deque>
#include <future>

#include "runtime/core/internals.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/execution/runner.hpp"
#include "runtime/planner/passes.hpp"

namespace texflow::execution {
namespace {

using kernel::Rows;

View rows_of(const View& view, int top, int count) { return view.roi({0, top, view.size().width, count}); }

/// Between host views of one size. Only `to` may be planar.
void copy_host_rows(const View& from, const View& to) {
  const auto row_at = [](const View& view, int y) {
    return static_cast<std::byte*>(view.handle()) + view.offset() + view.pitch() * y;
  };
  const std::size_t width = to.size().width;
  const std::size_t pixel = pixel_bytes(to.format());
  const std::size_t sample = sample_bytes(depth_of(to.format()));
  for (int y = 0; y < to.size().height; ++y) {
    if (to.plane_pitch() == 0) std::memcpy(row_at(to, y), row_at(from, y), width * pixel);
    for (std::size_t plane = 0; to.plane_pitch() != 0 && plane < pixel / sample; ++plane) {
      for (std::size_t x = 0; x < width; ++x) {
        std::copy_n(row_at(from, y) + x * pixel + plane * sample, sample,
                    row_at(to, y) + plane * to.plane_pitch() + x * sample);
      }
    }
  }
}

RowSink sink_into(const View& whole) {
  return [whole](int top, const View& rows) { copy_host_rows(rows, rows_of(whole, top, rows.size().height)); };
}

/// By the vertices of the whole graph.
struct StripInputs {
  std::map<int, const RowSource*> sources;
  std::map<int, View> in_memory;
};

void set_parameters(RunnerState& runner, const graph::Description& graph, const kernel::ParameterValues& values) {
  for (std::size_t i = 0; i < values.entries().size(); ++i) runner.set(graph.parameters[i], values.entries()[i].values);
}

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
    for (RunnerState& runner : runners_) set_parameters(runner, pass_.graph, parameters);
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
        copy_host_rows(rows_of(last, rows.top - before[input].top, shared), rows_of(buffer, 0, shared));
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

class StripRun {
 public:
  StripRun(PipelineState& pipeline, const std::vector<Size>& input_sizes, const kernel::ParameterValues& parameters,
           const StripOptions& options)
      : pipeline_(pipeline), graph_(*pipeline.graph()), parameters_(parameters), sizes_(input_sizes) {
    require(input_sizes.size() == graph_.inputs.size(), "the pipeline has {} inputs, but was given {}",
            graph_.inputs.size(), input_sizes.size());
    require(options.rows >= 0, "strips: rows must not be negative, but is {}", options.rows);
    pipeline.rules().complete(sizes_, kernel::OptionReader(parameters));
    const backend::Abilities& device = Internals::context(pipeline.device()).abilities();
    const kernel::Conditions conditions{.reproducible = pipeline.settings().reproducible,
                                        .fitted = true,
                                        .parameters = std::make_shared<const kernel::ParameterValues>(parameters)};
    const std::uint64_t memory = options.max_memory > 0 ? options.max_memory : device.info.memory_bytes / 2;
    passes_ = planner::make_passes({graph_, pipeline.rules(), sizes_, conditions, device, memory, options.rows});
  }

  [[nodiscard]] const StripReport& report() const { return passes_.report; }
  [[nodiscard]] Size size_of(int vertex) const { return sizes_[pipeline_.rules().id_of(vertex)]; }

  void run(StripInputs inputs, const std::vector<RowSink>& sinks) {
    require(sinks.size() == graph_.outputs.size(), "the pipeline has {} outputs, but was given {}",
            graph_.outputs.size(), sinks.size());
    if (passes_.all.empty()) return run_whole(inputs, sinks);
    planner::Settings settings = pipeline_.settings();
    settings.tune.reset();
    settings.prepared.clear();
    std::map<int, Image> kept;
    for (const planner::Pass& pass : passes_.all) {
      const bool is_last = &pass == &passes_.all.back();
      std::vector<RowSink> keepers;
      for (const int output : is_last ? std::vector<int>() : pass.graph.outputs) {
        const int vertex = pass.images[output].vertex;
        keepers.push_back(sink_into(kept[vertex] = Image(size_of(vertex), graph_.vertices[vertex].format)));
      }
      auto pipeline = std::make_shared<PipelineState>(std::make_shared<const graph::Description>(pass.graph),
                                                      pipeline_.device(), settings, pipeline_.records());
      PassRunner(pass, pipeline, inputs, is_last ? sinks : keepers).run(parameters_);
      for (const auto& [vertex, image] : kept) inputs.in_memory.emplace(vertex, image);
    }
  }

 private:
  void run_whole(const StripInputs& given, const std::vector<RowSink>& sinks) {
    std::vector<Image> images;
    const auto allocate = [&](int vertex) {
      return images.emplace_back(size_of(vertex), graph_.vertices[vertex].format).view();
    };
    std::vector<View> inputs;
    std::vector<View> outputs;
    for (const int input : graph_.inputs) {
      inputs.push_back(given.in_memory.contains(input) ? given.in_memory.at(input) : allocate(input));
      if (given.sources.contains(input)) given.sources.at(input)->read(0, inputs.back());
    }
    std::ranges::transform(graph_.outputs, std::back_inserter(outputs), allocate);
    RunnerState runner(std::shared_ptr<PipelineState>(std::shared_ptr<void>(), &pipeline_));
    set_parameters(runner, graph_, parameters_);
    runner.enqueue({inputs, outputs});
    runner.wait();
    for (std::size_t output = 0; output < sinks.size(); ++output) sinks[output](0, outputs[output]);
  }

  PipelineState& pipeline_;
  const graph::Description& graph_;
  kernel::ParameterValues parameters_;
  std::vector<Size> sizes_;
  planner::Passes passes_;
};

StripRun plan_strips(const Pipeline& pipeline, const std::vector<Size>& input_sizes, const StripOptions& options) {
  PipelineState& state = Internals::state(pipeline);
  ItemParameters parameters(*state.graph());
  for (const auto& [parameter, values] : options.parameters) parameters.set(parameter, values);
  parameters.start({{}, {}}, Internals::context(state.device()));
  return {state, input_sizes, parameters.of(0), options};
}

std::uint64_t pixel_bytes_of(const View& view) { return pixel_count(view.size()) * pixel_bytes(view.format()); }

bool suits_strips(const Items& items) {
  const auto is_plain = [](const View& view) { return view.memory() == Memory::host && view.margin() == Margin{}; };
  return std::ranges::all_of(items.all_inputs, is_plain) && std::ranges::all_of(items.all_outputs, is_plain) &&
         std::ranges::none_of(items.columns, [](const Column& column) { return column.rows.has_value(); });
}

/// The largest view's, and the sum.
std::pair<std::uint64_t, std::uint64_t> item_bytes(const Items& items, int item) {
  std::pair<std::uint64_t, std::uint64_t> bytes;
  for (const std::span<const View> side : {items.inputs(item), items.outputs(item)}) {
    for (const View& view : side)
      bytes = {std::max(bytes.first, pixel_bytes_of(view)), bytes.second + pixel_bytes_of(view)};
  }
  return bytes;
}

}  // namespace

bool outgrows_device(const Items& items, const backend::Abilities& device) {
  if (!suits_strips(items)) return false;
  for (int item = 0; item < items.count; ++item) {
    const auto [largest, all] = item_bytes(items, item);
    if (largest > device.max_allocation || all > device.info.memory_bytes) return true;
  }
  return false;
}

// A batch may have written some of its outputs.
bool may_retry_in_strips(const Items& items) {
  constexpr std::uint64_t several_strips = 64 << 20;
  return items.count == 1 && suits_strips(items) && item_bytes(items, 0).second > several_strips;
}

void run_items_in_strips(PipelineState& pipeline, const Items& items, ItemParameters& parameters) {
  Survey(pipeline).take(items, parameters);  // Checks the views.
  std::vector<StripRun> runs;
  runs.reserve(items.count);
  for (int item = 0; item < items.count; ++item) {
    std::vector<Size> sizes;
    for (const View& input : items.inputs(item)) sizes.push_back(input.size());
    items.about(item, [&] { runs.emplace_back(pipeline, sizes, parameters.of(item), StripOptions{}); });
  }
  for (int item = 0; item < items.count; ++item) {
    StripInputs inputs;
    for (std::size_t i = 0; const View& input : items.inputs(item))
      inputs.in_memory.emplace(pipeline.graph()->inputs[i++], input);
    // A strip must not overwrite rows that a later one reads.
    std::vector<std::pair<Image, View>> set_aside;
    std::vector<RowSink> sinks;
    for (const View& output : items.outputs(item)) {
      const auto overlaps = [&](const View& input) {
        return address_of(input) < address_of(output) + extent_of(output) &&
               address_of(output) < address_of(input) + extent_of(input);
      };
      const bool in_place = std::ranges::any_of(items.inputs(item), overlaps);
      sinks.push_back(sink_into(
          in_place ? set_aside.emplace_back(Image(output.size(), output.format()), output).first.view() : output));
    }
    runs[item].run(std::move(inputs), sinks);
    for (const auto& [image, output] : set_aside) copy_host_rows(image, output);
  }
}

}  // namespace texflow::execution

namespace texflow {

void run_in_strips(const Pipeline& pipeline, const std::vector<RowSource>& sources, const std::vector<RowSink>& sinks,
                   const StripOptions& options) {
  std::vector<Size> sizes;
  for (const RowSource& source : sources) {
    require(source.read != nullptr, "source {}: it has no function that reads", sizes.size());
    sizes.push_back(source.size);
  }
  require(std::ranges::all_of(sinks, [](const RowSink& sink) { return sink != nullptr; }), "a sink has no function");
  execution::StripRun run = execution::plan_strips(pipeline, sizes, options);
  execution::StripInputs inputs;
  for (std::size_t i = 0; i < sources.size(); ++i)
    inputs.sources[Internals::state(pipeline).graph()->inputs[i]] = &sources[i];
  run.run(std::move(inputs), sinks);
}

StripReport explain_strips(const Pipeline& pipeline, const std::vector<Size>& input_sizes,
                           const StripOptions& options) {
  return execution::plan_strips(pipeline, input_sizes, options).report();
}

}  // namespace texflow
