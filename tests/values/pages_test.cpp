// The code of the manual's sections on values.
#include "tests/values/cases.hpp"

namespace texflow::test::values {
namespace {

namespace tf = texflow;

TEST_CASE("A value feeds a later stage, and another is an output", "[values]") {
  const cv::Mat pixels = scene(sizes[0], Format::u8x1);
  const Image image = to_image(pixels);

  tf::Graph graph;
  const tf::Node grey = graph.input(tf::Format::u8x1);
  const tf::Node bright = tf::Threshold({.method = tf::Threshold::Method::given})(grey, grey | tf::Mean());
  graph.output(tf::Sum({.masked = true})(grey, bright));

  tf::Image sum({1, 3}, tf::Format::f32x1);
  graph.compile().runner().run(image, sum);
  const double above_mean = tf::read_value(sum);

  CHECK(above_mean == cv::sum(pixels & (pixels > cv::mean(pixels)[0]))[0]);
}

TEST_CASE("A user's stage reads a value, and a user's reduction makes one", "[values]") {
  Graph graph;
  const Node input = graph.input(Format::f32x2);
  const tf::Custom standardize(
      {.source = "Pixel stage(Pixel p, Image moments) { return (p - at(moments, 0, 0)) / at(moments, 1, 0); }"});
  const tf::Reduce brightest({.source = "Pixel stage(Pixel a, Pixel b) { return a.x > b.x ? a : b; }"});
  graph.output(standardize(input, input | tf::MeanStdDev()));
  graph.output(input | brightest);

  const Pipeline pipeline = graph.compile(devices().front());
  for (const Size size : {Size{1031, 301}, Size{257, 1}, Size{3, 1}}) {
    cv::Mat image = picture(size, Format::f32x2);
    image.at<cv::Vec2f>(size.height - 1, size.width - 1) = {2, -5};
    const std::vector<cv::Mat> results = outputs_of(pipeline, {image});
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(results[0], mean, deviation);
    CHECK(cv::norm(mean) + cv::norm(deviation - cv::Scalar(1, 1)) < 1e-5);
    CHECK(read_value(view_of(results[1]), 0, 0) == 2);
    CHECK(read_value(view_of(results[1]), 0, 1) == -5);
  }
}

}  // namespace
}  // namespace texflow::test::values
