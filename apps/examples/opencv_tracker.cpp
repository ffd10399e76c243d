// A colour tracker: finds the box of every green thing in a frame. It takes an optional WIDTH and HEIGHT.
#include <texflow/opencv.hpp>
#include <texflow/texflow.hpp>

#include "side_by_side.hpp"

namespace tf = texflow;

namespace {

// One text for both libraries: only the namespace differs.
#define TRACK(lib)                                                             \
  [](const cv::Mat& frame, cv::Mat& boxes) {                                   \
    const cv::Mat disc = cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5}); \
    cv::Mat hsv;                                                               \
    cv::Mat mask;                                                              \
    cv::Mat labels;                                                            \
    cv::Mat centroids;                                                         \
    lib::cvtColor(frame, hsv, cv::COLOR_BGR2HSV);                              \
    lib::inRange(hsv, cv::Scalar(40, 80, 60), cv::Scalar(80, 255, 255), mask); \
    lib::morphologyEx(mask, mask, cv::MORPH_OPEN, disc);                       \
    lib::morphologyEx(mask, mask, cv::MORPH_CLOSE, disc);                      \
    lib::connectedComponentsWithStats(mask, labels, boxes, centroids);         \
  }
constexpr auto track_with_opencv = TRACK(cv);
constexpr auto track_with_texflow = TRACK(tf::ocv);

/// Only the boxes come back, and no label image is ever made.
tf::Pipeline tracker() {
  const tf::MorphologyOptions disc{.size = {5, 5}, .shape = tf::Shape::ellipse};
  tf::Graph graph;
  const tf::Node mask = graph.input(tf::Format::u8x3) |
                        tf::ToSpace({.space = tf::Space::hsv, .from = tf::Color::Order::bgr}) |
                        tf::InRange({.low = {40, 80, 60}, .high = {80, 255, 255}}) | tf::Open(disc) | tf::Close(disc);
  graph.output(tf::component_stats(mask, 256).boxes);
  return graph.compile();
}

cv::Mat balls(cv::Size size) {
  cv::Mat frame(size, CV_8UC3, cv::Scalar(120, 110, 130));
  cv::RNG random(1);
  for (int ball = 0; ball < 40; ++ball) {
    const cv::Point centre(random.uniform(0, size.width), random.uniform(0, size.height));
    cv::circle(frame, centre, size.height / 20, ball % 2 == 0 ? cv::Scalar(60, 190, 70) : cv::Scalar(50, 60, 200),
               cv::FILLED);
  }
  return with_grain(frame, 20);
}

/// In an order that does not depend on the labels' numbers, and without the rows that hold none.
std::vector<std::vector<int>> sorted(const cv::Mat1i& boxes) {
  std::vector<std::vector<int>> rows;
  for (int row = 0; row < boxes.rows && boxes(row, cv::CC_STAT_AREA) > 0; ++row)
    rows.emplace_back(boxes[row], boxes[row] + boxes.cols);
  std::ranges::sort(rows);
  return rows;
}

}  // namespace

int main(int argc, char** argv) try {
  const cv::Mat frame = balls(frame_size(argc, argv));
  const tf::Pipeline pipeline = tracker();

  cv::Mat before;
  cv::Mat after;
  cv::Mat chained;
  report_time("cv", [&] { track_with_opencv(frame, before); });
  report_time("texflow::ocv", [&] { track_with_texflow(frame, after); });
  report_time("one graph", [&] { tf::ocv::run(pipeline, frame, chained); });

  const bool same = sorted(before) == sorted(after) && sorted(before) == sorted(chained);
  std::cout << before.rows - 1 << " things, with " << (same ? "the same boxes as" : "other boxes than")
            << " OpenCV's\n";
  return same && before.rows > 1 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
