#include <opencv2/imgproc.hpp>
#include <texflow/opencv.hpp>

int main() {
  cv::Mat source(24, 32, CV_8UC3);
  cv::randu(source, 0, 256);
  cv::Mat ours;
  cv::Mat theirs;
  texflow::ocv::GaussianBlur(source, ours, {5, 5}, 1.2);
  cv::GaussianBlur(source, theirs, {5, 5}, 1.2);
  return cv::norm(ours, theirs, cv::NORM_INF) == 0 ? 0 : 1;
}
