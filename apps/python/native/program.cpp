#include "apps/python/native/program.hpp"

#include <algorithm>

#include "apps/python/native/capture.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/execution/pipeline.hpp"

namespace texflow::python {

void Place::include(const Array& array) {
  if (array.gpu() == Array::host) return;
  if (first == nullptr) {
    *this = {array.gpu(), array.stream(), &array};
    return;
  }
  require(array.gpu() == gpu, "the arrays lie on cuda:{} and cuda:{}; move them to one device", gpu, array.gpu());
  require(array.same_framework(*first) || array.stream() == stream,
          "the arrays' frameworks have different current streams; give them the same, or convert the arrays");
}

Setting Setting::of(nb::handle given) {
  if (given.is_none()) return {};
  if (nb::isinstance<nb::tuple>(given)) return {nb::cast<std::vector<double>>(given)};
  const Array array(given);
  Setting setting;
  if (array.shape().size() == 2) setting.rows = static_cast<int>(array.shape().front());
  if (array.gpu() != Array::host) {
    setting.on_device = array;
  } else {
    const auto* first = reinterpret_cast<const double*>(array.data());
    setting.values.assign(first, first + setting.rows.value_or(1) * array.shape().back());
  }
  return setting;
}

std::span<const double> Setting::for_item(const Parameter& parameter, int item) const {
  if (values.empty()) return parameter.initial();
  const std::size_t count = parameter.initial().size();
  return rows ? std::span(values).subspan(item * count, count) : values;
}

Program::Program(Pipeline pipeline, std::vector<Output> outputs)
    : pipeline_(std::move(pipeline)), outputs_(std::move(outputs)), values_(parameters()) {}

const std::vector<Parameter>& Program::parameters() const { return Internals::state(pipeline_).graph()->parameters; }

// `Pipeline::output_sizes` knows only the initial values.
void Program::find_sizes(std::vector<Size>& sizes, std::span<const Setting> settings, int item) {
  for (std::size_t index = 0; index < settings.size(); ++index) {
    const std::span<const double> values = settings[index].for_item(parameters()[index], item);
    graph::check_values(parameters()[index], values);
    values_.set(index, values);
  }
  const execution::PipelineState& state = Internals::state(pipeline_);
  state.rules().complete(sizes, kernel::OptionReader(values_));
  const auto all = std::ssize(sizes);
  for (const int output : state.graph()->outputs) sizes.push_back(sizes[state.rules().id_of(output)]);
  sizes.erase(sizes.begin(), sizes.begin() + all);
}

std::shared_ptr<Program::Lane> Program::take_lane(const Place& place) {
  constexpr std::uintptr_t per_thread_stream = 2;  // One handle, but another stream in each thread.
  const bool on_host = place.gpu == Array::host;
  const auto thread = reinterpret_cast<std::uintptr_t>(place.stream) == per_thread_stream ? std::this_thread::get_id()
                                                                                          : std::thread::id();
  const Capture capture = capture_of(place.stream);
  std::erase_if(idle_, [&](const auto& lane) { return lane->capture != 0 && lane->capture != capture.id; });
  if (capture.id == 0) free_what_graphs_left();

  const auto found = std::find_if(idle_.rbegin(), idle_.rend(), [&](const auto& lane) {
    return lane->stream == place.stream && lane->on_host == on_host && lane->thread == thread &&
           lane->capture == capture.id;
  });
  if (found != idle_.rend()) {
    std::shared_ptr<Lane> lane = std::move(*found);
    idle_.erase(std::next(found).base());
    return lane;
  }
  auto lane = std::make_shared<Lane>(Lane{place.stream, on_host, thread, capture.id});
  lane->runner = on_host ? pipeline_.runner() : pipeline_.runner(place.stream);
  if (capture.id != 0) give_to_graph(capture, lane);
  return lane;
}

void Program::give_back(std::shared_ptr<Lane> lane) {
  constexpr std::size_t most_idle = 16;
  if (lane->capture == 0 && idle_.size() >= most_idle) idle_.erase(idle_.begin());
  idle_.push_back(std::move(lane));
}

}  // namespace texflow::python
