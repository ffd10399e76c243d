// The drop-ins that measure, against OpenCV's CPU functions.
#include "tests/values/cases.hpp"

namespace texflow::test::values {
namespace {

using enum Format;

void check_near(const cv::Scalar& ours, const cv::Scalar& theirs, double relative) {
  CAPTURE(ours, theirs);
  CHECK(cv::norm(ours - theirs) <= relative * cv::norm(theirs));
}

TEST_CASE("Sums, means and deviations match OpenCV's, and integer sums exactly", "[statistics]") {
  for (const Format format : first_or_all(2, std::vector{u8x3, f32x1, u8x1, u8x2, u8x4, u16x3, s16x1, s32x2, f32x3})) {
    for (const Size size : sizes) {
      CAPTURE(to_string(format), to_string(size));
      const cv::Mat image = picture(size, format);
      check_near(ocv::sum(image), cv::sum(to_double(image)), image.depth() == CV_32F ? 1e-13 : 0);
      const cv::Mat mask = blobs(size, 1);
      cv::Scalar mean;
      cv::Scalar deviation;
      cv::Mat their_mean;
      cv::Mat their_deviation;
      ocv::meanStdDev(image, mean, deviation, mask);
      cv::meanStdDev(image, their_mean, their_deviation, mask);
      for (int c = 0; c < image.channels(); ++c) {
        check_near(mean[c], their_mean.at<double>(c), 1e-12);
        check_near(deviation[c], their_deviation.at<double>(c), 1e-9);
      }
    }
  }
}

TEST_CASE("A sum keeps every bit beyond a float's, and beyond 32", "[statistics]") {
  cv::Mat image(2001, 3001, CV_8UC3, cv::Scalar(255, 253, 1));
  image.at<cv::Vec3b>(2000, 3000) = {254, 0, 7};
  const double pixels = 2001.0 * 3001;
  CHECK(ocv::sum(image) == cv::Scalar(pixels * 255 - 1, pixels * 253 - 253, pixels + 6));
  CHECK(ocv::sum(cv::Mat(999, 1001, CV_32SC1, INT_MIN + 1))[0] == 999.0 * 1001 * (INT_MIN + 1));
  CHECK(ocv::sum(cv::Mat()) == cv::Scalar());
}

TEST_CASE("minMaxLoc finds the first of each extreme", "[statistics]") {
  for (const Format format : first_or_all(2, std::vector{u8x1, f32x1, u16x1, s16x1, s32x1})) {
    for (const Size size : sizes) {
      CAPTURE(to_string(format), to_string(size));
      const cv::Mat image = picture(size, format) - (format == f32x1 ? 0.5 : 0);
      const cv::Mat mask = format == u8x1 || format == s32x1 ? blobs(size, 0) : cv::Mat();
      std::array<double, 4> extremes{};
      std::array<cv::Point, 4> places;
      ocv::minMaxLoc(image, extremes.data(), &extremes[1], places.data(), &places[1], mask);
      cv::minMaxLoc(image, &extremes[2], &extremes[3], &places[2], &places[3], mask);
      CHECK(std::tie(extremes[0], extremes[1]) == std::tie(extremes[2], extremes[3]));
      CHECK(places[0] == places[2]);
      CHECK(places[1] == places[3]);
    }
  }
  double least = 0;
  double most = 0;
  ocv::minMaxLoc(cv::Mat1f({1, 5}, {NAN, 2, -3, NAN, 1}), &least, &most);
  CHECK((least == -3 && most == 2));
}

TEST_CASE("Norms, means and counts match OpenCV's", "[statistics]") {
  for (const Format format : first_or_all(1, std::vector{s16x3, u8x1, u8x4, u16x1, f32x2})) {
    const cv::Mat first = picture(sizes[0], format);
    const cv::Mat second = picture(sizes[0], format, Content::noise, 1);
    const cv::Mat mask = blobs(sizes[0], 2);
    for (const int kind : first_or_all(2, std::vector{cv::NORM_INF, cv::NORM_L2, cv::NORM_L1, cv::NORM_L2SQR})) {
      CAPTURE(to_string(format), kind);
      check_near(ocv::norm(first, kind), cv::norm(to_double(first), kind), 1e-12);
    }
    constexpr int relative = cv::NORM_L1 | cv::NORM_RELATIVE;
    check_near(ocv::norm(first, second, relative, mask), cv::norm(to_double(first), to_double(second), relative, mask),
               1e-7);
    check_near(ocv::mean(first, mask), cv::mean(first, mask), 1e-12);
  }
  for (const Format format : first_or_all(1, std::vector{u8x1, f32x1, s16x1})) {
    cv::Mat sparse = picture(sizes[0], format);
    sparse.setTo(0, blobs(sizes[0], 1));
    CHECK(ocv::countNonZero(sparse) == cv::countNonZero(sparse));
  }
}

TEST_CASE("calcHist is identical to OpenCV's", "[statistics]") {
  struct Asked {
    Format format = u8x1;
    std::vector<int> channels;
    std::vector<int> bins;
    std::vector<float> ranges;
    bool masked = false;
  };
  for (const Asked& asked : first_or_all<Asked>(3, {{u8x1, {0}, {256}, {0, 256}},
                                                    {u8x3, {2, 0}, {30, 32}, {0, 180, 10, 256}, true},
                                                    {f32x1, {0}, {10000}, {0.1F, 0.9F}},
                                                    {u8x3, {0, 1, 2}, {8, 4, 5}, {0, 256, 0, 256, 0, 256}},
                                                    {u16x4, {3}, {1000}, {0, 65536}, true}})) {
    for (const Size size : sizes) {
      CAPTURE(to_string(asked.format), to_string(size), asked.bins);
      const std::vector images{picture(size, asked.format)};
      const cv::Mat mask = asked.masked ? blobs(size, 1) : cv::Mat();
      cv::Mat ours;
      cv::Mat theirs;
      for (const bool accumulate : {false, true}) {
        ocv::calcHist(images, asked.channels, mask, ours, asked.bins, asked.ranges, accumulate);
        cv::calcHist(images, asked.channels, mask, theirs, asked.bins, asked.ranges, accumulate);
        REQUIRE((ours.size == theirs.size && ours.type() == theirs.type()));
        CHECK(cv::norm(ours, theirs, cv::NORM_INF) == 0);
      }
    }
  }
}

TEST_CASE("integral matches OpenCV's", "[statistics]") {
  for (const Format format : first_or_all(1, std::vector{u8x1, u8x3, s16x2, f32x1})) {
    for (const Size size : {Size{2051, 150}, Size{1024, 16}, Size{3, 7}, Size{1, 1}}) {
      CAPTURE(to_string(format), to_string(size));
      const cv::Mat image = picture(size, format);
      std::array<cv::Mat, 2> ours;
      std::array<cv::Mat, 2> theirs;
      ocv::integral(image, ours[0], ours[1]);
      cv::integral(image, theirs[0], theirs[1]);
      for (std::size_t i = 0; i < 2; ++i) {
        REQUIRE((ours[i].size == theirs[i].size && ours[i].type() == theirs[i].type()));
        CHECK(cv::norm(ours[i], theirs[i], cv::NORM_INF | cv::NORM_RELATIVE) <= (format == f32x1 ? 1e-12 : 0));
      }
    }
  }
}

TEST_CASE("equalizeHist and CLAHE match OpenCV's", "[contrast]") {
  for (const Size size : sizes) {
    CAPTURE(to_string(size));
    cv::Mat ours;
    cv::Mat theirs;
    ocv::equalizeHist(scene(size, u8x1), ours);
    cv::equalizeHist(scene(size, u8x1), theirs);
    CHECK_SAME(ours, theirs);
    for (const Format format : {u8x1, u16x1}) {
      const cv::Size tiles = format == u8x1 ? cv::Size(8, 8) : cv::Size(3, 2);
      for (const double clip : {2.0, 0.0, 400.0}) {
        CAPTURE(to_string(format), clip);
        ocv::createCLAHE(clip, tiles)->apply(scene(size, format), ours);
        cv::createCLAHE(clip, tiles)->apply(scene(size, format), theirs);
        CHECK(mismatch(ours, theirs) == "");
      }
    }
  }
}

TEST_CASE("normalize matches OpenCV's", "[contrast]") {
  cv::Mat ours;
  cv::Mat theirs;
  const cv::Mat field = scene(sizes[0], f32x1) * 40 - 7;
  const cv::Mat mask = blobs(sizes[0], 3);
  ocv::normalize(field, ours, 255, 10, cv::NORM_MINMAX, CV_8U, mask);
  cv::normalize(field, theirs, 255, 10, cv::NORM_MINMAX, CV_8U, mask);
  CHECK(mismatch(ours, theirs) == "");
  for (const int kind : first_or_all(1, std::vector{cv::NORM_L2, cv::NORM_MINMAX, cv::NORM_L1, cv::NORM_INF})) {
    const cv::Mat colours = scene(sizes[0], u8x3);
    ocv::normalize(colours, ours, 3, 0, kind, CV_32F);
    cv::normalize(colours, theirs, 3, 0, kind, CV_32F);
    CHECK(cv::norm(ours, theirs, cv::NORM_INF | cv::NORM_RELATIVE) < 1e-6);
  }
}

TEST_CASE("Otsu's and the triangle's levels are OpenCV's", "[threshold]") {
  // The last few have levels that are equally good.
  std::vector<cv::Mat> images{blobs(sizes[0], 1), 255 - scene(sizes[1], u8x1), cv::Mat1b(5, 5, 255),
                              cv::Mat1b({1, 3}, {10, 20, 30}), cv::Mat1b({1, 7}, {3, 3, 90, 90, 90, 177, 177})};
  for (int seed = 0; seed < 24; ++seed) images.push_back(scene(sizes[seed % sizes.size()], u8x1, seed));
  for (const Size size : first_or_all(1, sizes)) images.push_back(scene(size, u16x1));
  for (const cv::Mat& image : images) {
    for (const int type : first_or_all<int>(
             2, {cv::THRESH_OTSU, cv::THRESH_TRIANGLE | cv::THRESH_TRUNC, cv::THRESH_OTSU | cv::THRESH_BINARY_INV,
                 cv::THRESH_OTSU | cv::THRESH_TOZERO, cv::THRESH_TRIANGLE | cv::THRESH_TOZERO_INV})) {
      if (image.depth() == CV_16U && (type & cv::THRESH_TRIANGLE) != 0) continue;  // OpenCV has none.
      CAPTURE(&image - images.data(), type);
      cv::Mat ours;
      cv::Mat theirs;
      CHECK(ocv::threshold(image, ours, 0, 200, type) == cv::threshold(image, theirs, 0, 200, type));
      CHECK_SAME(ours, theirs);
    }
  }
}

}  // namespace
}  // namespace texflow::test::values
