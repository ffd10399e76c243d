#include "apps/python/native/pipelines.hpp"

#include <algorithm>
#include <texflow/words.hpp>

namespace texflow::python {
namespace {

nb::list run_pipeline(Programs& programs, const nb::tuple& inputs, const nb::tuple& settings, nb::handle layout,
                      nb::handle out_layout, nb::handle outs, nb::handle like, bool stacks) {
  return Job(programs, inputs, {layout, layout_named(out_layout), outs, like, settings_of(settings), stacks}).run();
}

nb::tuple storage_names(const std::vector<Storage>& storages) {
  nb::list names;
  for (const Storage storage : storages) names.append(to_string(storage));
  return nb::tuple(names);
}

nb::tuple explain_pipeline(Programs& programs, const nb::tuple& inputs, const nb::tuple& settings, nb::handle layout) {
  const PlanReport plan = Job(programs, inputs, {.layout = layout, .settings = settings_of(settings)}).explain();
  nb::list kernels;
  for (const KernelReport& kernel : plan.kernels) {
    kernels.append(nb::make_tuple(kernel.name, nb::tuple(nb::cast(kernel.stages)), kernel.variant,
                                  storage_names(kernel.reads), storage_names(kernel.writes), kernel.reason,
                                  kernel.launches, lenient_text(kernel.source)));
  }
  return nb::make_tuple(plan.device, kernels, plan.uploads, plan.downloads, plan.scratch_bytes);
}

}  // namespace

Programs::Programs(nb::callable build, std::vector<int> results, std::string device, const std::string& storage,
                   bool reproducible, bool fuse, double tune_seconds)
    : build_(std::move(build)),
      results_(std::move(results)),
      device_(std::move(device)),
      options_{.reproducible = reproducible, .fuse = fuse} {
  if (!storage.empty()) {
    const auto parse = [&] { return text::parse_choice(storage, "array|pitch|image|texel|buffer"); };
    options_.storage = static_cast<Storage>(naming([] { return "storage: "; }, parse));
  }
  require(tune_seconds >= 0 && tune_seconds < 1e9, "tune is a number of seconds, not {}", tune_seconds);
  if (tune_seconds > 0) options_.tune = {std::chrono::milliseconds(static_cast<std::int64_t>(tune_seconds * 1000))};
}

std::shared_ptr<Program> Programs::program(std::span<const PixelType> inputs, const Place& place) {
  for (const Entry& entry : entries_) {
    if (entry.gpu == place.gpu && std::ranges::equal(entry.inputs, inputs)) return entry.program;
  }
  Graph graph;
  std::vector<Node> nodes;
  for (const PixelType type : inputs) nodes.push_back(graph.input(format_of(type)));
  build_(graph, nodes);

  const bool follows_arrays = device_.empty() || (place.gpu != Array::host && (device_ == "cuda" || device_ == "gpu"));
  const Device device = device_named(follows_arrays ? place.device() : device_);
  require(place.gpu == Array::host || device.info().id == place.device(),
          "the arrays lie on {}, but the pipeline is for {}", place.device(), device.info().id);
  std::optional<Pipeline> pipeline;
  without_gil([&] { pipeline = graph.compile(device, options_); });
  std::vector<Program::Output> outputs;
  for (const Format format : pipeline->output_formats()) {
    outputs.push_back({type_of(format), static_cast<FilterResult>(results_.at(outputs.size()))});
  }
  entries_.push_back({{inputs.begin(), inputs.end()}, place.gpu, std::make_shared<Program>(*pipeline, outputs)});
  return entries_.back().program;
}

io::TensorLoader Programs::loader(const Program& program) {
  const auto holds = [&](const Entry& entry) { return entry.program.get() == &program; };
  std::optional<io::TensorLoader> loader = std::ranges::find_if(entries_, holds)->loader;
  if (loader) return *loader;
  without_gil([&] { loader = io::TensorLoader(program.pipeline(), {.nvjpeg = !options_.reproducible}); });
  std::ranges::find_if(entries_, holds)->loader = loader;
  return *loader;
}

std::vector<Setting> settings_of(const nb::tuple& given) {
  std::vector<Setting> settings;
  for (const nb::handle one : given) settings.push_back(Setting::of(one));
  return settings;
}

void bind_pipelines(nb::module_& module) {
  nb::class_<Programs>(module, "Programs")
      .def(nb::init<nb::callable, std::vector<int>, std::string, const std::string&, bool, bool, double>())
      .def("run", run_pipeline, nb::arg("inputs"), nb::arg("settings"), nb::arg("layout").none(),
           nb::arg("out_layout").none(), nb::arg("outs").none(), nb::arg("like").none(), nb::arg("stacks"))
      .def("explain", explain_pipeline, nb::arg("inputs"), nb::arg("settings"), nb::arg("layout").none());
}

}  // namespace texflow::python
