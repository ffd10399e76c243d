// Options that every family checks alike, and options at the ends of their ranges.
#include <opencv2/imgproc.hpp>
#include <texflow/texflow.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

TEST_CASE("a number that no float holds is refused by stage and key", "[planning]") {
  for (const double wild : {1e39, -1e300, HUGE_VAL, std::nan("")}) {
    CHECK_REFUSED(Unsharp({.amount = wild}), "unsharp: amount must be finite");
    CHECK_REFUSED(Sobel({.dx = 1, .scale = wild}), "sobel: scale must be finite");
    CHECK_REFUSED(Laplacian({.delta = wild}), "laplacian: delta must be finite");
    CHECK_REFUSED(Separable({.y = {1, wild}}), "separable: y must be finite");
    CHECK_REFUSED(Convolve({.kernel = {{1, wild}}}), "convolve: the kernel's weights must be finite");
    CHECK_REFUSED(JointGuided({.eps = wild}), "joint_guided: eps must be finite");
    CHECK_REFUSED(Undistort({.camera = {9, 9, wild, 4}}), "undistort: camera must be finite");
    CHECK_REFUSED(Convert({.offset = wild}), "convert: offset must be finite");
    CHECK_REFUSED(Gain({.bias = {0, wild}}), "gain: bias must be finite");
    CHECK_REFUSED(Blend({.gamma = wild}), "blend: gamma must be finite");
    CHECK_REFUSED(Normalize({.mean = wild}), "normalize: mean must be finite");
    CHECK_REFUSED(Normalize({.deviation = wild}), "normalize: deviation must be above 0 and fit a float");
  }
}

TEST_CASE("every stage with a border refuses five values for it", "[planning]") {
  for (const std::string stage :
       {"box", "median", "erode", "sobel dx=1", "unsharp", "rotate", "undistort camera=9,9,4,4", "pad",
        "letterbox size=9", "custom source=\"Pixel stage(Image a) { return at(a, -1, 0); }\""}) {
    CHECK_REFUSED(parse_pipeline(stage + " border=constant border_value=1,2,3,4,5"),
                  stage.substr(0, stage.find(' ')) + ": border_value has at most 4 values, not 5");
  }
}

TEST_CASE("a divisor that a parameter sets to 0 is refused in that run", "[run]") {
  Graph graph;
  const Parameter deviation = graph.parameter("deviation", 2);
  graph.output(graph.input(Format::u8x1) | Normalize({.deviation = deviation}));
  const cv::Mat image = picture({9, 4}, Format::u8x1);
  for (const Device& device : devices()) {
    const Pipeline pipeline = graph.compile(device);
    Runner runner = pipeline.runner();
    runner.set(deviation, 0);
    CHECK_REFUSED(outputs_of(pipeline, runner, {image}), "normalize: deviation must be above 0");
    runner.set(deviation, 4);
    CHECK(mismatch(outputs_of(pipeline, runner, {image}).front(), to_double(image) / 4) == "");
  }
}

TEST_CASE("a single gain leaves alpha alone in text, and in C++ if asked", "[run]") {
  const cv::Mat image(2, 3, CV_8UC4, cv::Scalar(10, 20, 30, 200));
  for (const Device& device : devices()) {
    const auto first_pixel = [&](const Filter& filter) {
      return to_mat(apply(view_of(image), filter, device)).at<cv::Vec4b>(0);
    };
    CHECK(first_pixel(parse_pipeline("gain gain=0.5 bias=1")) == cv::Vec4b(6, 11, 16, 200));
    CHECK(first_pixel(parse_pipeline("gain gain=1,1,1,0.5 bias=1")) == cv::Vec4b(11, 21, 31, 100));
    CHECK(first_pixel(parse_pipeline("gain gain=0.5 keep_alpha=false")) == cv::Vec4b(5, 10, 15, 100));
    CHECK(first_pixel(Gain({.gain = 0.5})) == cv::Vec4b(5, 10, 15, 100));
    CHECK(first_pixel(Gain({.gain = 0.5, .keep_alpha = true})) == cv::Vec4b(5, 10, 15, 200));
  }
}

// With no penalty, an image fits itself exactly. Flat blocks make the equations singular.
TEST_CASE("a guided filter with an eps near 0 gives its image back", "[run]") {
  cv::Mat image;
  cv::resize(picture({5, 5}, Format::u8x3), image, {120, 120}, 0, 0, cv::INTER_NEAREST);
  for (const Device& device : devices()) {
    for (const double eps : {1e-2, 1e-4, 1e-30}) {
      CHECK(mismatch(to_mat(apply(view_of(image), Guided({.radius = 4, .eps = eps}), device)), image) == "");
    }
  }
}

// A grid of more than 65,535 rows of groups is rounded up, so some groups lie wholly below the image.
TEST_CASE("a tall element erodes an image that is taller than a grid", "[run]") {
  constexpr int side = 200;
  std::vector element(side, std::vector<double>(2));
  element.front() = element.back() = {1, 1};
  cv::Mat mask = cv::Mat::zeros(side, 2, CV_8U);
  for (const int row : {0, side - 1}) mask.row(row) = 1;
  const cv::Mat image = picture({1, 65536 * 64 - 1}, Format::u8x1);
  cv::Mat wanted;
  cv::erode(image, wanted, mask);
  for (const Device& device : devices()) {
    CHECK_SAME(to_mat(apply(view_of(image), Erode({.element = element}), device)), wanted);
  }
}

TEST_CASE("a custom stage's calls are refused unless they have the right number of arguments", "[planning]") {
  const auto calling = [](const std::string& call) {
    return Custom({.source = "float one(void) { return 1; } float sum(float a, float b[(2)]) { return a + b[0]; }\n"
                             "Pixel stage(Image a) { float b[2] = {1, 2}; return splat(0) + " +
                             call + "; }"});
  };
  CHECK_REFUSED(calling("sum(pow(2, (3, one())), b) + at(a, width(a), 0)"), "no error");
  CHECK_REFUSED(calling("pow(2)"), "custom: source:2: pow takes 2 arguments, not 1");
  CHECK_REFUSED(calling("at(a, 1)"), "at takes 3 arguments, not 2");
  CHECK_REFUSED(calling("width()"), "width takes 1 argument, not 0");
  CHECK_REFUSED(calling("one(1)"), "one takes 0 arguments, not 1");
  CHECK_REFUSED(calling("sum(min(1, 2))"), "sum takes 2 arguments, not 1");
}

TEST_CASE("a compiler cites a user's name as it was written", "[run]") {
  const Custom filter({.source = "Pixel stage(Pixel p) { return p * misspelt; }"});
  for (const Device& device : devices()) {
    CHECK_REFUSED(apply(view_of(picture({9, 4}, Format::u8x1)), filter, device),
                  device.info().api == Api::cuda ? "\"misspelt\"" : "'misspelt'");
  }
}

}  // namespace
}  // namespace texflow::test
