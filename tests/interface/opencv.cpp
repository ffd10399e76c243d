// OpenCV's arrays and functions, each with its defaults and with every argument.
#include <texflow/opencv.hpp>

#include "check.hpp"

namespace {

cv::Mat mat_of(const tf::Image& image) {
  return cv::Mat(image.size().height, image.size().width, CV_8U, const_cast<std::byte*>(image.data())).clone();
}

bool agree(const cv::Mat& ours, const cv::Mat& theirs) {
  return ours.size() == theirs.size() && ours.type() == theirs.type() && cv::norm(ours, theirs, cv::NORM_INF) <= 1;
}

}  // namespace

#define EXPECT_AS_OPENCV(function, ...)                                         \
  do {                                                                          \
    cv::Mat ours;                                                               \
    cv::Mat theirs;                                                             \
    tf::ocv::function(mat_of(ramp()), ours, __VA_ARGS__);                       \
    cv::function(mat_of(ramp()), theirs, __VA_ARGS__);                          \
    expect(agree(ours, theirs), #function " as in OpenCV", __FILE__, __LINE__); \
  } while (false)

CASE(opencv_arrays) {
  const cv::Mat source = mat_of(dot());
  const cv::Mat expected = source + 1;
  const tf::Filter brighter = tf::Gain({.bias = 1});
  EXPECT(tf::ocv::format_of(CV_16SC3) == tf::Format::s16x3 && tf::ocv::device_for(source) == tf::Device::best());
  EXPECT_ERROR(unsupported, tf::ocv::format_of(CV_64FC1));

  std::vector<cv::Mat> results(4);
  const tf::Pipeline pipeline = tf::compile(brighter, tf::Format::u8x1);
  tf::ocv::apply(source, results[0], brighter);
  tf::ocv::run(pipeline, source, results[1]);
  tf::ocv::run(pipeline, {source}, {results[2]});
  results[3].create(5, 5, CV_8U);
  pipeline.runner(tf::ocv::stream_for(source)).run(tf::ocv::view(source), tf::ocv::view(results[3]));
  for (const cv::Mat& result : results) EXPECT(cv::norm(result, expected) == 0);

  const std::uint64_t held = pipeline.device().counters().bytes_held;
  tf::ocv::clear_cache();
  EXPECT(pipeline.device().counters().bytes_held < held);
}

CASE(opencv_functions) {
  const cv::Size three(3, 3);
  const cv::Point centre(-1, -1);
  const cv::Matx33f kernel(0, 0, 0, 0.2, 0, 0.6, 0, 0.2, 0);
  const cv::Matx13f taps(0.25, 0.5, 0.25);
  const cv::Matx23d shift(1, 0, 1, 0, 1, 0);
  const cv::Matx33d lift(1, 0, 0, 0, 1, -1, 0, 0, 1);
  const cv::Mat map(2, 2, CV_32FC2, cv::Scalar(1, 3));
  const cv::Scalar outside = cv::morphologyDefaultBorderValue();

  EXPECT_AS_OPENCV(GaussianBlur, three, 0);
  EXPECT_AS_OPENCV(GaussianBlur, three, 1, 2, cv::BORDER_DEFAULT);
  EXPECT_AS_OPENCV(blur, three);
  EXPECT_AS_OPENCV(blur, three, centre, cv::BORDER_DEFAULT);
  EXPECT_AS_OPENCV(boxFilter, -1, three);
  EXPECT_AS_OPENCV(boxFilter, CV_8U, three, centre, true, cv::BORDER_DEFAULT);
  EXPECT_AS_OPENCV(filter2D, -1, kernel);
  EXPECT_AS_OPENCV(filter2D, CV_8U, kernel, centre, 5, cv::BORDER_DEFAULT);
  EXPECT_AS_OPENCV(sepFilter2D, -1, taps, taps);
  EXPECT_AS_OPENCV(sepFilter2D, CV_8U, taps, taps, centre, 5, cv::BORDER_DEFAULT);
  EXPECT_AS_OPENCV(Sobel, CV_16S, 1, 0);
  EXPECT_AS_OPENCV(Sobel, CV_16S, 0, 1, 3, 2, 5, cv::BORDER_DEFAULT);
  EXPECT_AS_OPENCV(bilateralFilter, 3, 30, 2);
  EXPECT_AS_OPENCV(bilateralFilter, 3, 60, 2, cv::BORDER_DEFAULT);
  EXPECT_AS_OPENCV(medianBlur, 3);
  EXPECT_AS_OPENCV(erode, cv::Mat());
  EXPECT_AS_OPENCV(erode, cv::Mat(), centre, 1, cv::BORDER_CONSTANT, outside);
  EXPECT_AS_OPENCV(dilate, cv::Mat());
  EXPECT_AS_OPENCV(dilate, cv::Mat(), centre, 1, cv::BORDER_CONSTANT, outside);
  EXPECT_AS_OPENCV(resize, cv::Size(3, 5));
  EXPECT_AS_OPENCV(resize, cv::Size(), 0.6, 1, cv::INTER_LINEAR);
  EXPECT_AS_OPENCV(warpAffine, shift, three);
  EXPECT_AS_OPENCV(warpAffine, shift, three, cv::INTER_LINEAR, cv::BORDER_CONSTANT, cv::Scalar(9));
  EXPECT_AS_OPENCV(warpPerspective, lift, three);
  EXPECT_AS_OPENCV(warpPerspective, lift, three, cv::INTER_LINEAR, cv::BORDER_CONSTANT, cv::Scalar(9));
  EXPECT_AS_OPENCV(remap, map, cv::noArray(), cv::INTER_NEAREST);
  EXPECT_AS_OPENCV(remap, map, cv::noArray(), cv::INTER_NEAREST, cv::BORDER_CONSTANT, cv::Scalar(9));
  tf::ocv::clear_cache();
}
