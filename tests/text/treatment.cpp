#include <algorithm>
#include <texflow/texflow.hpp>

#include "tests/support/catch.hpp"

namespace texflow::test {
namespace {

// Runs the text on one row of pixels.
template <class Result, class Sample>
std::vector<Result> filter_row(std::string_view pipeline, const std::vector<Sample>& samples, Format format,
                               const Treatment& treatment = {}) {
  const auto row = View::host(samples.data(), {static_cast<int>(samples.size()) / channels_of(format), 1}, format);
  const Image result = texflow::apply(row, Script(pipeline).filter(treatment));
  return {result.row<Result>(0), result.row<Result>(1)};
}

using Row8 = std::vector<std::uint8_t>;
using Row16 = std::vector<std::uint16_t>;

}  // namespace

TEST_CASE("pixel values in text follow the depth that the stage meets") {
  CHECK(filter_row<std::uint8_t>("gain bias=10", Row8{5}, Format::u8x1) == Row8{15});
  CHECK(filter_row<std::uint16_t>("gain bias=10", Row16{5}, Format::u16x1) == Row16{2575});
  CHECK(filter_row<float>("gain bias=51", std::vector{0.0F}, Format::f32x1) == std::vector{0.2F});
  CHECK(filter_row<std::uint16_t>("convert to=u16 rescale=false | gain bias=10", Row8{5}, Format::u8x1) == Row16{2575});
}

TEST_CASE("times repeats a stage") {
  CHECK(filter_row<std::uint8_t>("gain bias=10 times=3", Row8{5}, Format::u8x1) == Row8{35});
  CHECK_REFUSED(filter_row<std::uint8_t>("resize scale=2 times=2", Row8{5}, Format::u8x1), "size");
}

TEST_CASE("a transparent pixel lends no colour, for as long as there is alpha") {
  const Row8 white_beside_clear{255, 255, 0, 0};
  const std::string merge = "resize size=1x1 method=area";
  CHECK(filter_row<std::uint8_t>(merge, white_beside_clear, Format::u8x2, {.alpha = Alpha::weighs}) == Row8{255, 128});
  CHECK(filter_row<std::uint8_t>(merge, white_beside_clear, Format::u8x2) == Row8{128, 128});
  CHECK(filter_row<std::uint8_t>("color to=grey | " + merge, white_beside_clear, Format::u8x2,
                                 {.alpha = Alpha::weighs}) == Row8{128});
}

TEST_CASE("a range for the colours does not test alpha") {
  const Row8 opaque{20, 30, 40, 255, 20, 30, 250, 255};
  const auto mask = [&](std::string_view bounds, Alpha alpha) {
    return filter_row<std::uint8_t>("in_range " + std::string(bounds), opaque, Format::u8x4, {.alpha = alpha});
  };
  CHECK(mask("low=10 high=200", Alpha::weighs) == Row8{255, 0});
  CHECK(mask("low=0,0,200 high=255", Alpha::weighs) == Row8{0, 255});
  CHECK(mask("low=0 high=255,255,255,254", Alpha::weighs) == Row8{0, 0});
  CHECK(mask("low=10 high=200", Alpha::data) == Row8{0, 0});
}

TEST_CASE("A gradient that is converted back keeps its transparency") {
  for (const std::string to : {"f32", "s16"}) {
    const std::string pipeline = "laplacian delta=7 scale=0 to=" + to + " | convert to=u8 scale=2";
    CHECK(filter_row<std::uint8_t>(pipeline.c_str(), Row8{200, 255, 40, 100}, Format::u8x2, {.alpha = Alpha::weighs}) ==
          Row8{14, 255, 14, 100});
  }
}

TEST_CASE("abs leaves a picture's alpha alone, but for a change of depth") {
  const auto result = [](const char* pipeline, Alpha alpha = Alpha::weighs) {
    return filter_row<std::uint8_t>(pipeline, Row8{200, 255, 40, 100}, Format::u8x2, {.alpha = alpha});
  };
  CHECK(result("abs scale=0.5") == Row8{100, 255, 20, 100});
  CHECK(result("convert to=s16 | abs offset=-50 to=u8") == Row8{150, 255, 10, 100});
  CHECK(result("laplacian delta=7 scale=0 to=f32 | abs to=u8") == Row8{7, 255, 7, 100});
  CHECK(result("abs scale=0.2", Alpha::data) == Row8{40, 51, 8, 20});
  CHECK(filter_row<std::uint16_t>("abs to=u16", Row8{9, 100}, Format::u8x2, {.alpha = Alpha::weighs}) ==
        Row16{9, 25700});
  CHECK(filter_row<int>("abs to=s32", Row8{9, 100}, Format::u8x2, {.alpha = Alpha::weighs}) == std::vector{9, 100});
}

TEST_CASE("a blur to another depth gives straight colours too") {
  CHECK(filter_row<std::uint16_t>("box size=3 to=u16", Row8{200, 51}, Format::u8x2, {.alpha = Alpha::weighs}) ==
        Row16{200, 51});
}

TEST_CASE("black and white average to half the light") {
  CHECK(filter_row<std::uint8_t>("resize size=1x1 method=area", Row8{0, 255}, Format::u8x1, {.linear = true}) ==
        Row8{188});
}

TEST_CASE("linear light follows the curve that it is given") {
  Treatment squares{.linear = true};
  for (int level = 0; level < 256; ++level) squares.curve.push_back(level * level);
  // The root of the mean of the squares.
  CHECK(filter_row<std::uint8_t>("resize size=3x1 method=area", Row8{0, 255, 1, 7, 90, 90}, Format::u8x1, squares) ==
        Row8{180, 5, 90});
  CHECK_REFUSED(filter_row<std::uint8_t>("box size=3", Row8{0}, Format::u8x1, {.linear = true, .curve = {1, 0}}),
                "rises");
}

TEST_CASE("alpha that is data is filtered as colours are") {
  CHECK(filter_row<std::uint8_t>("gain bias=10 | resize size=1x1 method=area", Row8{100, 200, 0, 0}, Format::u8x2,
                                 {.alpha = Alpha::data}) == Row8{60, 110});
}

TEST_CASE("holes neither lend their value nor hide in the result") {
  using Floats = std::vector<float>;
  const auto result = [](const char* pipeline) {
    return filter_row<float>(pipeline, Floats{8, -9, -9, -9, 2, 4}, Format::f32x1, {.no_data = -9});
  };
  CHECK(result("resize size=3x1 method=area") == Floats{8, -9, 3});
  CHECK(result("convolve kernel=-1,1") == Floats{-9, -9, -9, -9, -9, 2});
  CHECK(result("gain gain=2 | pad margin=1,0,0,0") == Floats{-9, 16, -9, -9, -9, 4, 8});
  CHECK(filter_row<std::uint8_t>("gain bias=-5", Row8{0, 5, 9}, Format::u8x1, {.no_data = 0}) == Row8{0, 1, 4});
  CHECK_REFUSED(result(R"(custom source="Pixel stage(Pixel p) { return p; }")"), "no-data");
  CHECK(no_data_at(0, Depth::u8, Depth::s16) == -32768);
}

TEST_CASE("a border keeps its colour in linear light and under premultiplication") {
  const auto* pipeline = "letterbox size=2x1 border_value=114,51";
  CHECK(filter_row<std::uint8_t>(pipeline, Row8{9, 200}, Format::u8x2, {.alpha = Alpha::weighs}) ==
        Row8{9, 200, 114, 51});
  CHECK(filter_row<std::uint8_t>(pipeline, Row8{9, 200}, Format::u8x2, {.alpha = Alpha::weighs, .linear = true}) ==
        Row8{9, 200, 114, 51});
}

TEST_CASE("a stage that changes a flat image leaves alpha as it is") {
  const auto result = [](const char* pipeline) {
    return filter_row<std::uint8_t>(pipeline, Row8{40, 200}, Format::u8x2, {.alpha = Alpha::weighs});
  };
  CHECK(result("laplacian delta=128 to=u8") == Row8{128, 200});
  CHECK(result("convolve kernel=-1,1") == Row8{0, 200});
  CHECK(result("separable x=1,1 y=1") == Row8{80, 200});
  CHECK(result("box size=3 normalize=false") == Row8{255, 200});
}

TEST_CASE("a border of three values is opaque") {
  CHECK(filter_row<std::uint8_t>("letterbox size=2x1 border_value=10,20,30", Row8{1, 2, 3, 255}, Format::u8x4,
                                 {.alpha = Alpha::weighs}) == Row8{1, 2, 3, 255, 10, 20, 30, 255});
  CHECK(filter_row<std::uint8_t>("letterbox size=2x1 border_value=10,10,10", Row8{1, 255}, Format::u8x2,
                                 {.alpha = Alpha::weighs}) == Row8{1, 255, 10, 255});
}

TEST_CASE("what is only moved keeps the colours under its transparency") {
  CHECK(filter_row<std::uint8_t>("resize scale=2 method=nearest", Row8{200, 0}, Format::u8x2,
                                 {.alpha = Alpha::weighs}) == Row8{200, 0, 200, 0});
}

TEST_CASE("a mask follows the geometry alone") {
  const auto* pipeline = "gain bias=10 | gaussian sigma=3 | resize size=2x1 like=opencv";
  CHECK(filter_row<std::uint8_t>(pipeline, Row8{1, 2, 3, 4, 5, 6}, Format::u8x1, {.mask = true}) == Row8{2, 5});
}

}  // namespace texflow::test
