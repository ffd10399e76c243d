// Edges, components and distances, against OpenCV's CPU functions.
#include "tests/values/cases.hpp"

namespace texflow::test::values {
namespace {

/// One path, a pixel wide, that winds through the whole image.
cv::Mat serpent(Size size) {
  cv::Mat1b path = cv::Mat1b::zeros(size.height, size.width);
  for (int x = 0; x < size.width; x += 2) {
    path.col(x) = 255;
    if (x + 1 < size.width) path(x % 4 == 0 ? size.height - 1 : 0, x + 1) = 255;
  }
  return path;
}

std::vector<cv::Mat> shapes() {
  std::vector<cv::Mat> all{serpent({333, 200}),        serpent({200, 333}).t(),   blobs({700, 300}, 0, 0.15),
                           blobs({700, 300}, 0, 0.45), blobs({700, 300}, 0, 0.6), blobs({900, 400}, 12),
                           cv::Mat1b::zeros(20, 70)};
  for (const Size size : sizes) all.push_back(blobs(size, 1.5));
  return all;
}

TEST_CASE("Canny is identical to OpenCV's", "[structure]") {
  struct Asked {
    Format format = Format::u8x1;
    int aperture = 3;
    bool l2 = false;
    double gain = 1;
  };
  for (const auto& asked : first_or_all<Asked>(2, {{},
                                                   {Format::u8x3, 5, true, 10},
                                                   {Format::u8x1, 7, false, 120},
                                                   {Format::u8x4, 7, true, 120},
                                                   {Format::u8x2}})) {
    std::vector<cv::Mat> images{scene({300, 200}, asked.format)(cv::Rect(5, 7, 250, 100))};
    for (const Size size : sizes) images.push_back(scene(size, asked.format));
    for (const cv::Mat& image : images) {
      for (const cv::Vec2d& levels : {cv::Vec2d(10.5, 120), cv::Vec2d(90, 30), cv::Vec2d(-1, 60)}) {
        CAPTURE(to_string(asked.format), asked.aperture, image.size(), levels);
        cv::Mat ours;
        cv::Mat theirs;
        ocv::Canny(image, ours, levels[0] * asked.gain, levels[1] * asked.gain, asked.aperture, asked.l2);
        cv::Canny(image, theirs, levels[0] * asked.gain, levels[1] * asked.gain, asked.aperture, asked.l2);
        CHECK_SAME(ours, theirs);
        if (image.total() > 10000) CHECK(cv::countNonZero(theirs) > 0);
      }
    }
  }
}

TEST_CASE("Canny of given gradients is identical to OpenCV's", "[structure]") {
  for (const auto& [format, l2] :
       first_or_all<std::pair<Format, bool>>(1, {{Format::u8x3, false}, {Format::u8x1, true}})) {
    for (const Size size : sizes) {
      CAPTURE(to_string(format), size.width, size.height);
      cv::Mat dx;
      cv::Mat dy;
      cv::Scharr(scene(size, format), dx, CV_16S, 1, 0);
      cv::Scharr(scene(size, format), dy, CV_16S, 0, 1);
      cv::Mat ours;
      cv::Mat theirs;
      ocv::Canny(dx, dy, ours, 400, 60.5, l2);
      cv::Canny(dx, dy, theirs, 400, 60.5, l2);
      CHECK_SAME(ours, theirs);
      if (size == sizes[0]) CHECK(cv::countNonZero(theirs) > 0);
    }
  }
}

TEST_CASE("Components and their statistics are OpenCV's", "[structure]") {
  for (const int connectivity : {8, 4}) {
    for (const cv::Mat& image : shapes()) {
      CAPTURE(connectivity, image.size());
      std::array<cv::Mat, 3> ours;
      std::array<cv::Mat, 3> theirs;
      // Wu's algorithm numbers them row by row too.
      const int count =
          cv::connectedComponentsWithStats(image, theirs[0], theirs[1], theirs[2], connectivity, CV_32S, cv::CCL_WU);
      REQUIRE(ocv::connectedComponentsWithStats(image, ours[0], ours[1], ours[2], connectivity) == count);
      for (std::size_t i = 0; i < 3; ++i) CHECK(cv::norm(ours[i], theirs[i], cv::NORM_INF) == 0);
    }
  }
}

TEST_CASE("distanceTransform matches OpenCV's", "[structure]") {
  std::vector<cv::Mat> images = shapes();
  cv::Mat1b far(301, 517, 255);
  far(290, 3) = 0;
  images.push_back(far.clone());
  cv::line(far, {100, 0}, {516, 250}, 0);
  images.push_back(far);
  for (const auto& [type, mask] : first_or_all<std::pair<int, int>>(
           2, {{cv::DIST_L2, 0}, {cv::DIST_L2, 5}, {cv::DIST_L2, 3}, {cv::DIST_L1, 3}, {cv::DIST_C, 3}})) {
    for (const cv::Mat& image : images) {
      INFO(type << ' ' << mask << ' ' << image.size());
      cv::Mat ours;
      cv::Mat theirs;
      ocv::distanceTransform(image, ours, type, mask);
      cv::distanceTransform(image, theirs, type, mask);
      CHECK(cv::norm(ours, theirs, cv::NORM_INF) <= 1e-6 * cv::norm(theirs, cv::NORM_INF));
    }
  }
}

}  // namespace
}  // namespace texflow::test::values
