#include <algorithm>
#include <texflow/texflow.hpp>

#include "filters/script/script.hpp"
#include "tests/support/catch.hpp"

namespace texflow::test {
namespace {

// Runs the text on one row of pixels.
template <class Result, class Sample>
std::vector<Result> filter_row(std::string_view pipeline, const std::vector<Sample>& samples, Format format,
                               const text::Treatment& treatment = {}) {
  const auto row = View::host(samples.data(), {static_cast<int>(samples.size()) / channels_of(format), 1}, format);
  const Image result = texflow::apply(row, text::make_filter(text::read_script(pipeline), treatment));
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
  CHECK(filter_row<std::uint8_t>(merge, white_beside_clear, Format::u8x2, {.alpha = true}) == Row8{255, 128});
  CHECK(filter_row<std::uint8_t>(merge, white_beside_clear, Format::u8x2) == Row8{128, 128});
  CHECK(filter_row<std::uint8_t>("color to=grey | " + merge, white_beside_clear, Format::u8x2, {.alpha = true}) ==
        Row8{128});
}

TEST_CASE("a blur to another depth gives straight colours too") {
  CHECK(filter_row<std::uint16_t>("box size=3 to=u16", Row8{200, 51}, Format::u8x2, {.alpha = true}) == Row16{200, 51});
}

TEST_CASE("black and white average to half the light") {
  CHECK(filter_row<std::uint8_t>("resize size=1x1 method=area", Row8{0, 255}, Format::u8x1, {.linear = true}) ==
        Row8{188});
}

TEST_CASE("a border keeps its colour in linear light and under premultiplication") {
  const auto* pipeline = "letterbox size=2x1 border_value=114,51";
  CHECK(filter_row<std::uint8_t>(pipeline, Row8{9, 200}, Format::u8x2, {.alpha = true}) == Row8{9, 200, 114, 51});
  CHECK(filter_row<std::uint8_t>(pipeline, Row8{9, 200}, Format::u8x2, {.alpha = true, .linear = true}) ==
        Row8{9, 200, 114, 51});
}

TEST_CASE("a stage that changes a flat image leaves alpha as it is") {
  const auto result = [](const char* pipeline) {
    return filter_row<std::uint8_t>(pipeline, Row8{40, 200}, Format::u8x2, {.alpha = true});
  };
  CHECK(result("laplacian delta=128 to=u8") == Row8{128, 200});
  CHECK(result("convolve kernel=-1,1") == Row8{0, 200});
  CHECK(result("separable x=1,1 y=1") == Row8{80, 200});
  CHECK(result("box size=3 normalize=false") == Row8{255, 200});
}

TEST_CASE("a border of three values is opaque") {
  CHECK(filter_row<std::uint8_t>("letterbox size=2x1 border_value=10,20,30", Row8{1, 2, 3, 255}, Format::u8x4,
                                 {.alpha = true}) == Row8{1, 2, 3, 255, 10, 20, 30, 255});
  CHECK(filter_row<std::uint8_t>("letterbox size=2x1 border_value=10,10,10", Row8{1, 255}, Format::u8x2,
                                 {.alpha = true}) == Row8{1, 255, 10, 255});
}

TEST_CASE("a mask follows the geometry alone") {
  const auto* pipeline = "gain bias=10 | gaussian sigma=3 | resize size=2x1 like=opencv";
  CHECK(filter_row<std::uint8_t>(pipeline, Row8{1, 2, 3, 4, 5, 6}, Format::u8x1, {.mask = true}) == Row8{2, 5});
}

}  // namespace texflow::test
