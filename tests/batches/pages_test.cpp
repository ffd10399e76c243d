// The code that docs/warps.md quotes.
#include "tests/batches/items.hpp"

namespace tf = texflow;

TEST_CASE("The manual's batch looks around a panorama", "[batch][warp]") {
  const tf::Device& device = tf::test::devices().front();
  // Each column has the number of the nearest multiple of 30 degrees, from straight ahead at the centre.
  cv::Mat sectors(180, 360, CV_8UC3);
  for (int x = 0; x < sectors.cols; ++x) sectors.col(x).setTo(cv::Scalar::all(std::floor((x + 195) % 360 / 30.0)));
  const tf::View panorama = tf::test::view_of(sectors);
  const cv::Mat stack(512 * 12, 512, CV_8UC3, cv::Scalar::all(99));
  const tf::Tensor views = tf::Tensor::nhwc(tf::test::view_of(stack).roi({0, 0, 512, 512}), 12);

  tf::Graph graph;
  const tf::Parameter yaw = graph.parameter("yaw", 0);
  graph.output(graph.input(tf::Format::u8x3) | tf::Reproject({.size = {512, 512}, .yaw = yaw, .fov = 70}));

  tf::Batch batch;
  for (int i = 0; i < 12; ++i) batch.add(panorama, views[i]).set(yaw, 30 * i);
  graph.compile(device).run(batch);

  for (int i = 0; i < 12; ++i) CHECK(stack.at<cv::Vec3b>(512 * i + 256, 256)[0] == i);
}
