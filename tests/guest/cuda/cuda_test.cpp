// What only CUDA has: graphs, a current context and default streams.
#include <future>

#include "tests/guest/cuda/calls.hpp"
#include "tests/guest/frames.hpp"

namespace texflow::test {
namespace {

/// What `work` queues on the stream, recorded in the mode that forbids the most.
class CapturedGraph {
 public:
  CapturedGraph(const Stream& stream, const std::function<void()>& work)
      : stream_(static_cast<CUstream>(stream.handle())) {
    CUDA_CALL(cuStreamGetCtx, stream_, &context_);
    const backend::cuda::Current current(context_);
    CUDA_CALL(cuStreamBeginCapture, stream_, CU_STREAM_CAPTURE_MODE_GLOBAL);
    CHECK(error_of(work) == "no error");
    CUgraph graph = nullptr;
    CUgraphExec instance = nullptr;
    CUDA_CALL(cuStreamEndCapture, stream_, &graph);
    CUDA_CALL(cuGraphInstantiateWithFlags, &instance, graph, 0);
    instance_ = {instance, backend::cuda::driver().cuGraphExecDestroy};
    CUDA_CALL(cuGraphDestroy, graph);
  }

  void replay() const {
    const backend::cuda::Current current(context_);
    CUDA_CALL(cuGraphLaunch, instance_.get(), stream_);
    CUDA_CALL(cuStreamSynchronize, stream_);
  }

