#include "apps/bench/cells/random_chain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <texflow/error.hpp>
#include <texflow/text.hpp>

#include "runtime/core/numbers.hpp"

namespace texflow::bench {
namespace {

class Dice {
 public:
  // Neighbouring seeds of OpenCV's generator start alike.
  explicit Dice(int draw) : random_((draw + 1ULL) * 0x9e3779b97f4a7c15) {}

  bool one_in(int count) { return random_.uniform(0, count) == 0; }
  /// Each doubling is as likely as another.
  double between(double low, double high) { return low * std::pow(high / low, random_.uniform(0.0, 1.0)); }
  int whole(int low, int high) { return static_cast<int>(between(low, high + 1)); }
  int odd(int low, int high) { return whole(low, high) | 1; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return std::data(choices)[random_.uniform(0, static_cast<int>(choices.size()))];
  }

 private:
  cv::RNG random_;
};

struct DrawnStage {
  std::string text;
  double operations = 0;  ///< For each sample of its input or its result, whichever has more.
  int passes = 1;         ///< Over the image. A stage that fuses with its neighbours has none.
};

DrawnStage draw_linear(Dice& dice) {
  const int side = dice.odd(3, 61);
  const int dense = dice.odd(3, 13);
  const auto weights = [](int count) {
    return fmt::format("{}2", fmt::join(std::vector<std::string>(count - 1, "1,"), ""));
  };
  const std::string rows =
      fmt::format("{};3{}", fmt::join(std::vector(dense - 1, weights(dense)), ";"), weights(dense).substr(1));
  return dice.one_of<DrawnStage>({{fmt::format("gaussian size={}", side), 2.0 * side},
                                  {fmt::format("gaussian sigma={:.1f}", side / 6.0), 2.0 * side},
                                  {fmt::format("unsharp sigma={:.1f}", side / 6.0), 2.0 * side + 4},
                                  {fmt::format("separable x={} y=1 normalize=true", weights(dense)), 1.0 * dense},
                                  {fmt::format("convolve kernel={} normalize=true", rows), 1.0 * dense * dense},
                                  {fmt::format("box size={}", side), 8},
                                  {fmt::format("box size={}x{}", dense, 3 * side), 8},
                                  {fmt::format("sobel dx=1 size={}", std::min(dense, 7)), 2.0 * std::min(dense, 7)},
                                  {"laplacian size=3", 9}});
}

DrawnStage draw_nonlinear(Dice& dice) {
  const int side = dice.odd(3, 41);
  const int disc = dice.odd(3, 15);
  const std::string name = dice.one_of({"erode", "dilate", "open"});
  const int passes = name == "open" ? 2 : 1;
  return dice.one_of<DrawnStage>(
      {{fmt::format("median size={}", side), std::min(4.0 * side * side, 40.0 * side)},
       {fmt::format("median size={}", std::min(disc, 7)), 4.0 * std::pow(std::min(disc, 7), 2)},
       {fmt::format("bilateral diameter={} sigma_color=30 sigma_space=3", disc), 4.0 * disc * disc},
       {fmt::format("guided radius={} eps=400", side / 2), 100, 2},
       {fmt::format("{} size={}", name, side), passes * 4 * std::log2(side), passes},
       {fmt::format("{} size={} shape=ellipse", name, side), passes * 2.0 * side, passes},
       {fmt::format("{} size={} shape=cross", name, side), passes * 4 * std::log2(side), passes}});
}

DrawnStage draw_window(Dice& dice) {
  DrawnStage stage = dice.one_in(2) ? draw_linear(dice) : draw_nonlinear(dice);
  if (dice.one_in(3)) stage.text += fmt::format(" border={}", dice.one_of({"replicate", "wrap", "constant"}));
  return stage;
}

DrawnStage draw_resize(Dice& dice) {
  const auto [method, taps] = dice.one_of<std::pair<const char*, double>>(
      {{"nearest", 1}, {"linear", 2}, {"cubic", 4}, {"lanczos", 6}, {"lanczos", 6}, {"area", 2}});
  const double across = dice.between(0.02, 2);
  const double down = dice.one_in(4) ? dice.between(0.02, 2) : across;
  const char* like = dice.one_of({"pillow", "opencv"});
  return {fmt::format("resize scale={:.3f} scale_y={:.3f} method={} like={}", across, down, method, like), 2 * taps};
}

DrawnStage draw_move(Dice& dice, Size size) {
  const auto [method, taps] =
      dice.one_of<std::pair<const char*, double>>({{"nearest", 1}, {"linear", 2}, {"linear", 2}, {"cubic", 4}});
  const double warp = 8 + 3 * taps * taps;
  const int reach = dice.whole(1, 89);
  return dice.one_of<DrawnStage>(
      {{fmt::format("rotate degrees={} method={}", reach, method), warp},
       {fmt::format("perspective matrix=1,0.1,0;0,1.1,0;0,{:.7f},1 method={}", 0.2 / size.height, method), warp},
       {fmt::format("turn degrees={}", dice.one_of({90, 180, 270})), 0, 0},
       {fmt::format("flip direction={}", dice.one_of({"horizontal", "vertical", "diagonal"})), 0, 0},
       {fmt::format("crop size={}x{} at={},1", size.width * 3 / 4, size.height * 3 / 4, reach % 8), 0, 0},
       {fmt::format("pad margin={} border=reflect", reach), 0, 0},
       {"letterbox size=640x640", 12}});
}

DrawnStage draw_tone(Dice& dice) {
  return dice.one_of<DrawnStage>({{"gain gain=0.9 bias=4", 2, 0},
                                  {"color to=grey", 2, 0},
                                  {"color to=bgra", 1, 0},
                                  {"convert to=f32 rescale=true", 1, 0},
                                  {"convert to=u8 rescale=true", 1, 0},
                                  {"to_linear to=f32", 8, 0},
                                  {"lut table=0,48,128,208,255", 8, 0},
                                  {"adjust saturation=1.6 hue=0.05", 16, 0},
                                  {"to_space space=lab", 24, 0},
                                  {"equalize", 8, 2},
                                  {"clahe clip=2 tiles=8x8", 40, 2},
                                  {"autocontrast", 4, 2}});
}

DrawnStage draw_stage(Dice& dice, Size size) {
  switch (dice.one_of({0, 0, 0, 1, 1, 2, 2, 3})) {
    case 0: return draw_window(dice);
    case 1: return draw_resize(dice);
    case 2: return draw_move(dice, size);
    default: return draw_tone(dice);
  }
}

/// Throws if a stage does not take what the one before gives.
RandomChain draw_chain(Dice& dice, double usual_pixels, const Device& device) {
  using enum Format;
  const double pixels = dice.between(usual_pixels / 2, 2 * usual_pixels);
  const double aspect = dice.one_in(10) ? dice.between(1e-3, 1e3) : dice.between(0.5, 2);
  const Size source{static_cast<int>(std::sqrt(pixels * aspect)), static_cast<int>(std::sqrt(pixels / aspect))};
  const Format format = dice.one_of({u8x1, u8x1, u8x3, u8x3, u8x3, u8x4, u8x4, u16x1, u16x3, f32x1, f32x3, f32x4});
  const Treatment treatment{.alpha = channels_of(format) == 4 && dice.one_in(2) ? Alpha::weighs : Alpha::apart,
                            .linear = depth_of(format) != Depth::f32 && dice.one_in(8)};
  RandomChain chain{
      .filter = Script().filter(), .size = source, .format = format, .result = format, .unaligned = dice.one_in(4)};

  std::vector<std::string> texts;
  Size size = source;
  const auto bytes = [&] { return static_cast<double>(pixel_count(size)) * pixel_bytes(chain.result); };
  const auto samples = [&] { return static_cast<double>(pixel_count(size)) * channels_of(chain.result); };
  chain.bytes = bytes();
  for (int left = dice.one_of({1, 1, 2, 2, 3}); left > 0; --left) {
    const DrawnStage stage = draw_stage(dice, size);
    // The first pass reads the source, and each of the others an image that had to be stored.
    chain.bytes += 2 * bytes() * (chain.launches == 0 ? std::max(stage.passes - 1, 0) : stage.passes);
    chain.launches += stage.passes;
    texts.push_back(stage.text);
    chain.filter = Script(fmt::format("{}", fmt::join(texts, " | "))).filter(treatment);
    const Pipeline so_far = compile(chain.filter, format, device, {.use_records = false});
    const double samples_before = samples();
    size = so_far.output_size(source);
    chain.result = so_far.output_formats().front();
    chain.operations += stage.operations * std::max(samples_before, samples());
  }
  chain.bytes += bytes();
  chain.launches = std::max(chain.launches, 1);
  chain.name = fmt::format("{}{}{}{}", fmt::join(texts, " | "), treatment.alpha == Alpha::weighs ? ", alpha" : "",
                           treatment.linear ? ", linear light" : "", chain.unaligned ? ", unaligned" : "");
  return chain;
}

}  // namespace

RandomChain random_chain(int draw, double usual_pixels, const Device& device) {
  constexpr int most_tries = 100;
  Dice dice(draw);
  for (int tries = 1;; ++tries) {
    try {
      RandomChain chain = draw_chain(dice, usual_pixels, device);
      chain.name = fmt::format("#{} {}", draw, chain.name);
      return chain;
    } catch (const Error&) {
      if (tries == most_tries) throw;
    }
  }
}

}  // namespace texflow::bench
