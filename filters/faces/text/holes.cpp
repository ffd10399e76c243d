#include "filters/faces/text/holes.hpp"

#include <algorithm>
#include <cmath>
#include <texflow/custom.hpp>
#include <texflow/pointwise.hpp>

#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace text {
namespace {

// Computes `expression` in each channel, from the samples `a` and `b` of two images and the numbers `k[]`.
Node each_sample(std::string_view expression, const Node& a, const Node& b, Depth to, std::vector<double> k = {}) {
  k.resize(3);
  const std::string source = fmt::format(
      "bool finite(float v) {{ return v - v == 0; }}\n"
      "float one(float a, float b, float k0, float k1, float k2) {{ return {}; }}\n"
      "Pixel stage(Pixel a, Pixel b, float k[3]) {{\n"
      "  return pixel(one(a.x, b.x, k[0], k[1], k[2]), one(a.y, b.y, k[0], k[1], k[2]),\n"
      "               one(a.z, b.z, k[0], k[1], k[2]), one(a.w, b.w, k[0], k[1], k[2]));\n"
      "}}",
      expression);
  return Custom({.source = source, .parameters = {{"k", k}}, .to = to})(a, b);
}

// A pixel is real only if all its samples were.
Node whole_pixels(const Node& real, int channels) {
  const char* source = R"(Pixel stage(Pixel p, int count) {
    float least = p.x;
    for (int c = 1; c < count; ++c) least = min(least, channel(p, c));
    return splat(least);
  })";
  return real | Custom({.source = source, .parameters = {{"count", channels_of(real.format())}}, .channels = channels});
}

ScriptStage without_key(ScriptStage stage, std::string_view key) {
  std::erase_if(stage.statement.settings, [&](const Setting& setting) { return setting.key.text == key; });
  return stage;
}

// The stage for floats that hold the values of an image of this depth.
Filter on_floats(const ScriptStage& stage, Depth depth) {
  return repeated(stage, stage.declaration->make(stage_options(without_key(stage, "to"), full_scale(depth) / 255)));
}

// The stage for the mask. What lies beyond the edge is a hole, unless the text gave it a value.
Filter on_mask(const ScriptStage& stage) {
  std::any options = stage_options(without_key(stage, "to"), 1);
  if (given_value(stage, "border_value")) stage.declaration->key("border_value")->assign(options, "1", {});
  return repeated(stage, stage.declaration->make(options));
}

// A real sample must not pass for a hole, so it moves to the next value.
double beside(double hole, Depth depth) {
  if (!is_float(depth)) return hole < full_scale(depth) ? hole + 1 : hole - 1;
  const double step = depth == Depth::bf16 ? 0x1p-7 : depth == Depth::f16 ? 0x1p-10 : 0x1p-23;
  return hole == 0 ? (depth == Depth::f16 ? 0x1p-14 : 0x1p-126) : hole - hole * step;
}

}  // namespace

Holes::Holes(const Node& image, double value)
    : value_(saturate(value, depth_of(image.format()))),
      first_depth_(depth_of(image.format())),
      real_(std::isfinite(value_) ? each_sample("finite(a) && a != k0 ? 1 : 0", image, image, Depth::f32, {value_})
                                  : each_sample("finite(a) ? 1 : 0", image, image, Depth::f32)) {}

Node Holes::apply(const ScriptStage& stage, const Node& image, const Node& plain) {
  const StageDeclaration& declaration = *stage.declaration;
  const std::any options = stage_options(stage, 1);
  if (only_moves(stage)) {
    real_ = real_ | on_mask(stage);
    return plain;
  }
  if (declaration.role == Role::colour && !measures(stage)) {
    if (!treats_channels_apart(stage)) real_ = whole_pixels(real_, channels_of(plain.format()));
    return plain;
  }
  if (measures(stage) || declaration.role == Role::unknown ||
      channels_of(plain.format()) != channels_of(image.format())) {
    fail(ErrorKind::unsupported, "{} would mix the no-data value {} with real samples", declaration.name, value_);
  }
  const bool averages = declaration.role == Role::resampling || (declaration.averages && declaration.averages(options));
  const Depth depth = depth_of(plain.format());
  return averages ? averaged(stage, image, depth) : spread(stage, image, depth);
}

// The mean of the real samples alone. A resampled pixel is real if they have half of its weight.
Node Holes::averaged(const ScriptStage& stage, const Node& image, Depth depth) {
  const Node sum = each_sample("b > 0 ? a : 0", image, real_, Depth::f32) | on_floats(stage, depth_of(image.format()));
  const Node weight = real_ | on_mask(stage);
  if (stage.declaration->role == Role::resampling) real_ = each_sample("a >= 0.5 ? 1 : 0", weight, weight, Depth::f32);
  return each_sample("b > 0 ? a / b : 0", sum, weight, depth);
}

// Holes become NaN, and the stage's own rule says which results they spoil.
Node Holes::spread(const ScriptStage& stage, const Node& image, Depth depth) {
  const Node result =
      each_sample("b > 0 ? a : k0 / k0", image, real_, Depth::f32) | on_floats(stage, depth_of(image.format()));
  real_ = each_sample("finite(a) ? b : 0", result, real_, Depth::f32);
  return result | Convert({.to = depth});
}

Node Holes::marked(const Node& image) const {
  const Depth depth = depth_of(image.format());
  const double hole = no_data_at(value_, first_depth_, depth);
  if (std::isfinite(hole)) {
    return each_sample("b > 0 ? (a == k0 ? k1 : a) : k0", image, real_, depth, {hole, beside(hole, depth)});
  }
  // A parameter must be finite, so a division makes the NaN or the infinity.
  return each_sample("b > 0 ? a : k0 / k1", image, real_, depth, {std::isnan(hole) ? 0 : std::copysign(1, hole), 0});
}

}  // namespace text

double no_data_at(double value, Depth from, Depth to) {
  if (from == to || (!is_float(from) && saturate(value, from) != value)) return value;
  const bool was_unsigned = from == Depth::u8 || from == Depth::u16;
  if (was_unsigned && is_float(to)) return std::numeric_limits<double>::quiet_NaN();
  return was_unsigned && to == Depth::s16 ? -32768 : saturate(value, to);
}

}  // namespace texflow
