// TEXFLOW_TEST_SEEDS=100-199 runs other graphs.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "filters/faces/text/catalog.hpp"
#include "runtime/core/hash.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/execution/pipeline.hpp"
#include "runtime/planner/lowering.hpp"
#include "runtime/planner/plan.hpp"
#include "runtime/system/parallel.hpp"
#include "tests/graphs/in_strips.hpp"
#include "tests/graphs/random_graph.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

/// Every image of the graph, with each step run alone, unfused, from the host and back.
std::vector<cv::Mat> step_by_step(const RandomGraph& graph, std::vector<cv::Mat> images, const Device& device) {
  for (const auto& step : graph.steps) {
    std::vector<cv::Mat> inputs;
    for (const int input : step.inputs) inputs.push_back(images[input]);
    const CompileOptions options{.storage = Storage::buffer, .reproducible = true, .fuse = false};
    images.push_back(outputs_of(graph.build(step).compile(device, options), inputs).front());
  }
  return images;
}

/// Empty if the whole graph gives the same bytes as its steps.
std::string random_graph_fault(unsigned seed, const Device& device) {
  const RandomGraph graph = random_graph(seed, 5);
  std::vector<cv::Mat> inputs;
  for (int i = 0; i < graph.input_count; ++i)
    inputs.push_back(picture(graph.sizes[i], graph.formats[i], Content::blocks, i));

  // Every storage fused, and in turn one of them unfused. A CPU takes one storage, since its kernels are slow to build.
  const auto& storages = device.info().storages;
  std::vector<CompileOptions> ways;
  const Storage chosen = storages[seed % storages.size()];
  for (const Storage storage : storages) {
    if (storage == chosen || device.info().kind != DeviceKind::cpu || is_full_run()) {
      ways.push_back({.storage = storage, .reproducible = true});
    }
  }
  if (seed % 4 == 1 || is_full_run()) ways.push_back({.storage = chosen, .reproducible = true, .fuse = false});

  std::string faults;
  try {
    const std::vector<cv::Mat> wanted = step_by_step(graph, inputs, device);
    for (const CompileOptions& way : ways) {
      const auto results = outputs_of(graph.build().compile(device, way), inputs);
      for (std::size_t i = 0; i < results.size(); ++i) {
        const std::string fault = mismatch(results[i], wanted[graph.outputs[i]], identical());
        if (fault.empty()) continue;
        faults += fmt::format("image {}, {} in {}: {}\n", graph.outputs[i], way.fuse ? "fused" : "unfused",
                              to_string(*way.storage), fault);
      }
    }
    const int rows = 1 + static_cast<int>(seed % 11);
    const auto results = outputs_in_strips(graph.build().compile(device, ways.back()), inputs, {.rows = rows});
    for (std::size_t i = 0; i < results.size(); ++i) {
      const std::string fault = mismatch(results[i], wanted[graph.outputs[i]], identical());
      if (!fault.empty()) faults += fmt::format("image {}, in strips of {} rows: {}\n", graph.outputs[i], rows, fault);
    }
  } catch (const Error& error) {
    faults += error.what();
  }
  return faults.empty() ? "" : fmt::format("seed {} on {}\n{}{}", seed, device.info().id, graph.describe(), faults);
}

TEST_CASE("random graphs give their steps' bytes in any storage, fused or not, whole or in strips", "[random]") {
  for (const Device& device : devices()) {
    const std::vector<unsigned> seeds = random_seeds(is_full_run()                           ? 100
                                                     : device.info().api == Api::cuda        ? 24
                                                     : device.info().kind == DeviceKind::cpu ? 3
                                                                                             : 6);
    const auto copies = device.counters().copies;
    std::vector<std::string> faults(seeds.size());
    parallel_for(faults.size(), [&](std::size_t i) { faults[i] = random_graph_fault(seeds[i], device); });
    for (const std::string& fault : faults) {
      INFO(fault);
      CHECK(fault.empty());
    }
    CHECK(device.counters().copies == copies);
  }
}

