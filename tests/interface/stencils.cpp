// Filters that read a window: their defaults, and every option in its order.
#include <texflow/bilateral.hpp>
#include <texflow/box.hpp>
#include <texflow/edges.hpp>
#include <texflow/guided.hpp>
#include <texflow/linear.hpp>
#include <texflow/rank.hpp>

#include "check.hpp"

CASE(gaussian) {
  const tf::Gaussian::Options plain;
  EXPECT(is(plain.sigma, 0) && is(plain.sigma_y, 0) && plain.size == tf::Size{});
  EXPECT(has_border(plain, tf::Border::reflect101) && plain.like == tf::Gaussian::Like::texflow);
  const tf::Gaussian filter({.sigma = 0,
                             .sigma_y = 0,
                             .size = {3, 3},
                             .border = tf::Border::reflect101,
                             .border_value = {},
                             .like = tf::Gaussian::Like::opencv});
  EXPECT(middle_is(tf::apply(dot(), filter), {0, 20, 40, 20, 0}));
  EXPECT_ERROR(invalid_argument, tf::Gaussian({.sigma = -1}));
}

CASE(convolve) {
  const tf::Convolve::Options plain;
  EXPECT(plain.kernel.empty() && !plain.normalize && is(plain.scale, 1) && is(plain.delta, 0) && !plain.anchor);
  EXPECT(has_border(plain, tf::Border::reflect101) && !plain.to);
  const tf::Convolve filter({.kernel = {{0, 0, 0}, {1, 0, 3}, {0, 1, 0}},
                             .normalize = true,
                             .scale = 2,
                             .delta = 1,
                             .anchor = tf::Point{1, 1},
                             .border = tf::Border::reflect101,
                             .border_value = {},
                             .to = tf::Depth::u8});
  EXPECT(middle_is(tf::apply(dot(), filter), {1, 193, 1, 65, 1}, 1));
}

CASE(separable) {
  const tf::Separable::Options plain;
  EXPECT(are(plain.x, {1}) && are(plain.y, {1}) && !plain.normalize && is(plain.scale, 1) && is(plain.delta, 0));
  EXPECT(!plain.anchor && has_border(plain, tf::Border::reflect101) && !plain.to);
  const tf::Separable filter({.x = {1, 2, 1},
                              .y = {0, 1, 1},
                              .normalize = true,
                              .scale = 2,
                              .delta = 5,
                              .anchor = tf::Point{1, 1},
                              .border = tf::Border::reflect101,
                              .border_value = {},
                              .to = tf::Depth::u8});
  EXPECT(middle_is(tf::apply(dot(), filter), {5, 45, 85, 45, 5}, 1));
}

CASE(box) {
  const tf::Box::Options plain;
  EXPECT(plain.size == tf::Size{3, 3} && plain.normalize && !plain.anchor);
  EXPECT(has_border(plain, tf::Border::reflect101) && !plain.to);
  const tf::Box filter({.size = {3, 3},
                        .normalize = true,
                        .anchor = tf::Point{1, 1},
                        .border = tf::Border::reflect101,
                        .border_value = {},
                        .to = tf::Depth::u8});
  for (const tf::Box& each : {filter, tf::Box()}) EXPECT(middle_is(tf::apply(dot(), each), {0, 18, 18, 18, 0}, 1));
}

CASE(sobel) {
  const tf::Sobel::Options plain;
  EXPECT(plain.dx == 0 && plain.dy == 0 && plain.size == 3 && is(plain.scale, 1) && is(plain.delta, 0));
  EXPECT(has_border(plain, tf::Border::reflect101) && !plain.to);
  const tf::Sobel filter({.dx = 1,
                          .dy = 0,
                          .size = 3,
                          .scale = 0.5,
                          .delta = 5,
                          .border = tf::Border::reflect101,
                          .border_value = {},
                          .to = tf::Depth::s16});
  EXPECT(middle_is(tf::apply(dot(), filter), {5, 165, 5, -155, 5}, 1));
  EXPECT(format_after(tf::Sobel({.dy = 1}), tf::Format::u8x3) == tf::Format::s16x3);
  EXPECT(format_after(tf::Sobel({.dy = 1}), tf::Format::u16x1) == tf::Format::f32x1);
}

CASE(scharr) {
  const tf::Scharr::Options plain;
  EXPECT(plain.dx == 0 && plain.dy == 0 && is(plain.scale, 1) && is(plain.delta, 0));
  EXPECT(has_border(plain, tf::Border::reflect101) && !plain.to);
  const tf::Scharr filter(
      {.dx = 1, .dy = 0, .scale = 2, .delta = 5, .border = tf::Border::reflect101, .border_value = {}, .to = {}});
  EXPECT(middle_is(tf::apply(dot(), filter), {5, 3205, 5, -3195, 5}, 1));
}

