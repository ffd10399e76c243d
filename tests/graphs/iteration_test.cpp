#include <opencv2/imgproc.hpp>
#include <texflow/texflow.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

/// Inputs: the height now, the height a step ago, and the square of the speed at each place.
Graph wave_graph(int steps) {
  const Custom advance({.source = R"(
    Pixel stage(int x, int y, Image now, Pixel before, Pixel speed) {
      const Pixel here = at(now, x, y);
      const Pixel around = at(now, x - 1, y) + at(now, x + 1, y) + at(now, x, y - 1) + at(now, x, y + 1);
      return here + 0.9 * (here - before) + speed * (around - 4 * here);
    })"});
  Graph graph;
  const std::vector<Node> heights{graph.input(Format::f32x1), graph.input(Format::f32x1)};
  const Node speed = graph.input(Format::f32x1);
  const auto step = [&](const std::vector<Node>& last) {
    return std::vector{advance({last[0], last[1], speed}), last[0]};
  };
  for (const Node& height : repeat(steps, heights, step)) graph.output(height);
  return graph;
}

TEST_CASE("a thousand steps of a wave create no texture and copy nothing", "[run]") {
  constexpr Size size{48, 31};
  const std::vector<cv::Mat> start{picture(size, Format::f32x1, Content::smooth),
                                   picture(size, Format::f32x1, Content::smooth),
                                   picture(size, Format::f32x1, Content::noise, 2) * 0.01};
  cv::Mat now = to_double(start[0]);
  cv::Mat before = to_double(start[1]);
  for (int step = 0; step < 1000; ++step) {
    cv::Mat curvature;
    cv::Laplacian(now, curvature, CV_64F);
    before = now + 0.9 * (now - before) + to_double(start[2]).mul(curvature);
    std::swap(now, before);
  }

  for (const Device& device : devices()) {
    for (const Storage storage : device.info().storages) {
      INFO(to_string(storage) << " on " << device.info().id);
      const Pipeline pipeline = wave_graph(1000).compile(device, {.storage = storage});
      const PlanReport plan = pipeline.explain({size, size, size});
      CHECK(plan.kernels.size() == 1);
      CHECK(plan.scratch_images <= 3);

      Runner runner = pipeline.runner();
      const Counters cold = device.counters();
      outputs_of(pipeline, runner, start);
      const Counters warm = device.counters();
      CHECK(warm.textures - cold.textures <= 8);  // To read and to write each of four images.
      const auto heights = outputs_of(pipeline, runner, start);
      const Counters after = device.counters();
      CHECK(after.launches - warm.launches == 1000);
      CHECK(after.textures == warm.textures);
      CHECK(after.allocations == warm.allocations);
      CHECK(after.copies == cold.copies);
      // Each step rounds to float, and the momentum of 0.9 carries each error tenfold.
      const Tolerance tolerance{.gain = 10};
      CHECK(mismatch(heights[0], now, tolerance) == "");
      CHECK(mismatch(heights[1], before, tolerance) == "");
    }
  }
}

TEST_CASE("carried images swap at every count", "[run]") {
  const cv::Mat one(3, 5, CV_16UC1, cv::Scalar(1));
  // Too long for one kernel, so the sum is cut in several places.
  for (const auto& [count, fibonacci, previous] : {std::array{0, 1, 1}, {1, 2, 1}, {14, 987, 610}}) {
    Graph graph;
    const Node input = graph.input(Format::u16x1);
    const auto step = [](const std::vector<Node>& last) { return std::vector{Add()(last[0], last[1]), last[0]}; };
    for (const Node& node : repeat(count, {input, input}, step)) graph.output(node);
    const auto results = outputs_of(graph.compile(devices().front()), {one});
    CHECK_SAME(results[0], one * fibonacci);
    CHECK_SAME(results[1], one * previous);
  }
}

TEST_CASE("times= equals so many applications", "[run]") {
  cv::Mat wanted = picture({70, 33}, Format::u8x1);
  const cv::Mat image = wanted.clone();
  for (int time = 0; time < 5; ++time) cv::GaussianBlur(wanted, wanted, {}, 0.8);
  for (const Device& device : devices()) {
    const Image result = apply(view_of(image), parse_pipeline("gaussian sigma=0.8 times=5"), device);
    CHECK_SAME(to_mat(result), wanted);
  }
}

TEST_CASE("an iteration does its constant work once, and no work that nothing reads", "[planning]") {
  const Filter stencil = Convolve({.kernel = {{1, 2}, {3, 1}}});
  const auto launches = [](const auto& step, int count = 10) {
    Graph graph;
    const Node input = graph.input(Format::f32x1);
    const Node start = input | Convolve({.kernel = {{1, 5}, {3, 1}}});
    const auto bound = [&](const std::vector<Node>& last) { return step(input, last); };
    graph.output(repeat(count, {start, start}, bound).front());
    return launches_in(graph.compile(described_device(cuda_card())).explain({{64, 64}}));
  };
  CHECK(launches([&](const Node& input, const auto& last) {
          return std::vector{Add()(last[0] | stencil, input | stencil), last[1]};
        }) == 12);
  CHECK(launches([&](const Node&, const auto& last) {
          return std::vector{last[0] | stencil, last[1] | stencil};
        }) == 11);
  CHECK(launches([&](const Node&, const auto& last) {
          return std::vector{last[0] | stencil.times(3), last[0]};
        }) == 31);
  CHECK(launches([&](const Node& input, const auto& last) { return std::vector{input | stencil, last[1]}; }, 1) == 1);
}

TEST_CASE("a repeated step must keep its images' shapes", "[planning]") {
  const Device device = described_device(cuda_card());
  const auto size_after = [&](const Filter& filter) {
    return compile(filter, Format::u8x3, device).output_size({8, 8});
  };
  CHECK(size_after(Resize({.size = {8, 8}}).times(3)) == Size{8, 8});
  CHECK_REFUSED(size_after(Resize({.scale = 2}).times(3)), "must keep the size, but turns 8x8 into 16x16");
  CHECK_REFUSED(size_after(Convert({.to = Depth::f32}).times(2)), "must keep the format, but turns u8x3 into f32x3");
  CHECK_REFUSED(Gain({}).times(-1), "must not be negative");
  CHECK_REFUSED(size_after(Gain({}).times(2000).times(2000)), "beyond the limit of 1000000 stages");
}

}  // namespace
}  // namespace texflow::test
