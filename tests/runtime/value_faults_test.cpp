// Failing backends under what keeps state between launches: values, setups, strips and the tensor loader.
#include <fmt/format.h>

#include <texflow/contrast.hpp>
#include <texflow/io/tensors.hpp>
#include <texflow/resize.hpp>

#include "tests/graphs/in_strips.hpp"
#include "tests/runtime/faulted_job.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

constexpr Size measured_result{20, 12};
const CompileOptions measured_options{
    .storage = Storage::buffer, .reproducible = true, .fuse = false, .use_records = false};

/// A histogram that is cleared and added to, and then weights from a setup.
Graph measuring() {
  Graph graph;
  graph.output(graph.input(Format::u8x1) | Equalize() | Resize({.size = measured_result}));
  return graph;
}

/// Pictures of several sizes, with what a device that does not fail makes of them.
struct MeasuredPictures {
  explicit MeasuredPictures(const Device& device) {
    const Pipeline pipeline = measuring().compile(device, measured_options);
    for (const Size size : {Size{64, 45}, Size{48, 31}, Size{32, 50}}) {
      inputs.push_back(picture(size, Format::u8x1, Content::blocks, size.width));
      wanted.push_back(outputs_of(pipeline, {inputs.back()}).front());
    }
  }

  /// One run for these pictures.
  [[nodiscard]] FaultedJob::Step run(const std::vector<int>& items) const {
    return [this, items](Survivors& kept) {
      if (!kept.runner) kept.runner = kept.pipeline.runner();
      std::vector<cv::Mat> outputs;
      Batch batch;
      for (const int item : items)
        batch.add(view_of(inputs[item]), view_of(outputs.emplace_back(picture(measured_result, Format::u8x1))));
      kept.runner->run(batch);
      for (std::size_t i = 0; i < items.size(); ++i) CHECK_SAME(outputs[i], wanted[items[i]]);
    };
  }

  std::vector<cv::Mat> inputs;
  std::vector<cv::Mat> wanted;
};

void survive_every_fault(FaultedJob& job, std::initializer_list<const char*> calls) {
  job.survive("", -1);  // Loads the kernels.
  for (const bool lasts : {false, true}) check_all_struck(job.survive_each(lasts), calls);
}

TEST_CASE("After a fault, no later run takes a value or a setup's table that was left half made", "[faults]") {
  for (const Device& device : devices()) {
    const MeasuredPictures pictures(device);
    FaultedJob job(device, measuring(), measured_options,
                   {pictures.run({0}), pictures.run({1}), pictures.run({0, 2}), pictures.run({2, 1})});
    survive_every_fault(job, {"allocate_linear", "write", "launch", "upload", "download"});
  }
}

TEST_CASE("A fault in any strip of either pass ends the run, and leaves nothing behind", "[faults]") {
  for (const Device& device : devices()) {
    const MeasuredPictures pictures(device);
    FaultedJob job(device, measuring(), measured_options, {[&](Survivors& kept) {
                     const auto outputs = outputs_in_strips(kept.pipeline, {pictures.inputs[0]}, {.rows = 9});
                     CHECK_SAME(outputs.front(), pictures.wanted[0]);
                   }});
    survive_every_fault(job, {"create_queue", "allocate_linear", "launch", "upload", "download", "wait"});
  }
}

TEST_CASE("A tensor loader tells of any fault, and its next call is right", "[faults]") {
  for (const Device& device : devices()) {
    const MeasuredPictures pictures(device);
    std::vector<std::string> texts;
    for (const cv::Mat& input : pictures.inputs)
      texts.push_back(fmt::format("P5 {} {} 255 ", input.cols, input.rows).append(input.datastart, input.dataend));
    const std::vector<ByteSpan> files{as_bytes(texts[0]), as_bytes(texts[1]), as_bytes(texts[2])};
    const auto load = [&](Survivors& kept) {
      // The arena holds two of the files.
      if (!kept.loader)
        kept.loader.emplace(kept.pipeline, io::TensorLoaderOptions{.nvjpeg = false, .threads = 2, .arena_bytes = 5000});
      const cv::Mat images = picture({measured_result.width, 3 * measured_result.height}, Format::u8x1);
      const auto image = [&](int i) {
        return images.rowRange(i * measured_result.height, (i + 1) * measured_result.height);
      };
      const io::Loaded loaded = kept.loader->load(files, Tensor::nhwc(view_of(image(0)), 3));
      for (int i = 0; i < 3; ++i) {
        if (loaded.errors[i]) throw Error(*loaded.errors[i]);
        CHECK_SAME(image(i), pictures.wanted[i]);
      }
    };
    FaultedJob job(device, measuring(), measured_options, {load});
    job.retries_allocations = true;
    survive_every_fault(job, {"create_queue", "allocate_linear", "launch", "upload", "download", "wait"});
  }
}

}  // namespace
}  // namespace texflow::test
