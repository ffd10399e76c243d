#include <opencv2/imgproc.hpp>
#include <texflow/texflow.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

TEST_CASE("a sigma, a matrix and a gain change between runs without compiling", "[run]") {
  Graph graph;
  const Parameter sigma = graph.parameter("sigma", 1, {.min = 0.3, .max = 3});
  const Parameter matrix = graph.parameter("matrix", {1, 0, 0, 0, 1, 0, 0, 0, 1});
  const Parameter gain = graph.parameter("gain", 1);
  const Custom mixer({.source = R"(
                        Pixel stage(Pixel p, float m[9]) {
                          return pixel(m[0], m[3], m[6], 0) * p.x + pixel(m[1], m[4], m[7], 0) * p.y +
                                 pixel(m[2], m[5], m[8], 0) * p.z;
                        })",
                      .parameters = {{"m", matrix}},
                      .to = Depth::f32});
  graph.output(graph.input(Format::u8x3) | Gaussian({.sigma = sigma}) | mixer | Gain({.gain = gain}));
  const cv::Mat image = picture({83, 41}, Format::u8x3);
  const auto model = [&](double blur, const std::vector<double>& mix, double factor) {
    cv::Mat result;
    cv::GaussianBlur(image, result, {}, blur);
    cv::transform(to_double(result), result, cv::Mat(mix).reshape(1, 3) * factor);
    return result;
  };
  const Tolerance tolerance{.range = 255};

  for (const Device& device : devices()) {
    const Pipeline pipeline = graph.compile(device);
    Runner runner = pipeline.runner();
    CHECK(mismatch(outputs_of(pipeline, runner, {image}).front(), model(1, matrix.initial(), 1), tolerance) == "");
    const Counters before = device.counters();
    for (const double value : {0.3, 3.0, 1.7}) {
      const std::vector<double> mix{0.2, 0.3, 0.1 * value, 0, 0, 1, -0.5, 0.5, 0};
      runner.set(sigma, value);
      runner.set(matrix, mix);
      runner.set(gain, value / 3);
      CHECK(mismatch(outputs_of(pipeline, runner, {image}).front(), model(value, mix, value / 3), tolerance) == "");
    }
    CHECK(device.counters().allocations == before.allocations);
    // Values belong to the runner.
    CHECK(mismatch(outputs_of(pipeline, {image}).front(), model(1, matrix.initial(), 1), tolerance) == "");
  }

  // A described device keeps no kernel on disk, so every new one counts as compiled.
  const Pipeline described = graph.compile(described_device(cuda_card()));
  Runner runner = described.runner();
  outputs_of(described, runner, {image});
  const std::uint64_t compiled = described.device().counters().compilations;
  runner.set(sigma, 3);
  runner.set(gain, 0);
  outputs_of(described, runner, {image});
  CHECK(compiled > 0);
  CHECK(described.device().counters().compilations == compiled);
}

TEST_CASE("a sigma with a wide range gives each value its own window and pixels", "[run]") {
  Graph graph;
  const Parameter sigma = graph.parameter("sigma", 1, {.min = 0.3, .max = 50});
  graph.output(graph.input(Format::u8x3) | Gaussian({.sigma = sigma}));
  const cv::Mat image = picture({301, 141}, Format::u8x3);
  const auto blurred = [&](double value) {
    cv::Mat result;
    cv::GaussianBlur(image, result, {}, value);
    return result;
  };
  const std::array values{1.0, 2.6, 0.3, 5.5, 10.7, 11.0, 16.3, 20.0, 1.4};
  for (const Device& device : devices()) {
    const Pipeline pipeline = graph.compile(device);
    Runner runner = pipeline.runner();
    outputs_of(pipeline, runner, {image});
    const std::uint64_t allocations = device.counters().allocations;
    for (const double value : values) {
      INFO("sigma " << value << " on " << device.info().id);
      runner.set(sigma, value);
      const std::uint64_t launches = device.counters().launches;
      CHECK_SAME(outputs_of(pipeline, runner, {image}).front(), blurred(value));
      const std::size_t passes =
          launches_in(compile(Gaussian({.sigma = value}), Format::u8x3, device).explain({size_of(image)}));
      CHECK(device.counters().launches - launches == passes);
      if (value < 11 || value > 16) CHECK(passes == (value < 11 ? 1 : 2));
    }
    CHECK(device.counters().allocations == allocations);
    std::vector<cv::Mat> results;
    Batch batch;
    for (const double value : values) {
      batch.add(view_of(image), view_of(results.emplace_back(image.size(), image.type()))).set(sigma, value);
    }
    runner.run(batch);
    for (std::size_t item = 0; item < values.size(); ++item) CHECK_SAME(results[item], blurred(values.at(item)));
  }

  const Pipeline described = graph.compile(described_device(cuda_card()));
  Runner runner = described.runner();
  outputs_of(described, runner, {image});
  CHECK(described.device().counters().compilations == 8);
  for (const double value : {2.6, 5.5, 10.7, 11.0, 50.0}) {
    runner.set(sigma, value);
    outputs_of(described, runner, {image});
  }
  CHECK(described.device().counters().compilations == 8);
}

TEST_CASE("a parameter stays within what was declared", "[planning]") {
  Graph graph;
  const Parameter sigma = graph.parameter("sigma", 1, {.min = 0.5, .max = 3});
  graph.output(graph.input(Format::u8x1) | Gaussian({.sigma = sigma}));
  Runner runner = graph.compile(described_device(cuda_card())).runner();
  CHECK_REFUSED(runner.set(sigma, 3.5), "parameter sigma: 3.5 is not a finite number in its range of 0.5 to 3");
  CHECK_REFUSED(runner.set(sigma, {1, 2}), "parameter sigma: it has 1 values, not 2");
  CHECK_REFUSED(runner.set(Graph().parameter("stranger", 1), 1), "stranger");
  CHECK_REFUSED(graph.parameter("low", 0, {.min = 1}), "parameter low");
}

}  // namespace
}  // namespace texflow::test
