// Random graphs as batches, and with the default arithmetic.
#include <fmt/format.h>

#include <numeric>

#include "runtime/system/parallel.hpp"
#include "tests/graphs/random_graph.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

/// For each item, every image of a graph whose steps are all outputs.
std::vector<std::vector<cv::Mat>> images_of_batch(const RandomGraph& graph, const Pipeline& pipeline, int items) {
  std::vector<std::vector<cv::Mat>> images(items);
  Batch batch;
  for (int seed = 0; std::vector<cv::Mat> & item : images) {
    std::vector<View> inputs;
    std::vector<View> outputs;
    for (int i = 0; i < std::ssize(graph.sizes); ++i) {
      item.push_back(picture(graph.sizes[i], graph.formats[i], Content::blocks, seed++));
      (i < graph.input_count ? inputs : outputs).push_back(view_of(item.back()));
    }
    batch.add(inputs, outputs);
  }
  pipeline.run(batch);
  return images;
}

/// Two variants may each be a level from the truth.
Tolerance between_variants(const cv::Mat& wanted) {
  cv::Mat finite = cv::abs(to_double(wanted).reshape(1));
  finite.setTo(0, ~(finite < HUGE_VAL));
  return {.outliers = sampling_outliers, .relative = 1e-4, .range = std::max(1.0, cv::norm(finite, cv::NORM_INF))};
}

/// Later steps would magnify a level's difference, so each is judged on the inputs that it really got.
std::string faults_of_steps(unsigned seed, const Device& device) {
  RandomGraph graph = random_graph(seed, 5);
  graph.outputs.resize(graph.steps.size());
  std::iota(graph.outputs.begin(), graph.outputs.end(), graph.input_count);
  const bool reproducible = seed % 3 == 2;
  const int items = seed % 3 == 1 ? 1 : 3;
  const Pipeline pipeline = graph.build().compile(device, {.reproducible = reproducible, .use_records = false});
  std::string faults;
  for (const std::vector<cv::Mat>& images : images_of_batch(graph, pipeline, items)) {
    for (int result = graph.input_count; const RandomGraph::Step& step : graph.steps) {
      std::vector<cv::Mat> inputs;
      for (const int input : step.inputs) inputs.push_back(images[input]);
      const CompileOptions plain{.storage = Storage::buffer, .reproducible = true, .fuse = false};
      const cv::Mat wanted = outputs_of(graph.build(step).compile(device, plain), inputs).front();
      const std::string fault = mismatch(images[result], wanted, reproducible ? identical() : between_variants(wanted));
      if (!fault.empty()) faults += fmt::format("image {}: {}\n", result, fault);
      ++result;
    }
  }
  return faults.empty() ? "" : fmt::format("seed {} on {}\n{}{}", seed, device.info().id, graph.describe(), faults);
}

TEST_CASE("random graphs keep to their steps in batches, with and without reproducible", "[random]") {
  for (const Device& device : devices()) {
    std::vector<std::string> faults(is_full_run() ? 60 : device.info().kind == DeviceKind::cpu ? 1 : 9);
    parallel_for(faults.size(), [&](std::size_t seed) { faults[seed] = faults_of_steps(seed, device); });
    for (const std::string& fault : faults) CHECK(fault == "");
  }
}

}  // namespace
}  // namespace texflow::test