TEST_CASE("random graphs draw every stage", "[planning]") {
  std::string drawn;
  for (unsigned seed = 0; seed < 50; ++seed) drawn += random_graph(seed, 150).describe();
  for (const auto& stage : text::catalog()) {
    INFO(stage.name);
    CHECK((drawn.find(' ' + stage.name + ' ') != std::string::npos ||
           drawn.find(' ' + stage.name + '\n') != std::string::npos));
  }
}

/// Stands for the pixels that a stage would give.
std::uint64_t stand_in(const kernel::Stage& stage, Size size, const std::vector<int>& inputs,
                       const std::vector<std::uint64_t>& values) {
  std::string expression = stage.name() + to_string(size);
  for (const int input : inputs) expression += fmt::format(" {}", values[input]);
  return hash64(expression);
}

/// Runs a plan on stand-ins, through its slots, so that an image that is overwritten too early shows in the outputs.
std::vector<std::uint64_t> stand_in_outputs(const planner::Plan& plan, std::size_t count) {
  std::vector<std::uint64_t> slots(plan.slots.size());
  for (const auto& image : plan.images) {
    if (image.input >= 0) slots[image.slot] = image.input + 1;
  }
  for (const planner::Step& step : plan.steps) {
    std::uint64_t& written = slots[plan.images[step.images.back()].slot];
    written = 0;
    std::vector<std::uint64_t> terms;
    auto read = step.images.begin();
    for (const kernel::Term& term : plan.kernels[step.kernel].program.fusion->terms) {
      terms.push_back(term.stage ? stand_in(*term.stage, term.size, term.inputs, terms)
                                 : slots[plan.images[*read++].slot]);
    }
    written = terms.back();
  }
  std::vector<std::uint64_t> outputs(count);
  for (const auto& image : plan.images) {
    if (image.output >= 0) outputs[image.output] = slots[image.slot];
  }
  return outputs;
}

TEST_CASE("plans of large random graphs compute what the graph says", "[planning]") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const RandomGraph drawn = random_graph(seed, 4 + static_cast<int>(seed));
    INFO("seed " << seed << '\n' << drawn.describe());
    const backend::Abilities device = seed % 2 == 0 ? cuda_card() : minimal_opencl_gpu();
    const Pipeline pipeline = drawn.build().compile(described_device(device));
    const planner::Request request = Internals::state(pipeline).host_request(drawn.input_sizes());

    const planner::Lowered lowered = Internals::state(pipeline).lower(request);
    std::vector<std::uint64_t> values;
    for (const planner::Value& value : lowered.values) {
      values.push_back(value.stage ? stand_in(*value.stage, value.image.size, value.inputs, values)
                                   : values.size() + 1);
    }
    std::vector<std::uint64_t> wanted;
    for (const int output : lowered.outputs) wanted.push_back(values[output]);

    const planner::Outline outline = planner::make_outline(lowered, request, device, {});
    planner::Choices choices{.candidates = std::vector<int>(outline.launches.size()),
                             .measured = std::vector<double>(outline.launches.size())};
    for (const auto& image : outline.images) {
      choices.storages.push_back(image.storages[choices.storages.size() / 3 % image.storages.size()]);
    }
    const planner::Plan plan = planner::make_plan(outline, choices, device);
    CHECK(stand_in_outputs(plan, wanted.size()) == wanted);

    // A neighbourhood is never computed twice, nor inside another's reads.
    const auto is_neighbourhood = [](const auto& value) {
      return value.stage && value.stage->kind() == kernel::Stage::Kind::neighbourhood;
    };
    std::ptrdiff_t launched = 0;
    for (const planner::Step& step : plan.steps) {
      const auto count = std::ranges::count_if(plan.kernels[step.kernel].program.fusion->terms, is_neighbourhood);
      CHECK(count <= 1);
      launched += count;
    }
    CHECK(launched == std::ranges::count_if(lowered.values, is_neighbourhood));
  }
}

}  // namespace
}  // namespace texflow::test
