// Each call to the backend fails in turn: once, and from then on.
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <set>
#include <texflow/linear.hpp>
#include <texflow/lookup.hpp>
#include <texflow/resize.hpp>

#include "runtime/core/internals.hpp"
#include "runtime/graph/description.hpp"
#include "runtime/tuning/records.hpp"
#include "tests/runtime/faulted_job.hpp"
#include "tests/runtime/surroundings.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

constexpr Format faulted_format = Format::u8x4;
constexpr Size faulted_result{40, 30};

/// An iteration with intermediates, then a kernel with tables.
Filter blur_and_shrink() {
  return Gaussian({.size = {3, 3}}).times(3) |
         Resize({.size = faulted_result, .method = Resize::Method::nearest, .like = Resize::Like::opencv});
}

cv::Mat blurred_and_shrunk(const cv::Mat& input) {
  cv::Mat result = input.clone();
  for (int turn = 0; turn < 3; ++turn) cv::GaussianBlur(result, result, {3, 3}, 0);
  cv::resize(result, result, {faulted_result.width, faulted_result.height}, 0, 0, cv::INTER_NEAREST);
  return result;
}

void run_host_frame(Survivors& kept) {
  const cv::Mat input = picture({67, 45}, faulted_format);
  if (!kept.runner) kept.runner = kept.pipeline.runner();
  cv::Mat output = picture(faulted_result, faulted_format);
  kept.runner->run(view_of(input), view_of(output));
  CHECK_SAME(output, blurred_and_shrunk(input));
}

void run_batch(Survivors& kept) {
  const std::array inputs{picture({67, 45}, faulted_format), picture({30, 70}, faulted_format)};
  const std::array outputs{picture(faulted_result, faulted_format), picture(faulted_result, faulted_format)};
  Batch batch;
  for (std::size_t item = 0; item < inputs.size(); ++item) batch.add(view_of(inputs[item]), view_of(outputs[item]));
  kept.runner->run(batch);
  for (std::size_t item = 0; item < inputs.size(); ++item) CHECK_SAME(outputs[item], blurred_and_shrunk(inputs[item]));
}

/// It outgrows the scratch of the host frame.
void run_pinned_frame(Survivors& kept) {
  const cv::Mat input = picture({150, 90}, faulted_format);
  Image pinned = kept.pipeline.device().allocate_pinned(size_of(input), faulted_format);
  input.copyTo(cv::Mat(input.size(), input.type(), pinned.data()));
  cv::Mat output = picture(faulted_result, faulted_format);
  kept.runner->enqueue(pinned, view_of(output));
  kept.runner->wait();
  CHECK_SAME(output, blurred_and_shrunk(input));
}

void run_device_frame(Survivors& kept, Storage storage) {
  const Device& device = kept.pipeline.device();
  const cv::Mat input = picture({67, 45}, faulted_format, Content::noise, 1);
  cv::Mat output = picture(faulted_result, faulted_format);
  const DeviceImage source = device.allocate(size_of(input), faulted_format, storage);
  const DeviceImage result = device.allocate(faulted_result, faulted_format, storage);
  device.copy(view_of(input), source);
  kept.pipeline.run(source, result);
  device.copy(result, view_of(output));
  CHECK_SAME(output, blurred_and_shrunk(input));
}

/// One transfer for each channel.
void upload_planes(const Device& device) {
  const Image planes({64, 8}, faulted_format);
  const DeviceImage memory = device.allocate(planes.size(), faulted_format);
  device.copy(planes.view().planar(), memory.view().planar());
}

Graph blurring() {
  Graph graph;
  graph.output(graph.input(faulted_format) | blur_and_shrink());
  return graph;
}

TEST_CASE("When any backend call fails, the error names it, nothing leaks and the next run works", "[faults]") {
  for (const Device& device : devices()) {
    std::set<std::string> struck;
    for (const Storage storage : device.info().storages) {
      const Stream borrowed = device.create_stream();
      FaultedJob job(device, blurring(), {.storage = storage},
                     {[&](Survivors& kept) { kept.runner = kept.pipeline.runner(borrowed); }, run_host_frame,
                      run_pinned_frame, run_batch, [&](Survivors& kept) { run_device_frame(kept, storage); },
                      [](Survivors& kept) { upload_planes(kept.pipeline.device()); }});
      job.survive("", -1);  // Loads the kernels.
      for (const bool lasts : {false, true}) struck.merge(job.survive_each(lasts));
    }
    check_all_struck(struck,
                     {"create_queue", "borrow_queue", "inspect", "allocate_linear", "allocate_tiled", "allocate_pinned",
                      "write", "bind", "launch", "upload", "download", "capturing", "mark", "wait", "wait_for_mark"});
  }
}

TEST_CASE("When either kernel of a plan fails to compile or to load, it is built again", "[faults]") {
  for (const Device& device : devices()) {
    for (const int kernel : {0, 1}) {
      const EmptyCache cache;
      for (const char* call : {"compile", "load"}) {
        CHECK(FaultedJob(device, blurring(), {.storage = Storage::buffer}, {run_host_frame}).survive(call, kernel) ==
              call);
      }
    }
  }
}

TEST_CASE("When any backend call fails in tuning, the next run works and no variant gets the blame", "[faults]") {
  for (const Device& device : devices()) {
    const EmptyCache cache;
    std::size_t jobs_recorded = 0;
    const auto check_and_forget_records = [&] {
      const backend::Abilities& abilities = Internals::context(device).abilities();
      const auto records = tuning::load_records(abilities);
      jobs_recorded += records->size();
      for (const auto& [job, timings] : *records) {
        for (const auto& [trial, time] : timings) CHECK(std::isfinite(time));
      }
      std::filesystem::remove(tuning::records_path(abilities));
    };
    FaultedJob job(device, blurring(),
                   {.storage = Storage::buffer, .tune = TuneOptions{.budget = std::chrono::minutes(10)}},
                   {run_host_frame});
    CHECK(job.survive("compile", 1) == "compile");
    check_and_forget_records();
    check_all_struck(job.survive_each(false, check_and_forget_records), {"allocate_pinned", "copy", "launch", "time"});
    CHECK(jobs_recorded > 1);
    job.survive_each(true);
  }
}

TEST_CASE("A plan that finds no host memory says so", "[faults]") {
  struct Insatiable : kernel::Stage {
    Insatiable() : Stage("insatiable", Kind::pointwise) {}
    [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
      throw std::bad_alloc();
    }
  };
  const Filter filter = graph::stage_filter(std::make_shared<Insatiable>());
  CHECK_REFUSED(compile(filter, faulted_format, described_device(cuda_card())).explain({{8, 8}}), "no host memory");
}

TEST_CASE("A 3D texture that could not be made is made in the next run", "[faults]") {
  const auto fault = std::make_shared<PlannedFault>();
  const Device card = failing_device(described_device(cuda_card()), fault);
  Runner runner = compile(Lut3d({.table = std::vector<float>(24, 0.5F)}), faulted_format, card).runner();
  Image image({8, 8}, faulted_format);
  for (int run = 0; run < 2; ++run) {
    fault->call = "bind_volume";
    fault->calls_before = 0;
    CHECK_REFUSED(runner.run(image, image), "a planned fault in bind_volume");
  }
  CHECK_NOTHROW(runner.run(image, image));
}

}  // namespace
}  // namespace texflow::test
