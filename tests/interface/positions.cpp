// Filters that move pixels: their defaults, and every option in its order.
#include <algorithm>
#include <texflow/geometry.hpp>
#include <texflow/resize.hpp>
#include <texflow/warp.hpp>

#include "check.hpp"

CASE(resize) {
  using Method = tf::Resize::Method;
  const tf::Resize::Options plain;
  EXPECT(plain.size == tf::Size{} && plain.fit == tf::Size{} && plain.cover == tf::Size{} && plain.short_side == 0);
  EXPECT(plain.scale == 0 && plain.scale_y == 0 && !plain.enlarge);
  EXPECT(plain.method == Method::lanczos && plain.like == tf::Resize::Like::pillow);
  const tf::Resize filter({.size = {3, 5},
                           .fit = {},
                           .cover = {},
                           .short_side = 0,
                           .scale = 0,
                           .scale_y = 0,
                           .enlarge = false,
                           .method = Method::linear,
                           .like = tf::Resize::Like::opencv});
  EXPECT(middle_is(tf::apply(ramp(), filter), {103, 120, 137}, 1));

  const tf::Size photo{400, 300};
  EXPECT(size_after(tf::Resize({.fit = {100, 100}, .method = Method::area}), photo) == tf::Size{100, 75});
  EXPECT(size_after(tf::Resize({.fit = {800, 800}}), photo) == photo);
  EXPECT(size_after(tf::Resize({.fit = {800, 800}, .enlarge = true}), photo) == tf::Size{800, 600});
  EXPECT(size_after(tf::Resize({.cover = {50, 50}, .method = Method::cubic}), photo) == tf::Size{50, 50});
  EXPECT(size_after(tf::Resize({.short_side = 200, .method = Method::nearest}), photo) == tf::Size{266, 200});
  EXPECT(size_after(tf::Resize({.scale = 0.5, .scale_y = 2}), photo) == tf::Size{200, 600});
}

CASE(placing) {
  using Direction = tf::Flip::Direction;
  EXPECT(tf::Crop::Options{}.size == tf::Size{} && !tf::Crop::Options{}.at);
  const tf::Pad::Options pad;
  EXPECT(pad.margin == tf::Margin{} && pad.size == tf::Size{} && !pad.at && has_border(pad, tf::Border::constant));
  EXPECT(tf::Flip::Options{}.direction == Direction::horizontal && tf::Turn::Options{}.degrees == 90);

  const tf::Filter chain =
      tf::Crop({.size = {3, 2}, .at = tf::Point{0, 1}}) | tf::Flip() | tf::Turn() |
      tf::Pad({.margin = {.left = 1}, .size = {}, .at = {}, .border = tf::Border::constant, .border_value = 9});
  EXPECT(middle_is(tf::apply(ramp(), chain), {9, 60, 110}));
  EXPECT(size_after(tf::Flip({.direction = Direction::diagonal}), {4, 3}) == tf::Size{3, 4});
  EXPECT(size_after(tf::Flip({Direction::vertical}) | tf::Flip({Direction::both}), {4, 3}) == tf::Size{4, 3});
  EXPECT(size_after(tf::Turn({.degrees = -180}), {4, 3}) == tf::Size{4, 3});
}

CASE(letterbox) {
  const tf::Letterbox::Options plain;
  EXPECT(plain.size == tf::Size{} && plain.enlarge && has_border(plain, tf::Border::constant));
  EXPECT(plain.method == tf::Resize::Method::linear && plain.like == tf::Resize::Like::opencv);
  const tf::Letterbox filter({.size = {7, 5},
                              .enlarge = false,
                              .method = tf::Resize::Method::nearest,
                              .like = tf::Resize::Like::pillow,
                              .border = tf::Border::constant,
                              .border_value = 9});
  EXPECT(middle_is(tf::apply(dot(), filter), {9, 0, 0, 160, 0, 0, 9}));
  const tf::Letterbox::Placement placed = filter.placement({10, 10});
  EXPECT(placed.offset == tf::Point{1, 0} && placed.size == tf::Size{5, 5});
  EXPECT(placed.scale_x == 0.5 && placed.scale_y == 0.5);
}

CASE(matrices) {
  const tf::Affine::Options plain;
  EXPECT(are(plain.matrix, {}) && plain.size == tf::Size{} && !plain.inverse && !plain.snap);
  EXPECT(plain.method == tf::Interpolation::linear && has_border(plain, tf::Border::constant));
  const tf::Affine affine({.matrix = {1, 0, 1, 0, 1, 0},
                           .size = {6, 5},
                           .inverse = false,
                           .method = tf::Interpolation::linear,
                           .border = tf::Border::constant,
                           .border_value = 9,
                           .snap = true});
  EXPECT(middle_is(tf::apply(dot(), affine), {9, 0, 0, 160, 0, 0}));
  const tf::Perspective::Options back{.matrix = {2, 0, 2, 0, 2, 0, 0, 0, 2}, .inverse = true, .snap = true};
  EXPECT(middle_is(tf::apply(dot(), tf::Perspective(back)), {0, 160, 0, 0, 0}));
}

CASE(rotate) {
  const tf::Rotate::Options plain;
  EXPECT(is(plain.degrees, 0) && !plain.expand && plain.method == tf::Interpolation::linear);
  EXPECT(has_border(plain, tf::Border::constant) && !plain.snap);
  const tf::Rotate filter({.degrees = 90,
                           .expand = false,
                           .method = tf::Interpolation::nearest,
                           .border = tf::Border::constant,
                           .border_value = {},
                           .snap = true});
  EXPECT(middle_is(tf::apply(ramp(), filter), {20, 70, 120, 170, 220}));
  const tf::Rotate expanding({.degrees = 90, .expand = true, .method = tf::Interpolation::cubic});
  EXPECT(size_after(expanding, {4, 3}) == tf::Size{3, 4});
}

CASE(remap) {
  using Maps = tf::Remap::Maps;
  const tf::Remap::Options plain;
  EXPECT(plain.maps == Maps::xy && plain.method == tf::Interpolation::linear);
  EXPECT(has_border(plain, tf::Border::constant) && !plain.snap);
  tf::Image map({2, 1}, tf::Format::f32x2);
  std::ranges::copy(std::vector<float>{1, 3, -5, 0}, map.row<float>(0));
  const tf::Remap filter({.maps = Maps::xy,
                          .method = tf::Interpolation::nearest,
                          .border = tf::Border::constant,
                          .border_value = 9,
                          .snap = true});
  EXPECT(middle_is(apply_to_all({ramp(), map}, filter), {160, 9}));
  EXPECT(tf::Remap().input_count() == 2 && tf::Remap({.maps = Maps::x_and_y}).input_count() == 3);
  EXPECT(tf::Remap({.maps = Maps::fixed_point}).input_count() == 3);
}

CASE(undistort) {
  const tf::Undistort::Options plain;
  EXPECT(are(plain.camera, {}) && are(plain.distortion, {}) && are(plain.new_camera, {}) && plain.size == tf::Size{});
  EXPECT(plain.method == tf::Interpolation::linear && has_border(plain, tf::Border::constant) && !plain.snap);
  const tf::Undistort filter({.camera = {10, 10, 2, 2},
                              .distortion = {0.01},
                              .new_camera = {10, 10, 3, 2},
                              .size = {6, 5},
                              .method = tf::Interpolation::nearest,
                              .border = tf::Border::constant,
                              .border_value = 9,
                              .snap = false});
  EXPECT(middle_is(tf::apply(dot(), filter), {9, 0, 0, 160, 0, 0}));
}
