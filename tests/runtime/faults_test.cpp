#include <opencv2/imgproc.hpp>
#include <texflow/linear.hpp>
#include <texflow/resize.hpp>

#include "tests/runtime/failing_device.hpp"
#include "tests/runtime/surroundings.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

/// Two kernels, with an intermediate and a table, from device memory to host memory.
class FaultedJob {
 public:
  FaultedJob(const Device& real, Storage storage)
      : real_(real), device_(failing_device(real, fault_)), source_(real.allocate(size_of(input_), format, storage)) {
    real.copy(view_of(input_), source_);
    cv::GaussianBlur(input_, expected_, {3, 3}, 0);
    cv::resize(expected_, expected_, {40, 30}, 0, 0, cv::INTER_NEAREST);
    graph_.output(graph_.input(format) | Gaussian({.size = {3, 3}}) |
                  Resize({.size = {40, 30}, .method = Resize::Method::nearest, .like = Resize::Like::opencv}));
    options_ = {.storage = storage, .fuse = false, .use_records = false};
  }

  /// Fails a call, then runs again with whatever survived. False if a run does not make that many calls.
  bool survives(const char* call, int calls_before) {
    INFO(real_.info().id << ' ' << to_string(*options_.storage) << ", " << call << " number " << calls_before);
    const std::uint64_t held = real_.counters().bytes_held;
    bool struck = false;
    {
      const Pipeline pipeline = graph_.compile(device_, options_);
      std::optional<Runner> runner;
      cv::Mat output = cv::Mat::zeros(expected_.size(), expected_.type());
      const auto run = [&] {
        if (!runner) runner = pipeline.runner();
        runner->run(source_, view_of(output));
      };
      fault_->call = call;
      fault_->calls_before = calls_before;
      const std::string error = error_of(run);
      struck = fault_->calls_before.exchange(-1) < 0;
      CHECK_HAS(error, struck ? std::string("a planned fault in ") + call : "no error");
      output = cv::Scalar::all(0);
      run();
      CHECK(mismatch(output, expected_, identical()).empty());
    }
    CHECK(real_.counters().bytes_held == held);
    return struck;
  }

 private:
  static constexpr Format format = Format::u8x4;
  cv::Mat input_ = picture({67, 45}, format);
  cv::Mat expected_;
  std::shared_ptr<PlannedFault> fault_ = std::make_shared<PlannedFault>();
  Device real_;
  Device device_;
  DeviceImage source_;
  Graph graph_;
  CompileOptions options_;
};

TEST_CASE("When any backend call fails, the error names it, nothing leaks and the next run works", "[faults]") {
  for (const Device& device : devices()) {
    for (const Storage storage : device.info().storages) {
      FaultedJob job(device, storage);
      for (const char* call :
           {"create_queue", "inspect", "allocate", "write", "bind", "launch", "copy", "capturing", "mark", "wait"}) {
        int failed = 0;
        while (job.survives(call, failed)) ++failed;
        INFO(call);
        CHECK(failed > 0);
      }
    }
  }
}

TEST_CASE("A compilation that failed is tried again", "[faults]") {
  for (const Device& device : devices()) {
    const EmptyCache cache;
    CHECK(FaultedJob(device, Storage::buffer).survives("compile", 0));
  }
}

}  // namespace
}  // namespace texflow::test
