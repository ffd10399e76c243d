// Random graphs as batches and in strips, and with the default arithmetic.
#include <fmt/format.h>

#include <numeric>

#include "runtime/system/parallel.hpp"
#include "tests/graphs/in_strips.hpp"
#include "tests/graphs/random_graph.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

/// Every image of a graph whose steps are all outputs.
using GraphImages = std::vector<cv::Mat>;

/// Later items are larger, where the graph takes that.
std::vector<Size> sizes_of_item(const RandomGraph& graph, const Pipeline& pipeline, int item) {
  std::vector<Size> sizes = graph.input_sizes();
  for (Size& size : sizes) size = {size.width + 13 * item, size.height + 3 * item};
  std::vector<Size> results;
  if (error_of([&] { results = pipeline.output_sizes(sizes); }) != "no error") return graph.sizes;
  sizes.insert(sizes.end(), results.begin(), results.end());
  return sizes;
}

std::vector<GraphImages> images_of_batch(const RandomGraph& graph, const Pipeline& pipeline, int items) {
  std::vector<GraphImages> images(items);
  Batch batch;
  for (int seed = 0; GraphImages & item : images) {
    std::vector<View> inputs;
    std::vector<View> outputs;
    for (const Size size : sizes_of_item(graph, pipeline, batch.size())) {
      item.push_back(picture(size, graph.formats[item.size()], Content::blocks, seed++));
      (std::ssize(item) <= graph.input_count ? inputs : outputs).push_back(view_of(item.back()));
    }
    batch.add(inputs, outputs);
  }
  pipeline.run(batch);
  return images;
}

GraphImages images_in_strips(const RandomGraph& graph, const Pipeline& pipeline, int rows) {
  GraphImages images;
  for (int i = 0; i < graph.input_count; ++i)
    images.push_back(picture(graph.sizes[i], graph.formats[i], Content::blocks, i));
  for (const cv::Mat& output : outputs_in_strips(pipeline, images, {.rows = rows})) images.push_back(output);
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
  std::vector<GraphImages> runs = images_of_batch(graph, pipeline, items);
  if (items == 1) runs.push_back(images_in_strips(graph, pipeline, 1 + static_cast<int>(seed % 11)));
  std::string faults;
  for (const GraphImages& images : runs) {
    for (int result = graph.input_count; const RandomGraph::Step& step : graph.steps) {
      std::vector<cv::Mat> inputs;
      for (const int input : step.inputs) inputs.push_back(images[input]);
      const CompileOptions plain{.storage = Storage::buffer, .reproducible = true, .fuse = false};
      const cv::Mat wanted = outputs_of(graph.build(step).compile(device, plain), inputs).front();
      const std::string fault = mismatch(images[result], wanted, reproducible ? identical() : between_variants(wanted));
      if (!fault.empty()) faults += fmt::format("run {}, image {}: {}\n", &images - runs.data(), result, fault);
      ++result;
    }
  }
  return faults.empty() ? "" : fmt::format("seed {} on {}\n{}{}", seed, device.info().id, graph.describe(), faults);
}

TEST_CASE("random graphs keep to their steps in batches and strips, with and without reproducible", "[random]") {
  for (const Device& device : devices()) {
    const std::vector<unsigned> seeds = random_seeds(is_full_run()                           ? 60
                                                     : device.info().kind == DeviceKind::cpu ? 1
                                                                                             : 9);
    std::vector<std::string> faults(seeds.size());
    parallel_for(faults.size(), [&](std::size_t i) { faults[i] = faults_of_steps(seeds[i], device); });
    for (const std::string& fault : faults) CHECK(fault == "");
  }
}

}  // namespace
}  // namespace texflow::test
