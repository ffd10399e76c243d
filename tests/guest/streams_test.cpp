// The caller's streams and threads, and what must outlive the work on them.
#include <future>

#include "tests/guest/frames.hpp"

namespace texflow::test {

TEST_CASE("Work takes its place on the caller's stream, and the call returns before it runs") {
  each_application([](Application& application) {
    const Device& device = application.device();
    const OwnStream own = application.create_stream();
    const Surface input = application.linear(frame(0));
    const Surface next = application.linear(frame(1));
    const Surface output = application.linear(frame(2));
    Runner runner = two_blurs(application).runner(own.stream);
    CHECK(runner.stream().handle() == own.stream.handle());
    runner.run(input.view, output.view);
    runner.wait();

    auto gate = application.hold(own.stream);
    device.copy(next.view, input.view, own.stream);
    runner.run(input.view, output.view);
    auto finished = std::async(std::launch::async, [&] { device.wait(own.stream); });
    CHECK(finished.wait_for(std::chrono::milliseconds(30)) == std::future_status::timeout);
    gate.reset();
    finished.get();
    CHECK_SAME(application.read(output), blurred(frame(1), 2));
  });
}

TEST_CASE("Textures and scratch outlive the queued work, though the pipeline, the stream and the runner go first") {
  each_application([](Application& application) {
    const std::uint64_t idle = application.device().counters().bytes_held;
    std::optional<OwnStream> own = application.create_stream();
    const Surface input = application.linear(frame(0));
    const Surface first = application.linear(frame(1));
    const Surface second = application.linear(frame(1));
    std::optional<Runner> runner = two_blurs(application).runner(own->stream);
    runner->run(input.view, first.view);
    runner->wait();

    auto gate = application.hold(own->stream);
    runner->run(input.view, second.view);
    auto destroyed = std::async(std::launch::async, [&] {
      own.reset();
      runner.reset();
    });
    CHECK(destroyed.wait_for(std::chrono::milliseconds(30)) == std::future_status::timeout);
    CHECK(application.device().counters().bytes_held > idle);
    gate.reset();
    destroyed.get();
    CHECK_SAME(application.read(second), blurred(frame(0), 2));
    CHECK(application.device().counters().bytes_held == idle);
  });
}

TEST_CASE("A parameter that changes while work is queued reaches only the later runs") {
  each_application([](Application& application) {
    Graph graph;
    const Parameter sigma = graph.parameter("sigma", 1, {0.5, 3});
    graph.output(graph.input(Format::u8x4) | blur_filter(sigma));
    const OwnStream own = application.create_stream();
    Runner runner = graph.compile(application.device()).runner(own.stream);
    const Surface input = application.linear(frame(0));
    std::vector<Surface> outputs;
    for (int turn = 0; turn < 4; ++turn) outputs.push_back(application.linear(frame(1)));
    runner.run(input.view, outputs[0].view);

    const auto warm = setup_counts(application.device());
    auto gate = application.hold(own.stream);
    for (int turn = 0; turn < 4; ++turn) {
      runner.set(sigma, 0.7 + turn / 2.0);
      runner.run(input.view, outputs[turn].view);
    }
    gate.reset();
    runner.wait();
    CHECK(setup_counts(application.device()) == warm);
    for (int turn = 0; turn < 4; ++turn) {
      CHECK_SAME(application.read(outputs[turn]), blurred(frame(0), 1, 0.7 + turn / 2.0));
    }
  });
}

TEST_CASE("Eight threads on eight streams share one pipeline, and get one thread's bytes", "[threads]") {
  each_application([](Application& application) {
    Graph graph;
    const Parameter sigma = graph.parameter("sigma", 1, {0.5, 3});
    graph.output(graph.input(Format::u8x4) | blur_filter(sigma) | blur_filter(sigma));
    const Pipeline pipeline = graph.compile(application.device(), {.storage = application.linear_texture()});

    // Sizes and parameters differ from camera to camera, and the threads meet a cold pipeline.
    const auto film = [&](int camera) {
      const OwnStream own = application.create_stream();
      Runner runner = pipeline.runner(own.stream);
      std::vector<cv::Mat> results;
      for (int turn = 0; turn < 12; ++turn) {
        const cv::Mat pixels = frame(camera * 12 + turn, {128, 40 + (camera + turn) % 3});
        const Surface input = application.linear(pixels);
        const Surface output = application.linear(pixels);
        runner.set(sigma, 1 + camera / 8.0);
        if (turn % 4 == 3) {
          pipeline.run(input.view, output.view);
        } else {
          runner.run(input.view, output.view);
          runner.wait();
        }
        results.push_back(application.read(output));
      }
      cv::Mat all;
      cv::vconcat(results, all);
      return all;
    };
    std::vector<std::future<cv::Mat>> threads;
    for (int camera = 0; camera < 8; ++camera) threads.push_back(std::async(std::launch::async, film, camera));
    for (auto& thread : threads) thread.wait();
    for (int camera = 0; camera < 8; ++camera) {
      const cv::Mat together = threads[camera].get();
      CHECK_SAME(together, film(camera));
      CHECK_SAME(together.rowRange(0, 40 + camera % 3),
                 blurred(frame(camera * 12, {128, 40 + camera % 3}), 2, 1 + camera / 8.0));
    }
  });
}

TEST_CASE("Kernels carry their stages' names") {
  each_application([](Application& application) {
    const Filter filter = blur_filter() | Convert({.to = Depth::f32});
    const KernelReport kernel = compile(filter, Format::u8x4, application.device()).explain({{128, 48}}).kernels.at(0);
    CHECK_HAS(kernel.name, "gaussian");
    CHECK_HAS(kernel.name, "convert");
    CHECK_HAS(kernel.source, kernel.name);
  });
}

}  // namespace texflow::test
