#include <fmt/format.h>

#include <algorithm>

#include "apps/bench/measure/contenders.hpp"
#include "runtime/execution/inspection.hpp"

namespace texflow::bench {
namespace {

std::vector<Size> input_sizes(const Cell& cell) {
  std::vector<Size> sizes;
  sizes.reserve(cell.inputs.size());
  for (const Input& input : cell.inputs) sizes.push_back(input.size);
  return sizes;
}

/// A plan never copies between storages, so arrays and images are read only if the pixels start in them.
Storage resident_storage(std::optional<Storage> forced) {
  return forced == Storage::array || forced == Storage::image ? *forced : Storage::buffer;
}

}  // namespace

std::string route_of(const PlanReport& plan) {
  std::vector<std::string> kernels;
  for (const KernelReport& kernel : plan.kernels) {
    std::string& text = kernels.emplace_back(kernel.variant);
    for (const Storage storage : kernel.reads) text += fmt::format(" {}", to_string(storage));
  }
  return fmt::format("{}", fmt::join(kernels, " + "));
}

Pipeline compile_cell(const Cell& cell, const Device& device, const CompileOptions& options) {
  Graph graph;
  std::vector<Node> inputs;
  inputs.reserve(cell.inputs.size());
  for (const Input& input : cell.inputs) inputs.push_back(graph.input(input.format));
  graph.output(cell.operation.filter(inputs));
  return graph.compile(device, options);
}

Entry pipeline_entry(const std::string& column, const Pipeline& pipeline, const Rig& rig, Trial& trial,
                     std::optional<Storage> storage) {
  const auto warm_up = [pipeline, storage, &trial] {
    const Ring::Layout layout{resident_storage(storage), pipeline.output_sizes(input_sizes(trial.cell())).front(),
                              pipeline.output_formats().front()};
    const Ring ring(pipeline.device(), trial.cell(), trial.inputs(), layout);
    pipeline.runner().run(ring.inputs(0), ring.output(0));
  };
  const auto measure = [pipeline, storage, &rig, &trial] {
    Ring& ring = trial.ring(rig, resident_storage(storage));
    Runner runner = pipeline.runner(rig.stream);
    runner.run(ring.inputs(0), ring.output(0));  // Tunes, if the pipeline is to.
    runner.wait();
    Measurement measurement = trial.measure(rig, ring, trial.cell().operation.tolerance,
                                            [&](int set) { runner.run(ring.inputs(set), ring.output(set)); });
    measurement.route = route_of(pipeline.explain(ring.inputs(0), ring.output(0)));
    return measurement;
  };
  return {column, warm_up, measure};
}

Contender texflow_contender(const std::string& column, const Rig& rig, const Options& options) {
  const auto entries = [column, options, &rig](Trial& trial) {
    const auto entry = [&](const std::string& name, const Pipeline& pipeline) {
      return pipeline_entry(name, pipeline, rig, trial, options.storage);
    };
    const Pipeline untuned = compile_cell(trial.cell(), rig.device, {.storage = options.storage, .use_records = false});
    const std::vector<std::string> variants = execution::variant_names(untuned, input_sizes(trial.cell()));
    if (!options.variant.empty() && std::ranges::count(variants, options.variant) == 0) {
      throw std::runtime_error(
          fmt::format("there is no variant {} here, but {}", options.variant, fmt::join(variants, ", ")));
    }
    std::vector<Entry> all{entry(column, execution::with_variant(untuned, options.variant))};
    for (const std::string& name : variants) {
      if (options.variants) all.push_back(entry(name, execution::with_variant(untuned, name)));
    }
    if (options.tuned) {
      all.push_back(
          entry("tuned", compile_cell(trial.cell(), rig.device, {.storage = options.storage, .tune = TuneOptions{}})));
      all.back().warm_up = nullptr;  // Tuning needs the device to itself.
    }
    return all;
  };
  Contender contender{{column}, entries};
  if (options.tuned) contender.columns.emplace_back("tuned");
  return contender;
}

}  // namespace texflow::bench