CASE(laplacian) {
  const tf::Laplacian::Options plain;
  EXPECT(plain.size == 1 && is(plain.scale, 1) && is(plain.delta, 0));
  EXPECT(has_border(plain, tf::Border::reflect101) && !plain.to);
  const tf::Laplacian filter(
      {.size = 1, .scale = 2, .delta = 5, .border = tf::Border::reflect101, .border_value = {}, .to = {}});
  EXPECT(middle_is(tf::apply(dot(), filter), {5, 325, -1275, 325, 5}, 1));
  EXPECT(format_after(tf::Laplacian(), tf::Format::u8x1) == tf::Format::s16x1);
}

CASE(unsharp) {
  const tf::Unsharp::Options plain;
  EXPECT(is(plain.sigma, 1) && is(plain.amount, 1) && is(plain.threshold, 0));
  EXPECT(has_border(plain, tf::Border::reflect101));
  const tf::Unsharp filter(
      {.sigma = 1, .amount = 0.5, .threshold = 2, .border = tf::Border::reflect101, .border_value = {}});
  EXPECT(middle_is(tf::apply(dot(), filter), {0, 0, 227, 0, 0}, 1));
  EXPECT(format_after(tf::Unsharp(), tf::Format::u8x1) == tf::Format::u8x1);
}

CASE(bilateral) {
  const tf::Bilateral::Options plain;
  EXPECT(plain.diameter == 0 && is(plain.sigma_color, 0) && is(plain.sigma_space, 0));
  EXPECT(has_border(plain, tf::Border::reflect101));
  // Such wide sigmas give the mean of five pixels.
  const tf::JointBilateral::Options wide{
      .diameter = 3, .sigma_color = 1e4, .sigma_space = 1e3, .border = tf::Border::reflect101, .border_value = {}};
  EXPECT(middle_is(tf::apply(dot(), tf::Bilateral(wide)), {0, 32, 32, 32, 0}, 1));
  EXPECT(middle_is(apply_to_all({dot(), ramp()}, tf::JointBilateral(wide)), {0, 32, 32, 32, 0}, 1));
}

CASE(guided) {
  const tf::Guided::Options plain;
  EXPECT(plain.radius == 4 && is(plain.eps, 0) && plain.border == tf::Border::reflect && !plain.to);
  // Such a large eps gives the mean of means.
  const tf::JointGuided::Options flat{.radius = 1, .eps = 1e9, .border = tf::Border::reflect, .to = tf::Depth::u8};
  EXPECT(middle_is(tf::apply(dot(), tf::Guided(flat)), {6, 12, 18, 12, 6}, 1));
  EXPECT(tf::JointGuided(flat).input_count() == 2);
  if (skips_the_rest()) return;
  EXPECT(middle_is(apply_to_all({dot(), ramp()}, tf::JointGuided(flat)), {6, 12, 18, 12, 6}, 1));
}

CASE(median) {
  const tf::Median::Options plain;
  EXPECT(plain.size == 3 && has_border(plain, tf::Border::replicate));
  const tf::Median filter({.size = 3, .border = tf::Border::replicate, .border_value = {}});
  EXPECT(middle_is(tf::apply(dot(), filter), {0, 0, 0, 0, 0}));
  EXPECT(middle_is(tf::apply(ramp(), tf::Median()), {100, 110, 120, 130, 140}));
}

CASE(morphology) {
  const tf::MorphologyOptions plain;
  EXPECT(plain.size == tf::Size{3, 3} && plain.shape == tf::Shape::rect && plain.element.empty());
  EXPECT(!plain.anchor && plain.iterations == 1 && has_border(plain, std::nullopt));
  const tf::Erode::Options square{.size = {3, 3},
                                  .shape = tf::Shape::rect,
                                  .element = {},
                                  .anchor = tf::Point{1, 1},
                                  .iterations = 1,
                                  .border = {},
                                  .border_value = {}};
  EXPECT(middle_is(tf::apply(ramp(), tf::Erode(square)), {50, 50, 60, 70, 80}));
  EXPECT(middle_is(tf::apply(dot(), tf::Dilate()), {0, 160, 160, 160, 0}));

  const tf::Filter others = tf::Erode() | tf::Dilate(tf::Dilate::Options{.shape = tf::Shape::ellipse}) |
                            tf::Open(tf::Open::Options{.shape = tf::Shape::cross}) |
                            tf::Close(tf::Close::Options{.element = {{1, 0}, {0, 1}}, .border = tf::Border::wrap});
  EXPECT(size_after(others, {7, 4}) == tf::Size{7, 4});
  if (skips_the_rest()) return;
  EXPECT(middle_is(tf::apply(dot(), tf::Open()), {0, 0, 0, 0, 0}));
  EXPECT(middle_is(tf::apply(dot(), tf::Close()), {0, 0, 160, 0, 0}));
}
