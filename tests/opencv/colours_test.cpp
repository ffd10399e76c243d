// cvtColor against OpenCV's own. A full run takes every code, and every 8-bit colour.
#include <texflow/opencv.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

struct ColourCodes {
  int first;
  int last;
  int channels;
  double levels = 0;
};

/// Calls `check` with every code, or on a CPU device with a few that the seed picks.
void for_codes(const std::vector<ColourCodes>& ranges, const std::function<void(int, const ColourCodes&)>& check) {
  cv::ipp::setUseIPP(false);
  const bool all = is_full_run() || devices().front().info().kind != DeviceKind::cpu;
  for (const ColourCodes& range : ranges) {
    const int picked =
        range.first + static_cast<int>((Catch::rngSeed() + range.last / 2) % (range.last - range.first + 1));
    for (int code = all ? range.first : picked; code <= (all ? range.last : picked); ++code) {
      CAPTURE(code);
      check(code, range);
    }
  }
}

void check_conversion(const cv::Mat& source, int code, const Tolerance& tolerance, int channels = 0) {
  cv::Mat ours;
  cv::Mat theirs;
  ocv::cvtColor(source, ours, code, channels);
  cv::cvtColor(source, theirs, code, channels);
  REQUIRE((ours.type() == theirs.type() && ours.size() == theirs.size()));
  if (ours.depth() == CV_8U) {
    CHECK(cv::norm(ours, theirs, cv::NORM_INF) <= tolerance.levels);
  } else {
    CHECK(mismatch(ours, theirs, tolerance) == "");
  }
}

cv::Mat many_colours() {
  const int step = is_full_run() ? 1 : 5;
  std::vector<cv::Vec3b> colours;
  for (int a = 0; a < 256; a += step) {
    for (int b = 0; b < 256; b += step) {
      for (int c = 0; c < 256; c += step) colours.emplace_back(a, b, c);
    }
  }
  return cv::Mat(colours, true).reshape(3, 255 / step + 1);
}

}  // namespace

TEST_CASE("cvtColor between 8-bit spaces", "[differential]") {
  const cv::Mat colours = many_colours();
  for_codes({{cv::COLOR_BGR2XYZ, cv::COLOR_XYZ2RGB, 3},
             {cv::COLOR_BGR2YCrCb, cv::COLOR_YCrCb2RGB, 3},
             {cv::COLOR_BGR2YUV, cv::COLOR_YUV2RGB, 3},
             {cv::COLOR_BGR2HSV, cv::COLOR_RGB2HSV, 3},
             {cv::COLOR_BGR2HSV_FULL, cv::COLOR_RGB2HSV_FULL, 3},
             {cv::COLOR_BGR2HLS, cv::COLOR_HSV2RGB, 3, 1},
             {cv::COLOR_HLS2BGR, cv::COLOR_HLS2RGB, 3, 1},
             {cv::COLOR_BGR2HLS_FULL, cv::COLOR_HLS2RGB_FULL, 3, 1},
             {cv::COLOR_BGR2Lab, cv::COLOR_RGB2Lab, 3},
             {cv::COLOR_Lab2BGR, cv::COLOR_Lab2RGB, 3},
             {cv::COLOR_LBGR2Lab, cv::COLOR_LRGB2Lab, 3},
             {cv::COLOR_Lab2LBGR, cv::COLOR_Lab2LRGB, 3}},
            [&](int code, const ColourCodes& range) { check_conversion(colours, code, {.levels = range.levels}); });
}

TEST_CASE("cvtColor of orders, frames and mosaics", "[differential]") {
  for_codes({{cv::COLOR_BGR2BGRA, cv::COLOR_RGB2GRAY, 3},
             {cv::COLOR_BGR2BGRA, cv::COLOR_RGB2GRAY, 4},
             {cv::COLOR_GRAY2BGR, cv::COLOR_GRAY2BGRA, 1},
             {cv::COLOR_BGRA2GRAY, cv::COLOR_RGBA2GRAY, 4},
             {cv::COLOR_YUV2RGB_NV12, cv::COLOR_YUV2BGRA_NV21, 1},
             {cv::COLOR_YUV2RGB_YV12, cv::COLOR_YUV2GRAY_420, 1},
             {cv::COLOR_RGB2YUV_I420, cv::COLOR_BGRA2YUV_YV12, 3},
             {cv::COLOR_BayerBG2BGR, cv::COLOR_BayerGR2BGR, 1},
             {cv::COLOR_BayerBG2BGRA, cv::COLOR_BayerGR2BGRA, 1},
             {cv::COLOR_BayerBG2GRAY, cv::COLOR_BayerGR2GRAY, 1, 1}},
            [](int code, const ColourCodes& range) {
              for (const Size size : {Size{96, 18}, Size{38, 9}}) {
                const int rows = range.channels == 1 ? size.height : size.height / 3 * 2;
                check_conversion(picture({size.width, rows}, make_format(Depth::u8, range.channels)), code,
                                 {.levels = range.levels});
              }
            });
}

TEST_CASE("cvtColor adds and drops alpha as OpenCV does, and takes two planes") {
  check_conversion(picture({38, 9}, Format::u8x4), cv::COLOR_BGR2HSV, identical());
  check_conversion(picture({38, 9}, Format::u8x3), cv::COLOR_YCrCb2BGR, identical(), 4);
  const cv::Mat luma = picture({38, 10}, Format::u8x1);
  const cv::Mat chroma = picture({19, 5}, Format::u8x2);
  cv::Mat ours;
  cv::Mat theirs;
  ocv::cvtColorTwoPlane(luma, chroma, ours, cv::COLOR_YUV2BGR_NV21);
  cv::cvtColorTwoPlane(luma, chroma, theirs, cv::COLOR_YUV2BGR_NV21);
  CHECK_SAME(ours, theirs);
}

}  // namespace texflow::test
