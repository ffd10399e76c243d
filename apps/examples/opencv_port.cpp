// An OpenCV program, before and after. It prints how far apart the results are.
#include <iostream>
#include <texflow/opencv.hpp>
#include <texflow/texflow.hpp>

namespace tf = texflow;

int main() try {
  cv::Mat frame(480, 640, CV_8UC3);
  cv::randu(frame, 0, 256);

  cv::Mat before;
  cv::GaussianBlur(frame, before, {5, 5}, 1.2);
  cv::resize(before, before, {320, 240}, 0, 0, cv::INTER_AREA);

  // Only the namespace changes.
  cv::Mat after;
  tf::ocv::GaussianBlur(frame, after, {5, 5}, 1.2);
  tf::ocv::resize(after, after, {320, 240}, 0, 0, cv::INTER_AREA);

  // As one pipeline, the blurred image never leaves the device.
  const tf::Filter shrink =
      tf::Gaussian({.sigma = 1.2, .size = {5, 5}}) |
      tf::Resize({.size = {320, 240}, .method = tf::Resize::Method::area, .like = tf::Resize::Like::opencv});
  const tf::Pipeline pipeline = tf::compile(shrink, tf::ocv::format_of(frame.type()), tf::ocv::device_for(frame));
  cv::Mat chained;
  tf::ocv::run(pipeline, frame, chained);

  const double difference = std::max(cv::norm(before, after, cv::NORM_INF), cv::norm(before, chained, cv::NORM_INF));
  std::cout << "largest difference from OpenCV: " << difference << '\n';
  return difference <= 1 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
