#include <opencv2/imgproc.hpp>
#include <texflow/edges.hpp>

#include "tests/conformance/stencils.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {
namespace {

/// A derivative as both libraries spell it, scaled to a gain of about 1.
struct Derivative {
  std::string name;
  Filter filter;
  std::function<void(const cv::Mat&, cv::Mat&)> opencv;
};

std::vector<Derivative> derivatives(int size, Border border, const Numbers& colour, double delta) {
  const double scale = std::ldexp(1.0, 2 - 2 * std::max(size, 2));
  std::vector<Derivative> all{
      {"laplacian", Laplacian({size, scale / 2, delta, border, colour}),
       [=](const cv::Mat& in, cv::Mat& out) { cv::Laplacian(in, out, -1, size, scale / 2, delta); }}};
  for (const Point order : {Point{1, 0}, Point{0, 2}, Point{1, 1}, Point{2, 1}}) {
    all.push_back(
        {fmt::format("sobel {},{}", order.x, order.y), Sobel({order.x, order.y, size, scale, delta, border, colour}),
         [=](const cv::Mat& in, cv::Mat& out) { cv::Sobel(in, out, -1, order.x, order.y, size, scale, delta); }});
  }
  for (int dx = 0; size == 3 && dx < 2; ++dx) {
    all.push_back({fmt::format("scharr {},{}", dx, 1 - dx), Scharr({dx, 1 - dx, scale / 2, delta, border, colour}),
                   [=](const cv::Mat& in, cv::Mat& out) { cv::Scharr(in, out, -1, dx, 1 - dx, scale / 2, delta); }});
  }
  return all;
}

cv::Mat unsharp_model(const cv::Mat& image, const cv::Mat& blurred, double amount, double threshold) {
  const cv::Mat original = to_double(image).reshape(1);
  const cv::Mat detail = original - to_double(blurred).reshape(1);
  cv::Mat result = original + amount * detail;
  original.copyTo(result, cv::abs(detail) < threshold);
  return result.reshape(image.channels());
}

}  // namespace

CONFORMANCE("Sobel, Scharr and Laplacian match OpenCV", "[edges]", 4) {
  const Format format = sample.format();
  const int size = sample.one_of({3, 7, 1, 5});
  const Border border = sample.border();
  const double range = full_scale(depth_of(format));
  for (const Derivative& derivative : derivatives(size, border, value_beyond(border, format), range / 16)) {
    sample.add({.name = fmt::format("{} size {} {}", derivative.name, size, to_string(border)),
                .filter = derivative.filter,
                .inputs = {picture({301, 71}, format)},
                .reference =
                    [=](const Mats& inputs) {
                      return with_border(to_double(inputs[0]), {size + 2, size + 2}, border,
                                         value_beyond(border, format), derivative.opencv);
                    },
                .tolerance = {.range = range}});
  }
}

CONFORMANCE("Unsharp adds the difference from cv::GaussianBlur", "[edges]", 2) {
  const Format format =
      sample.each_of({Format::u8x3, Format::u8x1, Format::u8x2, Format::u8x4, Format::f32x1, Format::f32x3});
  const double sigma = sample.one_of({1.0, 3.5});
  const Border border = sample.each_of({Border::reflect101, Border::replicate});
  // A float on the threshold could fall on either side.
  for (const double threshold : {0.0, depth_of(format) == Depth::u8 ? 20.0 : 2.0}) {
    sample.add({.name = fmt::format("unsharp {} threshold {}", sigma, threshold),
                .filter = Unsharp({.sigma = sigma, .amount = 1.5, .threshold = threshold, .border = border}),
                .inputs = {picture({301, 71}, format)},
                .reference =
                    [=](const Mats& inputs) {
                      cv::Mat blurred;
                      cv::GaussianBlur(inputs[0], blurred, {}, sigma, sigma, cv_border(border));
                      return unsharp_model(inputs[0], blurred, 1.5, threshold);
                    },
                .tolerance = {.levels = 0, .gain = 4}});
  }
}

TEST_CASE("A NaN spoils the derivatives and the sharpened pixels whose windows hold it", "[edges][nan]") {
  cv::Mat image = picture({40, 30}, Format::f32x1);
  image.at<float>(12, 20) = NAN;
  const std::vector<std::pair<Filter, int>> reaches{
      {Sobel({.dx = 1}), 1}, {Scharr({.dy = 1}), 1}, {Laplacian(), 1}, {Unsharp({.sigma = 0.5, .threshold = 2}), 2}};
  for (const Device& device : devices()) {
    for (const auto& [filter, reach] : reaches) {
      INFO(filter.name());
      const cv::Mat result = to_mat(apply(view_of(image), filter, device));
      const cv::Mat sound = cv::abs(result) < 100;
      const cv::Rect window(20 - reach, 12 - reach, 2 * reach + 1, 2 * reach + 1);
      CHECK(cv::countNonZero(sound(window)) == 0);
      CHECK(cv::countNonZero(sound) == image.size().area() - window.area());
    }
  }
}

TEST_CASE("A derivative keeps its sign unless it is given a depth", "[edges]") {
  const auto result = [](Format format, const Filter& filter) { return (Graph().input(format) | filter).format(); };
  CHECK(result(Format::u8x3, Sobel({.dx = 1})) == Format::s16x3);
  CHECK(result(Format::u16x1, Scharr({.dx = 1})) == Format::f32x1);
  CHECK(result(Format::f16x2, Laplacian()) == Format::f16x2);
  CHECK(result(Format::u8x1, Laplacian({.to = Depth::u8})) == Format::u8x1);
}

TEST_CASE("Derivatives and unsharp refuse what they cannot do", "[edges]") {
  CHECK_REFUSED(Sobel({}), "sobel: dx or dy must be above 0");
  CHECK_REFUSED(Sobel({.dx = 3}), "sobel: at size 3, dx and dy must be from 0 to 2");
  CHECK_REFUSED(Sobel({.dx = 1, .size = 4}), "sobel: size must be odd");
  CHECK_REFUSED(Sobel({.dx = 1, .scale = NAN}), "sobel: scale must be finite");
  CHECK_REFUSED(Scharr({.dx = 1, .dy = 1}), "scharr: one of dx and dy");
  CHECK_REFUSED(Laplacian({.size = 33}), "laplacian: size must be odd, from 1 to 31");
  CHECK_REFUSED(Unsharp({.sigma = 0}), "unsharp: sigma must be above 0");
  CHECK_REFUSED(Unsharp({.threshold = -1}), "unsharp: threshold must not be negative");
}

}  // namespace texflow::test