 private:
  CUstream stream_;
  CUcontext context_ = nullptr;
  std::shared_ptr<CUgraphExec_st> instance_;
};

CUcontext current_context() {
  CUcontext context = nullptr;
  CUDA_CALL(cuCtxGetCurrent, &context);
  return context;
}

}  // namespace

TEST_CASE("A warm run is captured into a CUDA graph, which stays right whatever the runner does next") {
  Application* application = application_with(Api::cuda);
  if (application == nullptr) SKIP_TEST("there is no CUDA device");
  const Device& device = application->device();
  Graph graph;
  const Parameter sigma = graph.parameter("sigma", 1, {0.5, 3});
  // It has textures, scratch, tables and a parameter.
  graph.output(graph.input(Format::u8x4) | blur_filter(sigma) | Resize({.size = {75, 31}}));
  const Pipeline pipeline = graph.compile(device, {.storage = Storage::pitch});
  const OwnStream own = application->create_stream();
  const Surface input = application->linear(frame(0));
  const Surface output = application->linear(frame(0, {75, 31}));
  const Surface expected = application->linear(frame(1, {75, 31}));
  Runner runner = pipeline.runner(own.stream);
  runner.run(input.view, output.view);
  runner.wait();

  const auto warm = setup_counts(device);
  const CapturedGraph captured(own.stream, [&] { runner.run(input.view, output.view); });
  CHECK(setup_counts(device) == warm);

  for (int turn = 1; turn <= 20; ++turn) {
    device.copy(application->linear(frame(turn)).view, input.view);
    captured.replay();
    pipeline.run(input.view, expected.view);
    CHECK_SAME(application->read(output), application->read(expected));

    // Ever larger frames make the runner replace its scratch, its textures and at last the captured plan.
    runner.set(sigma, 1 + turn / 10.0);
    const Surface larger = application->linear(frame(turn, {128, 48 + 40 * turn}));
    runner.run(larger.view, expected.view);
    runner.wait();
  }
}

TEST_CASE("A captured batch takes each replay's boxes from device memory") {
  Application* application = application_with(Api::cuda);
  if (application == nullptr) SKIP_TEST("there is no CUDA device");
  const Device& device = application->device();
  constexpr int count = 5;
  constexpr Size size{24, 16};
  Graph graph;
  const Parameter box = graph.parameter("box", {0, 0, 8, 8});
  const Parameter sigma = graph.parameter("sigma", 1, {0.5, 3});
  graph.output(graph.input(Format::u8x4) | Resize({.size = size, .box = box}) | blur_filter(sigma));
  const Pipeline pipeline = graph.compile(device, {.reproducible = true});
  const auto boxes_of = [](int turn) {
    cv::Mat_<float> rows(count, 4);
    for (int item = 0; item < count; ++item)
      cv::Mat(cv::Matx14f(turn * 3.5F, item, 60 + item * turn, 40)).copyTo(rows.row(item));
    return rows;
  };
  const OwnStream own = application->create_stream();
  const Surface input = application->linear(frame(0));
  const Surface boxes = application->linear(boxes_of(0));
  const Surface output = application->linear(frame(0, {size.width, size.height * count}));
  const Surface expected = application->linear(frame(1, {size.width, size.height * count}));
  const auto batch_for = [&](const Surface& result, const View& rows) {
    Batch batch;
    batch.add(input.view, Tensor::nhwc(result.view.roi({0, 0, size.width, size.height}), count));
    batch.set(box, rows);
    batch[2].set(sigma, 2.5);
    return batch;
  };
  Runner runner = pipeline.runner(own.stream);
  const Batch batch = batch_for(output, boxes.view);
  runner.run(batch);
  runner.wait();

  const Counters warm = device.counters();
  const CapturedGraph captured(own.stream, [&] { runner.run(batch); });
  CHECK(device.counters().allocations == warm.allocations);
  CHECK(device.counters().compilations == warm.compilations);
  CHECK(device.counters().waits == warm.waits);
  for (int turn = 1; turn <= 4; ++turn) {
    device.copy(view_of(boxes_of(turn)), boxes.view);
    runner.run(batch_for(expected, view_of(boxes_of(turn))));
    runner.wait();
    captured.replay();
    CHECK_SAME(application->read(output), application->read(expected));
    runner.run(batch_for(expected, boxes.view));
    runner.wait();
  }
}

TEST_CASE("One thread's capture survives another's first run") {
  Application* application = application_with(Api::cuda);
  if (application == nullptr) SKIP_TEST("there is no CUDA device");
  const OwnStream own = application->create_stream();
  const OwnStream other = application->create_stream();
  const Surface input = application->linear(frame(0));
  const Surface output = application->linear(frame(1));
  const Surface others_output = application->linear(frame(1));
  Runner runner = two_blurs(*application).runner(own.stream);
  runner.run(input.view, others_output.view);
  runner.wait();

  const CapturedGraph captured(own.stream, [&] {
    runner.run(input.view, output.view);
    std::async(std::launch::async, [&] {
      two_blurs(*application).runner(other.stream).run(input.view, others_output.view);
    }).get();
  });
  CHECK_SAME(application->read(output), frame(1));
  captured.replay();
  CHECK_SAME(application->read(output), blurred(frame(0), 2));
}

TEST_CASE("The caller's current CUDA context stays as it was") {
  Application* application = application_with(Api::cuda);
  if (application == nullptr) SKIP_TEST("there is no CUDA device");
  const std::string id = application->device().info().id;
  CUcontext unrelated = create_context(ordinal_of(id));
  for (CUcontext context : {CUcontext{}, unrelated}) {
    CUDA_CALL(cuCtxSetCurrent, context);
    for (const Device& device : {Device::open(id), application->device()}) {
      {
        const DeviceImage image = device.allocate({128, 48}, Format::u8x4, Storage::array);
        Image result = device.allocate_pinned({128, 48}, Format::u8x4);
        device.copy(view_of(frame(0)), image);
        Runner runner = compile(blur_filter(), Format::u8x4, device).runner();
        runner.run(image, result);
        CHECK_SAME(to_mat(result), blurred(frame(0)));
        CHECK_REFUSED(runner.run(View::cuda(frame(0).data, {128, 48}, Format::u8x4), result), "not CUDA memory");
        CHECK(current_context() == context);
      }
      CHECK(current_context() == context);
    }
  }
  CUDA_CALL(cuCtxSetCurrent, CUcontext{});
  CUDA_CALL(cuCtxDestroy, unrelated);
}

TEST_CASE("CUDA's default streams serve, and another context's stream is refused") {
  Application* application = application_with(Api::cuda);
  if (application == nullptr) SKIP_TEST("there is no CUDA device");
  const Pipeline pipeline = two_blurs(*application);
  const Surface input = application->linear(frame(0));
  for (CUstream stream : {CUstream{}, CU_STREAM_LEGACY, CU_STREAM_PER_THREAD}) {
    const Surface output = application->linear(frame(1));
    Runner runner = pipeline.runner(stream);
    runner.run(input.view, output.view);
    runner.wait();
    CHECK_SAME(application->read(output), blurred(frame(0), 2));
  }
  CHECK_REFUSED(pipeline.runner(Device::open(application->device().info().id).create_stream()), "another CUDA context");
}

}  // namespace texflow::test
