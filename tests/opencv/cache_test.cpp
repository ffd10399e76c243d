// Calls that differ in one argument must not share a cached runner.
#include <opencv2/imgproc.hpp>
#include <texflow/opencv.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/tolerance.hpp"

/// Calls both libraries' function on `source`.
#define CHECK_CALL(function, ...)                             \
  do {                                                        \
    cv::Mat ours;                                             \
    cv::Mat theirs;                                           \
    texflow::ocv::function(source, ours, __VA_ARGS__);        \
    cv::function(source, theirs, __VA_ARGS__);                \
    INFO(#function ", " #__VA_ARGS__);                        \
    CHECK(ours.type() == theirs.type());                      \
    CHECK(mismatch(ours, theirs, {.outliers = 0.001}) == ""); \
  } while (false)

namespace texflow::test {
namespace {

cv::Mat cached_source() {
  cv::ipp::setUseIPP(false);
  return picture({45, 23}, Format::u8x1, Content::blocks);
}

const cv::Matx13f rising_taps(0.2F, 0.3F, 0.5F);
const cv::Matx13f falling_taps(0.6F, 0.3F, 0.1F);
const cv::Matx23d small_shift(1, 0, 3.25, 0, 1, 2.5);
const cv::Point centred(-1, -1);

TEST_CASE("A moving sigma gives OpenCV's pixels from a few kernels", "[cache]") {
  const cv::Mat source = cached_source();
  cv::Mat floats;
  source.convertTo(floats, CV_32F);
  floats.at<float>(11, 22) = NAN;
  const std::uint64_t before = Device::best().counters().compilations;
  for (int step = 1; step < 400; step += 1 + step / 16) CHECK_CALL(GaussianBlur, cv::Size(), step / 16.0);
  CHECK(Device::best().counters().compilations - before <= (Device::best().info().kind == DeviceKind::cpu ? 4 : 8));
  for (const double sigma : {0.5624, 0.5625, 0.8, 0.9}) {
    cv::Mat ours;
    cv::Mat theirs;
    ocv::GaussianBlur(floats, ours, {}, sigma);
    cv::GaussianBlur(floats, theirs, {}, sigma);
    CHECK(cv::countNonZero(ours < 1e9) == cv::countNonZero(theirs < 1e9));
  }
}

// In each group, the first call fills the cache, and each other differs from an earlier one in one argument.
TEST_CASE("Another number gives another result", "[cache]") {
  const cv::Mat source = cached_source();
  CHECK_CALL(GaussianBlur, cv::Size(5, 5), 1, 1);
  CHECK_CALL(GaussianBlur, cv::Size(5, 5), 3, 1);
  CHECK_CALL(GaussianBlur, cv::Size(5, 5), 1, 3);

  CHECK_CALL(filter2D, -1, rising_taps, centred, 0);
  CHECK_CALL(filter2D, -1, falling_taps, centred, 0);
  CHECK_CALL(filter2D, -1, rising_taps, centred, 9);

  CHECK_CALL(sepFilter2D, -1, rising_taps, rising_taps, centred, 0);
  CHECK_CALL(sepFilter2D, -1, falling_taps, rising_taps, centred, 0);
  CHECK_CALL(sepFilter2D, -1, rising_taps, falling_taps, centred, 0);
  CHECK_CALL(sepFilter2D, -1, rising_taps, rising_taps, centred, 9);

  CHECK_CALL(resize, cv::Size(), 2, 2, cv::INTER_NEAREST);
  CHECK_CALL(resize, cv::Size(), 3, 2, cv::INTER_NEAREST);
  CHECK_CALL(resize, cv::Size(), 2, 3, cv::INTER_NEAREST);
  CHECK_CALL(resize, cv::Size(50, 9), 2, 2, cv::INTER_NEAREST);

  CHECK_CALL(warpAffine, small_shift, cv::Size(), cv::INTER_LINEAR, cv::BORDER_CONSTANT, 0);
  CHECK_CALL(warpAffine, small_shift, cv::Size(), cv::INTER_LINEAR, cv::BORDER_CONSTANT, 99);
  CHECK_CALL(warpAffine, small_shift, cv::Size(30, 9), cv::INTER_LINEAR, cv::BORDER_CONSTANT, 0);
}

TEST_CASE("Another window, depth, method or border gives another result", "[cache]") {
  if (devices().front().info().kind == DeviceKind::cpu && !is_full_run()) {
    SKIP_TEST("each call needs a kernel of its own, which is slow on a CPU; set TEXFLOW_TEST_FULL=1");
  }
  const cv::Mat source = cached_source();
  const cv::Mat square = cv::Mat::ones(3, 3, CV_8U);
  const cv::Mat map = picture({20, 10}, Format::f32x2) * 60;
  const cv::Point corner(0, 0);
  for (const int border : {cv::BORDER_REPLICATE, cv::BORDER_CONSTANT}) {
    CHECK_CALL(GaussianBlur, cv::Size(5, 5), 2, 2, border);
    CHECK_CALL(blur, cv::Size(3, 3), centred, border);
    CHECK_CALL(filter2D, -1, rising_taps, centred, 0, border);
    CHECK_CALL(sepFilter2D, -1, rising_taps, rising_taps, centred, 0, border);
    CHECK_CALL(Sobel, -1, 1, 0, 3, 1, 0, border);
    CHECK_CALL(bilateralFilter, 5, 90, 2, border);
    CHECK_CALL(erode, square, centred, 1, border, 0);
    CHECK_CALL(warpAffine, small_shift, cv::Size(), cv::INTER_LINEAR, border);
    CHECK_CALL(remap, map, cv::noArray(), cv::INTER_NEAREST, border, 0);
  }
  constexpr int border = cv::BORDER_CONSTANT;
  CHECK_CALL(GaussianBlur, cv::Size(3, 5), 2, 2, border);
  CHECK_CALL(blur, cv::Size(3, 5), centred, border);
  CHECK_CALL(blur, cv::Size(3, 3), corner, border);
  CHECK_CALL(filter2D, CV_16S, rising_taps, centred, 0, border);
  CHECK_CALL(filter2D, -1, rising_taps, corner, 0, border);
  CHECK_CALL(sepFilter2D, CV_16S, rising_taps, rising_taps, centred, 0, border);
  CHECK_CALL(sepFilter2D, -1, rising_taps, rising_taps, corner, 0, border);
  CHECK_CALL(Sobel, CV_16S, 1, 0, 3, 1, 0, border);
  CHECK_CALL(Sobel, -1, 2, 0, 3, 1, 0, border);
  CHECK_CALL(Sobel, -1, 1, 1, 3, 1, 0, border);
  CHECK_CALL(Sobel, -1, 1, 0, 5, 1, 0, border);
  CHECK_CALL(Sobel, -1, 1, 0, 3, 2, 0, border);
  CHECK_CALL(Sobel, -1, 1, 0, 3, 1, 9, border);
  CHECK_CALL(bilateralFilter, 3, 90, 2, border);
  CHECK_CALL(bilateralFilter, 5, 20, 2, border);
  CHECK_CALL(bilateralFilter, 5, 90, 0.7, border);
  CHECK_CALL(erode, square.row(0), centred, 1, border, 0);
  CHECK_CALL(erode, square, corner, 1, border, 0);
  CHECK_CALL(erode, square, centred, 2, border, 0);
  CHECK_CALL(erode, square, centred, 1, border, 99);
  CHECK_CALL(dilate, square, centred, 1, border, 0);
  CHECK_CALL(warpAffine, small_shift, cv::Size(), cv::INTER_CUBIC, border);
  CHECK_CALL(remap, map, cv::noArray(), cv::INTER_NEAREST, border, 99);
  for (const bool normalize : {false, true}) CHECK_CALL(boxFilter, -1, cv::Size(3, 3), centred, normalize);
  CHECK_CALL(boxFilter, CV_16S, cv::Size(3, 3), centred, false);
  for (const int size : {3, 5}) CHECK_CALL(medianBlur, size);
  for (const int method : {cv::INTER_NEAREST, cv::INTER_CUBIC}) CHECK_CALL(resize, cv::Size(), 2, 2, method);
}

}  // namespace
}  // namespace texflow::test
