// Filters that a second image guides.
#include <opencv2/imgproc.hpp>
#include <opencv2/ximgproc/edge_filter.hpp>
#include <texflow/bilateral.hpp>
#include <texflow/guided.hpp>

#include "runtime/core/numbers.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"

namespace texflow::test {
namespace {

double level_of(const cv::Mat& image) { return full_scale(depth_of(format_of(image))) / 255; }

/// He, Sun and Tang's equations in double, since ximgproc's floats are too coarse for 16 bits.
cv::Mat guided_model(const cv::Mat& image, const cv::Mat& guide, int radius, double eps, Border border) {
  const auto mean = [&](const cv::Mat& plane) {
    cv::Mat result;
    cv::blur(extended(plane, {radius, radius, radius, radius}, border), result, {2 * radius + 1, 2 * radius + 1});
    return result(cv::Rect(radius, radius, plane.cols, plane.rows));
  };
  Mats colours;
  Mats channels;
  cv::split(to_double(guide), colours);
  cv::split(to_double(image), channels);
  const int count = colours.size() >= 3 ? 3 : 1;
  // The offset is the slope of one more colour, which is 1 everywhere and which eps leaves alone.
  colours.resize(count);
  colours.emplace_back(image.size(), CV_64F, 1.0);
  const auto moments_with = [&](const Mats& planes) {
    Mats moments;
    for (const cv::Mat& plane : planes) {
      for (const cv::Mat& colour : colours) moments.push_back(mean(plane.mul(colour)));
    }
    cv::Mat merged;
    cv::merge(moments, merged);
    return merged;
  };
  cv::Mat left = moments_with(colours);
  cv::Mat penalty = eps * cv::Mat::eye(count + 1, count + 1, CV_64F);
  penalty.at<double>(count, count) = 0;
  for (cv::Mat& channel : channels) {
    cv::Mat fits = moments_with({channel});
    for (int i = 0; i < image.size().area(); ++i) {
      const cv::Mat matrix(count + 1, count + 1, CV_64F, left.ptr(i / image.cols, i % image.cols));
      cv::Mat fit(count + 1, 1, CV_64F, fits.ptr(i / image.cols, i % image.cols));
      cv::solve(matrix + penalty, fit.clone(), fit, cv::DECOMP_CHOLESKY);
    }
    Mats slopes;
    cv::split(fits, slopes);
    channel = 0;
    for (int c = 0; c <= count; ++c) channel += mean(slopes[c]).mul(colours[c]);
  }
  cv::Mat result;
  cv::merge(channels, result);
  return result;
}

/// Where a one-channel result is not finite.
cv::Mat spoiled_in(const Image& result) { return ~(cv::abs(to_mat(result)) < 1e30); }

}  // namespace

CONFORMANCE("Guided matches cv::ximgproc::guidedFilter", "[guided]", 2) {
  const Format format = sample.each_of({Format::u8x1, Format::u8x3, Format::f32x1, Format::f32x3});
  const int radius = sample.one_of({4, 9});
  const std::optional<Format> guide = sample.one_of<std::optional<Format>>({{}, Format::u8x3, Format::u8x1});
  Mats inputs{picture({131, 97}, format, Content::blocks)};
  if (guide) inputs.push_back(picture({131, 97}, *guide, Content::blocks, 1));
  for (const double contrast : {5, 40}) {
    const Guided::Options options{.radius = radius, .eps = std::pow(contrast * level_of(inputs.back()), 2)};
    sample.add({.name = fmt::format("guided {} contrast {}", radius, contrast),
                .filter = guide ? Filter(JointGuided(options)) : Guided(options),
                .inputs = inputs,
                .reference =
                    [=](const Mats& images) {
                      // Below an eps of 0.01, ximgproc takes small determinants for 1.
                      cv::Mat result;
                      cv::ximgproc::guidedFilter(images.back() / level_of(images.back()), images[0], result, radius,
                                                 contrast * contrast, CV_32F);
                      return result;
                    },
                .tolerance = {.relative = 1e-4}});
  }
}

CONFORMANCE("Guided matches a model at every depth and border", "[guided]", 4) {
  const Format format = sample.format();
  const Format guide = sample.one_of({Format::u16x3, Format::f16x2, Format::u8x4, Format::s16x1});
  const Border border = sample.each_of({Border::wrap, Border::reflect101, Border::replicate, Border::reflect});
  const double eps = std::pow(full_scale(depth_of(guide)) / 16, 2);
  for (const Size size : {Size{70, 41}, Size{2, 1}}) {
    sample.add({.name = fmt::format("guided {}", to_string(border)),
                .filter = JointGuided({.radius = 3, .eps = eps, .border = border}),
                .inputs = {picture(size, format, Content::blocks), picture(size, guide, Content::blocks, 1)},
                .reference = [=](const Mats& inputs) { return guided_model(inputs[0], inputs[1], 3, eps, border); },
                .tolerance = {.relative = 1e-4}});
  }
}

CONFORMANCE("An 8-bit colour image that guides itself matches the model", "[guided]", 4) {
  const Border border = sample.each_of({Border::wrap, Border::reflect101, Border::replicate, Border::reflect});
  const auto add = [&](const cv::Mat& image, int radius, double eps) {
    sample.add(
        {.name = fmt::format("guided {} eps {} {}", radius, eps, to_string(border)),
         .filter = Guided({.radius = radius, .eps = eps, .border = border}),
         .inputs = {image},
         .reference = [=](const Mats& inputs) { return guided_model(inputs[0], inputs[0], radius, eps, border); },
         .window = {2 * radius + 1, 2 * radius + 1}});
  };
  add(picture({271, 41}, Format::u8x3, Content::blocks), 3, 400);
  add(picture({70, 41}, Format::u8x3, Content::black_and_white), 1, 1e-6);
  add(picture({70, 41}, Format::u8x3, Content::blocks), 2, 0.05);
  add(picture({21, 9}, Format::u8x3), 56, 3e38);
  add(picture({2, 1}, Format::u8x3), 0, 1);
}

CONFORMANCE("JointBilateral matches cv::ximgproc::jointBilateralFilter", "[guided][bilateral]", 2) {
  const Depth depth = sample.each_of({Depth::u8, Depth::f32});
  const Format format = make_format(depth, sample.each_of({3, 1}));
  const Format guide = make_format(depth, sample.one_of({1, 3}));
  const int diameter = sample.one_of({5, 0, 15});
  const int taps = diameter > 0 ? diameter : 7;
  const Border border = sample.each_of({Border::reflect101, Border::replicate, Border::reflect, Border::wrap});
  const double sigma_color = 40 * full_scale(depth) / 255;
  sample.add({.name = fmt::format("joint bilateral {} {}", diameter, to_string(border)),
              .filter = JointBilateral({diameter, sigma_color, 2.2, border}),
              .inputs = {picture({131, 67}, format), picture({131, 67}, guide, Content::blocks, 1)},
              .reference =
                  [=](const Mats& inputs) {
                    cv::Mat result;
                    cv::ximgproc::jointBilateralFilter(inputs[1], inputs[0], result, diameter, sigma_color, 2.2,
                                                       cv_border(border));
                    return result;
                  },
              .tolerance = {.relative = 1e-4},
              .window = {taps, taps}});
}

TEST_CASE("A NaN spoils the guided filter within twice its radius", "[guided][nan]") {
  cv::Mat image = picture({60, 50}, Format::f32x1);
  image.at<float>(20, 30) = NAN;
  for (const Device& device : devices()) {
    const cv::Mat spoiled = spoiled_in(apply(view_of(image), Guided({.radius = 3, .eps = 0.01}), device));
    CHECK(cv::boundingRect(spoiled) == cv::Rect(24, 14, 13, 13));
    CHECK(cv::countNonZero(spoiled) == 13 * 13);
  }
}

TEST_CASE("A NaN in either of JointBilateral's images spoils its own pixel and no other", "[guided][bilateral][nan]") {
  cv::Mat image(20, 30, CV_32F, 0.25);
  cv::Mat guide(20, 30, CV_32F, 0.5);
  image.at<float>(5, 5) = guide.at<float>(12, 20) = NAN;
  cv::Mat expected = image.clone();
  expected.at<float>(12, 20) = NAN;
  image.at<float>(12, 20) = 1;
  for (const Device& device : devices()) {
    const cv::Mat result =
        filtered(JointBilateral({.diameter = 5, .sigma_color = 1, .sigma_space = 3}), {image, guide}, device);
    CHECK(mismatch(result, expected) == "");
  }
}

TEST_CASE("Guided refuses what it cannot do", "[guided]") {
  CHECK_REFUSED(Guided({}), "guided: eps must be above 0");
  CHECK_REFUSED(Guided({.radius = -1, .eps = 1}), "guided: radius must not be negative");
  CHECK_REFUSED(Guided({.radius = 2048, .eps = 1}), "guided: radius 2048 is beyond the limit of 2047");
  CHECK_REFUSED(Guided({.eps = 1, .border = Border::constant}), "guided: border must be");
}

}  // namespace texflow::test
