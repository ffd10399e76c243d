// A low-light enhancer: lifts the shadows, and removes the noise that this brings out. It takes an optional WIDTH and
// HEIGHT.
#include <opencv2/photo.hpp>
#include <texflow/opencv.hpp>
#include <texflow/texflow.hpp>

#include "side_by_side.hpp"

namespace tf = texflow;

namespace {

// One text for both libraries: only the namespace differs.
#define ENHANCE(lib)                                               \
  [](const cv::Mat& frame, cv::Mat& result) {                      \
    cv::Mat lab;                                                   \
    std::vector<cv::Mat> planes;                                   \
    lib::cvtColor(frame, lab, cv::COLOR_BGR2Lab);                  \
    lib::split(lab, planes);                                       \
    lib::createCLAHE(3, {8, 8})->apply(planes[0], planes[0]);      \
    lib::merge(planes, lab);                                       \
    lib::cvtColor(lab, result, cv::COLOR_Lab2BGR);                 \
    lib::fastNlMeansDenoisingColored(result, result, 6, 6, 5, 11); \
  }
constexpr auto enhance_with_opencv = ENHANCE(cv);
constexpr auto enhance_with_texflow = ENHANCE(tf::ocv);

tf::Pipeline enhancer() {
  constexpr auto bgr = tf::Color::Order::bgr;
  return tf::compile(tf::Clahe({.clip = 3, .order = bgr}) |
                         tf::NlMeans({.strength = 6, .color_strength = 6, .patch = 5, .search = 11, .order = bgr}),
                     tf::Format::u8x3);
}

cv::Mat dusk(cv::Size size) {
  cv::Mat frame(9, 16, CV_8UC3);
  cv::randu(frame, 5, 60);
  cv::resize(frame, frame, size, 0, 0, cv::INTER_CUBIC);
  return with_grain(frame, 3);
}

}  // namespace

int main(int argc, char** argv) try {
  const cv::Mat frame = dusk(frame_size(argc, argv));
  const tf::Pipeline pipeline = enhancer();

  cv::Mat before;
  cv::Mat after;
  cv::Mat chained;
  report_time("cv", [&] { enhance_with_opencv(frame, before); });
  report_time("texflow::ocv", [&] { enhance_with_texflow(frame, after); });
  report_time("one graph", [&] { tf::ocv::run(pipeline, frame, chained); });

  const double difference = std::max(cv::norm(before, after, cv::NORM_INF), cv::norm(before, chained, cv::NORM_INF));
  std::cout << "largest difference from OpenCV: " << difference << '\n';
  return difference <= 1 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
