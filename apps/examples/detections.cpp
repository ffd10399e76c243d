// Many small images at once: a detector's boxes, and a training batch of random crops, each to a normalized tensor.
#include <algorithm>
#include <cstring>
#include <iostream>
#include <random>
#include <texflow/texflow.hpp>

namespace tf = texflow;

namespace {

constexpr tf::Size side{64, 64};
constexpr int count = 48;

tf::DeviceImage grey_frame(const tf::Device& device, tf::Size size) {
  tf::Image pixels(size, tf::Format::u8x3);
  std::memset(pixels.data(), 170, pixels.byte_count());
  tf::DeviceImage frame = device.allocate(size, tf::Format::u8x3);
  device.copy(pixels, frame);
  return frame;
}

void crop_boxes(const tf::Device& device, const tf::View& frame, const tf::Tensor& tensor) {
  std::vector<tf::Rect> boxes;
  for (int index = 0; index < count; ++index) boxes.push_back({9 * index, 5 * index, 20 + index, 90 - index});

  const tf::Filter filter = tf::Resize({.size = side, .method = tf::Resize::Method::linear}) | tf::Normalize();
  const tf::Pipeline pipeline = tf::compile(filter, tf::Format::u8x3, device).prepared(frame, tensor[0]);
  tf::Runner runner = pipeline.runner();
  tf::Batch batch;
  for (const tf::Rect& box : boxes) batch.add(frame.roi(box), tensor[batch.size()]);
  runner.run(batch);
  batch.clear();
}

void augment(const tf::Device& device, const tf::View& frame, const tf::Tensor& tensor) {
  std::mt19937 random(std::random_device{}());
  const auto draw = [&](int end) { return static_cast<double>(random() % end); };
  const std::vector<tf::View> photos(count, frame);

  tf::Graph graph;
  const tf::Parameter box = graph.parameter("box", {0, 0, 1, 1});
  const tf::Parameter flip = graph.parameter("flip", 0);
  graph.output(graph.input(tf::Format::u8x3) |
               tf::Resize({.size = side, .method = tf::Resize::Method::linear, .box = box}) | tf::Flip({.when = flip}) |
               tf::Normalize());
  tf::Runner runner = graph.compile(device).runner();

  tf::Batch batch;
  for (const tf::View& photo : photos) {
    batch.add(photo, tensor[batch.size()])
        .set(box, {draw(100), draw(100), 200 + draw(400), 200 + draw(200)})
        .set(flip, draw(2));
  }
  runner.run(batch);

  // As a detector would leave them: left, top, right and bottom.
  const std::vector<float> edges{10.5F, 20, 90, 77.25F, 600, 400, 630, 470};
  const tf::DeviceImage detections = device.allocate({4, 2}, tf::Format::f32x1);
  device.copy(tf::View::host(edges.data(), {4, 2}, tf::Format::f32x1), detections, runner.stream());
  const tf::Tensor crops = tf::Tensor::nchw(tensor[0], 2);
  batch.clear();
  batch.add(frame, crops);
  batch.set(box, detections);
  runner.run(batch);
  runner.wait();
}

}  // namespace

int main() try {
  const tf::Device device = tf::Device::best();
  const tf::DeviceImage frame = grey_frame(device, {640, 480});
  const tf::DeviceImage memory = device.allocate({side.width, side.height * count}, tf::Format::f32x3);
  const tf::Tensor tensor = tf::Tensor::nchw(memory.view().roi({0, 0, side.width, side.height}), count);
  crop_boxes(device, frame, tensor);
  augment(device, frame, tensor);

  std::vector<float> values(std::size_t{3} * side.width * side.height * count);
  device.copy(memory, tf::View::host(values.data(), memory.size(), tf::Format::f32x3));
  std::cout << 2 * count + 2 << " items in " << device.counters().launches << " launches\n";
  return std::ranges::all_of(values, [](float value) { return std::abs(value - 2 / 3.0F) < 1e-6F; }) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
