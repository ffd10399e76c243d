// Very long images, wide windows and many iterations.
#include <map>
#include <opencv2/imgproc.hpp>

#include "tests/pitfalls/subjects.hpp"
#include "tests/support/described_device.hpp"

namespace texflow::test {
namespace {

/// A stage that moves nothing turns a pattern that repeats into one that does, so a short image gives the reference.
void check_long_pattern(const Subject& subject, Size size, Depth depth, Storage storage) {
  constexpr int period = 106;  // Even, as that of a mosaic is.
  const bool is_tall = size.height > size.width;
  const auto upright = [&](const cv::Mat& mat) -> cv::Mat { return is_tall ? mat : mat.t(); };
  const int length = std::max(size.width, size.height);
  const auto repeated = [&](const cv::Mat& rows) {
    return cv::repeat(rows, length / period + 1, 1).rowRange(0, length);
  };

  const cv::Mat input = repeated(picture({std::min(size.width, size.height), period}, subject.format(depth)));
  const cv::Mat few = upright(subject.result(upright(input.rowRange(0, 3 * period + length % period))));
  cv::Mat expected = repeated(few.rowRange(period, 2 * period));
  few.rowRange(0, period).copyTo(expected.rowRange(0, period));
  few.rowRange(few.rows - period, few.rows).copyTo(expected.rowRange(length - period, length));
  CHECK(mismatch(subject.result(upright(input), {.storage = storage}), upright(expected), subject.tolerance()) == "");
}

/// Each stage that moves pixels does so in a way that OpenCV gives exactly at any length.
void check_long_move(const Subject& subject, Size size, Depth depth, Storage storage) {
  const auto [width, height] = size;
  const cv::Mat input = picture(size, make_format(depth, 1));
  cv::Mat mirrored;
  cv::Mat turned;
  cv::Mat doubled;
  cv::Mat padded;
  cv::flip(input, mirrored, -1);
  cv::rotate(input, turned, cv::ROTATE_90_COUNTERCLOCKWISE);
  cv::resize(input, doubled, {}, 2, 2);
  cv::copyMakeBorder(input, padded, 1, 1, 1, 1, cv::BORDER_CONSTANT);
  const std::string mirror = fmt::format("method=nearest matrix=-1,0,{};0,-1,{}", width - 1, height - 1);
  const std::map<std::string, std::pair<std::string, cv::Mat>> moves{
      {"resize", {"scale=2 method=linear like=opencv", doubled}},
      {"letterbox", {fmt::format("size={}x{} enlarge=false", width + 2, height + 2), padded}},
      {"affine", {mirror, mirrored}},
      {"perspective", {mirror + ";0,0,1", mirrored}},
      {"rotate", {"degrees=180 method=nearest", mirrored}},
      {"undistort", {"camera=65536,65536,0,0 method=nearest", input}},
      {"reproject", {"to=equirect method=nearest antialias=false", input}},
      {"crop", {fmt::format("size={}x{} at=1,1", width - 1, height - 1), input({1, 1, width - 1, height - 1})}},
      {"pad", {"margin=1", padded}},
      {"patches", {"size=1x1", input.reshape(1, width * height)}},
      {"flip", {"direction=both", mirrored}},
      {"turn", {"degrees=90", turned}}};
  REQUIRE(moves.contains(subject.stage.name));
  const auto& [keys, expected] = moves.at(subject.stage.name);
  const cv::Mat result = result_of(subject.stage.name + ' ' + keys, input, subject.device, {.storage = storage});
  CHECK(mismatch(result, expected, subject.tolerance()) == "");
}

void check_long_image(const Subject& subject, Size size, Depth depth, Storage storage = Storage::buffer) {
  if (subject.measures()) return;
  INFO(to_string(size));
  (subject.moves_pixels() ? check_long_move : check_long_pattern)(subject, size, depth, storage);
}

TEST_CASE("contrib#4153: any stage takes an image taller than a grid") {
  for_each_subject([](const Subject& subject) {
    check_long_image(subject, {3, 524'281}, Depth::f32);
    // More than 65,535 groups of 64 rows.
    if (is_full_run()) check_long_image(subject, {2, 4'200'000}, Depth::f32);
  });
}

TEST_CASE("opencv#26860, opencv#7544: any stage takes an image wider than 32,767, or than a texture") {
  for_each_subject([](const Subject& subject) {
    check_long_image(subject, {33'000, 2}, Depth::f32);
    check_long_image(subject, {140'001, 2}, Depth::f32, tiled_storage(subject.device));
  });
}

TEST_CASE("contrib#3997: a Gaussian has more than 32 taps") {
  const cv::Mat input = picture({97, 83}, Format::u8x1);
  cv::Mat expected;
  cv::GaussianBlur(input, expected, {33, 33}, 0);
  for (const Device& device : devices()) {
    CHECK_SAME(result_of("gaussian size=33", input, device), expected);
  }
}

TEST_CASE("opencv#24187: morphology with a 43x43 rectangle does not visit all its pixels") {
  for (const Device& device : {described_device(cuda_card()), described_device(minimal_opencl_gpu())}) {
    for (const std::string name : {"erode", "dilate", "open", "close"}) {
      for (const Format format : {Format::u8x1, Format::u8x3, Format::f32x1}) {
        INFO(name << ' ' << to_string(format) << " on " << device.info().id);
        const PlanReport plan = pipeline_of_text(name + " size=43", format, device).explain({{1920, 1080}});
        for (const KernelReport& kernel : plan.kernels) CHECK_HAS(kernel.variant, "doubling");
      }
    }
  }
}

TEST_CASE("contrib#3035: five iterations of morphology are five applications") {
  const cv::Mat input = picture({97, 83}, Format::u8x1, Content::smooth);
  const cv::Mat element = cv::getStructuringElement(cv::MORPH_ELLIPSE, {3, 3});
  const std::map<std::string, std::vector<cv::MorphTypes>> steps{{"erode", {cv::MORPH_ERODE}},
                                                                 {"dilate", {cv::MORPH_DILATE}},
                                                                 {"open", {cv::MORPH_ERODE, cv::MORPH_DILATE}},
                                                                 {"close", {cv::MORPH_DILATE, cv::MORPH_ERODE}}};
  for (const auto& [name, operations] : steps) {
    cv::Mat expected = input.clone();
    for (const cv::MorphTypes operation : operations) {
      for (int turn = 0; turn < 5; ++turn) cv::morphologyEx(expected, expected, operation, element);
    }
    for (const Device& device : devices()) {
      if (name != "erode" && !runs_everything(device)) continue;
      INFO(name << " on " << device.info().id);
      CHECK_SAME(result_of(name + " size=3 shape=ellipse iterations=5", input, device), expected);
    }
  }
}

}  // namespace
}  // namespace texflow::test
