// What a runner keeps from one run must not leak into the next.
#include <opencv2/imgproc.hpp>
#include <texflow/texflow.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

TEST_CASE("a runner that meets more sizes than it keeps plans for has each size's tables and its own values", "[run]") {
  constexpr Size target{24, 16};
  Graph graph;
  const Parameter gain = graph.parameter("gain", 1);
  graph.output(graph.input(Format::u8x1) |
               Resize({.size = target, .method = Resize::Method::nearest, .like = Resize::Like::opencv}) |
               Gain({.gain = gain}));
  for (const Device& device : devices()) {
    const Pipeline pipeline = graph.compile(device, {.storage = device.info().storages.front()});
    Runner runner = pipeline.runner();
    runner.set(gain, 2);
    for (int turn = 0; turn < 40; ++turn) {
      // Scratch must grow in one direction while the other shrinks.
      const cv::Mat image = picture({90 - turn, 30 + 3 * turn}, Format::u8x1, Content::noise, turn);
      cv::Mat wanted;
      cv::resize(image * 2, wanted, {target.width, target.height}, 0, 0, cv::INTER_NEAREST);
      INFO("turn " << turn << " on " << device.info().id);
      REQUIRE(mismatch(outputs_of(pipeline, runner, {image}).front(), wanted, identical()) == "");
    }
  }
}

}  // namespace
}  // namespace texflow::test
