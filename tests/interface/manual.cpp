// The examples of the manual of release 1.0, word for word. tests/examples runs today's.
#include <iostream>
#include <texflow/texflow.hpp>

#include "check.hpp"

CASE(manual_graph_and_frame_loop) {
  const tf::Device device = tf::Device::best();
  const tf::Size size{64, 48};
  const int side = 32;

  tf::Graph graph;
  const tf::Parameter noise = graph.parameter("noise", 20, {1, 100});
  const tf::Node luma = graph.input(tf::Format::u8x1);
  const tf::Node chroma = graph.input(tf::Format::u8x2);
  graph.output(tf::FromNv12()(luma, chroma) |
               tf::Undistort({.camera = {0.8 * size.width, 0.8 * size.width, size.width / 2.0, size.height / 2.0},
                              .distortion = {-0.2, 0.05}}) |
               tf::Bilateral({.diameter = 5, .sigma_color = noise, .sigma_space = 2}) |
               tf::Letterbox({.size = {side, side}, .border_value = 114}) |
               tf::Normalize({.mean = {123.7, 116.3, 103.5}, .deviation = {58.4, 57.1, 57.4}}));
  const tf::Pipeline pipeline = graph.compile(device);

  EXPECT(pipeline.output_sizes({size, {32, 24}}).at(0) == tf::Size{side, side});
  EXPECT(pipeline.output_formats().at(0) == tf::Format::f32x3);
  if (skips_the_rest()) return;
  tf::Image tensor({side, side}, tf::Format::f32x3);
  tf::Runner runner = pipeline.runner();
  runner.set(noise, 25);
  runner.run({filled(size, tf::Format::u8x1, {16}), filled({32, 24}, tf::Format::u8x2, {128})}, tensor);
  EXPECT(std::abs(tensor.row<float>(side / 2)[3 * side / 2] + 123.7 / 58.4) < 0.02);
}

CASE(manual_log_handler) {
  tf::set_log_handler([](tf::LogLevel level, std::string_view message) {
    if (level == tf::LogLevel::warning) std::cerr << message << '\n';
  });
  EXPECT(tf::set_log_handler({}) != nullptr);
}
