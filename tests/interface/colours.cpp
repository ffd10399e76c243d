// Filters that change each pixel alone: their defaults, and every option in its order. They run in chains, since a
// chain is one kernel to compile.
#include <texflow/custom.hpp>
#include <texflow/lookup.hpp>
#include <texflow/pointwise.hpp>
#include <texflow/video.hpp>

#include "check.hpp"

CASE(levels) {
  const tf::Convert::Options convert;
  EXPECT(!convert.to && is(convert.scale, 1) && is(convert.offset, 0) && !convert.rescale);
  const tf::Gain::Options gain;
  EXPECT(are(gain.gain, {1}) && are(gain.bias, {0}) && !gain.keep_alpha);
  const tf::Lut::Options lut;
  EXPECT(lut.table.empty() && lut.file.empty() && !lut.keep_alpha && !lut.to);

  const tf::Filter chain = tf::Gain({.gain = 0.5, .bias = 1, .keep_alpha = true}) |
                           tf::Lut({.table = {{255, 0}}, .file = {}, .keep_alpha = true, .to = tf::Depth::u8}) |
                           tf::Convert({.to = tf::Depth::f32, .scale = 255, .offset = -200, .rescale = true});
  EXPECT(middle_is(tf::apply(ramp(), chain), {4, -1, -6, -11, -16}, 0.01));
}

CASE(two_images) {
  EXPECT(is(tf::Multiply::Options{}.scale, 1) && tf::Multiply().input_count() == 2);
  const tf::Blend::Options blend;
  EXPECT(is(blend.alpha, 0.5) && is(blend.beta, 0.5) && is(blend.gamma, 0) && tf::Blend().input_count() == 2);
  const tf::Filter chain("chain", 2, [](const std::vector<tf::Node>& in) {
    const tf::Node clipped = tf::Subtract()(tf::Add()(in[0], in[1]), in[1]);
    return tf::Blend({.alpha = 1, .beta = 0.25, .gamma = 5})(tf::Multiply({.scale = 0.01})(clipped, in[0]), in[1]);
  });
  EXPECT(middle_is(apply_to_all({ramp(), dot()}, chain), {105, 126, 159, 174, 201}, 1));
}

CASE(into_linear_light) {
  using Order = tf::Color::Order;
  EXPECT(!tf::Color::Options{}.from && tf::Color::Options{}.to == Order::rgb);
  EXPECT(tf::ToLinear::Options{}.to == tf::Depth::f32);
  const tf::Lut3d::Options cube;
  EXPECT(cube.table.empty() && cube.file.empty() && cube.method == tf::Lut3d::Method::linear);

  const std::vector<float> negative{1, 1, 1, 0, 1, 1, 1, 0, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0};
  const tf::Filter chain = tf::Premultiply() | tf::Color({.from = Order::rgba, .to = Order::bgr}) |
                           tf::Lut3d({.table = negative, .file = {}, .method = tf::Lut3d::Method::tetrahedral}) |
                           tf::ToLinear();
  EXPECT(middle_is(tf::apply(filled({1, 1}, tf::Format::u8x4, {200, 100, 50, 128}), chain), {0.79, 0.61, 0.33}, 0.01));

  const tf::Filter others = tf::Color({.to = Order::grey}) | tf::Color({.to = Order::grey_alpha}) |
                            tf::Premultiply(tf::Premultiply::Options{}) | tf::ToLinear({.to = tf::Depth::u16});
  EXPECT(format_after(others, tf::Format::u8x3) == tf::Format::u16x2);
  EXPECT(format_after(tf::Color({.to = Order::bgra}), tf::Format::u8x1) == tf::Format::u8x4);
}

CASE(out_of_linear_light) {
  EXPECT(!tf::ToSrgb::Options{}.to);
  const tf::Filter chain = tf::Unpremultiply() | tf::ToSrgb() | tf::Premultiplied(tf::Gain({.gain = {0.5, 0.5, 0.5}}));
  EXPECT(middle_is(tf::apply(filled({1, 1}, tf::Format::u8x4, {100, 50, 25, 128}), chain), {114, 84, 61, 128}, 1));
  const tf::Filter others = tf::Unpremultiply(tf::Unpremultiply::Options{}) | tf::ToSrgb({.to = tf::Depth::u8});
  EXPECT(format_after(others, tf::Format::f32x4) == tf::Format::u8x4);
}

CASE(video) {
  const tf::FromNv12::Options plain;
  EXPECT(plain.standard == tf::FromNv12::Standard::bt601 && plain.range == tf::FromNv12::Range::limited);
  EXPECT(plain.to == tf::Color::Order::rgb);
  const tf::Normalize::Options normalize;
  EXPECT(are(normalize.mean, {}) && are(normalize.deviation, {}) && normalize.to == tf::Depth::f32);

  const auto plane = [](int value) { return filled({1, 1}, tf::Format::u8x1, {value}); };
  const tf::Filter tensor = tf::FromNv12() | tf::Normalize({.mean = 100, .deviation = {1, 1, 2}, .to = tf::Depth::f32});
  EXPECT(middle_is(apply_to_all({plane(126), filled({1, 1}, tf::Format::u8x2, {128, 160})}, tensor), {79, 2, 14}, 1));
  const tf::FromI420::Options full{
      .standard = tf::FromI420::Standard::bt709, .range = tf::FromI420::Range::full, .to = tf::Color::Order::bgr};
  EXPECT(middle_is(apply_to_all({plane(126), plane(128), plane(160)}, tf::FromI420(full)), {126, 111, 176}, 1));

  EXPECT(tf::FromNv12({.standard = tf::FromNv12::Standard::bt2020}).input_count() == 2);
  EXPECT(tf::FromI420().input_count() == 3 && format_after(tf::Normalize(), tf::Format::u8x3) == tf::Format::f32x3);
}

CASE(custom) {
  const tf::Custom::Options plain;
  EXPECT(plain.source.empty() && plain.file.empty() && plain.parameters.empty());
  EXPECT(has_border(plain, tf::Border::reflect101) && !plain.to && !plain.channels && plain.size == tf::Size{});
  const tf::Custom filter(
      {.source = "Pixel stage(int x, int y, Image src, float k) { return pixel(at(src, x - 1, y).x * k, x, 0, 0); }",
       .file = "shown in messages",
       .parameters = {{"k", -2}},
       .border = tf::Border::constant,
       .border_value = 9,
       .to = tf::Depth::s16,
       .channels = 2,
       .size = {2, 5}});
  EXPECT(middle_is(tf::apply(ramp(), filter), {-18, 0, -200, 1}));
  EXPECT_ERROR(file, tf::Custom({.file = "no such file.cl"}));
}
