// Each item of a batch has its own matrix or angles.
#include "runtime/backend/backend.hpp"
#include "runtime/core/internals.hpp"
#include "tests/batches/items.hpp"

namespace texflow::test::warped_items {
namespace {

using Values = std::vector<double>;

/// `warp` gets a parameter with a row of `rows` for each item. They lie on the host, and then on the device.
void check_items(const cv::Mat_<float>& rows, const std::function<Filter(const Parameter&)>& warp) {
  const cv::Mat input = picture({160, 80}, Format::u8x3);
  for (const Device& device : devices()) {
    Graph graph;
    const Parameter parameter = graph.parameter("of the item", Values(rows.row(0)));
    graph.output(graph.input(Format::u8x3) | warp(parameter));
    const Pipeline pipeline = graph.compile(device);
    Runner runner = pipeline.runner();
    const Size size = pipeline.output_size(size_of(input));
    cv::Mat singly;
    for (int item = 0; item < rows.rows; ++item) {
      runner.set(parameter, Values(rows.row(item)));
      singly.push_back(outputs_of(pipeline, runner, {input}).front());
    }
    CHECK(cv::norm(singly.rowRange(0, size.height), singly.rowRange(size.height, 2 * size.height), cv::NORM_INF) > 50);

    const DeviceImage frame = on_device(device, input), values = on_device(device, rows);
    for (const bool from_device : {false, true}) {
      if (from_device && !Internals::context(device).abilities().has_doubles) SKIP_TEST("the device has no doubles");
      const DeviceImage result = device.allocate(size_of(singly), Format::u8x3);
      Batch batch;
      batch.add(frame, Tensor::nhwc(result.view().roi({0, 0, size.width, size.height}), rows.rows));
      batch.set(parameter, from_device ? values.view() : view_of(rows));
      const Counters before = device.counters();
      runner.run(batch);
      CHECK(device.counters().launches - before.launches == (from_device ? 2 : 1));
      CHECK(device.counters().downloads == before.downloads);
      runner.wait();
      CHECK_SAME(read_back(device, result), singly);
    }
  }
}

TEST_CASE("One launch cuts a panorama into many views", "[batch][warp]") {
  check_items(cv::Mat_<float>({5, 1}, {0, 30.5, 90, -179, 720.25}), [](const Parameter& yaw) {
    return Reproject({.size = {41, 30}, .yaw = yaw, .pitch = 20, .fov = 100});
  });
}

TEST_CASE("Each item has its own matrix or angle", "[batch][warp]") {
  // The third has no inverse.
  check_items(cv::Mat_<float>({3, 9}, {0.3, 0, 0, 0, 0.4, 0, 0, 0, 1, 0.5, 0.1, -9, -0.1, 0.6, 3, 0.002, 0.004, 1,  //
                                       1,   2, 3, 2, 4,   6, 0, 0, 1}),
              [](const Parameter& matrix) {
                return Perspective({.matrix = matrix, .size = {45, 31}, .antialias = true});
              });
  check_items(cv::Mat_<float>({2, 1}, {180, -12.5}),
              [](const Parameter& degrees) { return Rotate({.degrees = degrees, .method = Interpolation::nearest}); });
}

TEST_CASE("A wild matrix in device memory gives the border", "[batch][warp]") {
  const cv::Mat_<float> rows({3, 6}, {NAN, 0, 0, 0, 1, 0, 3, 0, INFINITY, 0, 3, 0, 3e38, -3e38, 1e30, 1e-40, 0, -1e20});
  for (const Device& device : devices()) {
    if (!Internals::context(device).abilities().has_doubles) SKIP_TEST("the device has no doubles");
    Graph graph;
    const Parameter matrix = graph.parameter("matrix", {1, 0, 0, 0, 1, 0});
    graph.output(graph.input(Format::u8x3) |
                 Affine({.matrix = matrix, .size = {20, 10}, .inverse = true, .border_value = 7, .antialias = true}));
    const DeviceImage frame = on_device(device, picture({160, 80}, Format::u8x3)), values = on_device(device, rows);
    const DeviceImage result = device.allocate({20, 30}, Format::u8x3);
    Batch batch;
    batch.add(frame, Tensor::nhwc(result.view().roi({0, 0, 20, 10}), rows.rows));
    batch.set(matrix, values);
    graph.compile(device).run(batch);
    CHECK_SAME(read_back(device, result), cv::Mat(30, 20, CV_8UC3, cv::Scalar::all(7)));
  }
}

}  // namespace
}  // namespace texflow::test::warped_items
