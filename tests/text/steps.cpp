// What programs learn from the catalogue and from a script, without an image.
#include <algorithm>
#include <cmath>
#include <texflow/texflow.hpp>

#include "tests/support/catch.hpp"

namespace texflow::test {

TEST_CASE("the catalogue's examples and defaults are valid text") {
  for (const StageInfo& stage : stage_catalog()) {
    INFO(stage.name);
    if (stage.example.find("file=") != std::string::npos) continue;
    const Script example(stage.example);
    CHECK(std::ranges::count(example.steps(), &stage, &Script::Step::stage) == 1);
    for (const KeyInfo& key : stage.keys) {
      INFO(key.name);
      CHECK((key.type == KeyType::choice) == !key.choices.empty());
      if (!key.choices.empty() && !key.default_value.empty()) CHECK(std::ranges::count(key.choices, key.default_value));
    }
  }
}

// Each pixel of the input holds the place of its own centre, so the result shows where its pixels came from.
TEST_CASE("a step's mapping says where its pixels go") {
  Image places({31, 20}, Format::f32x2);
  for (int y = 0; y < 20; ++y) {
    for (int x = 0; x < 62; ++x) places.row<float>(y)[x] = 0.5F + static_cast<float>(x % 2 == 0 ? x / 2 : y);
  }
  for (const char* stage : {"crop size=10x7", "pad size=40x25", "pad margin=1,2,3,4", "flip", "flip direction=diagonal",
                            "turn", "turn degrees=-90", "resize size=62x60 method=linear",
                            "letterbox size=62x62 method=linear", "rotate degrees=30 expand=true",
                            "affine matrix=1.5,0.25,-3,0,2,-9", "affine matrix=0.5,0,3,0.25,1,-2 inverse=1"}) {
    INFO(stage);
    const Script script(stage);
    const Image result = texflow::apply(places, script.filter());
    const auto m = script.step_mapping(0, places.size(), result.size()).value_or(Script::Mapping{});
    const Point at{result.size().width / 2 + 2, result.size().height / 2 - 1};
    const float* from = result.row<float>(at.y) + std::ptrdiff_t{2} * at.x;
    CHECK(std::abs(m[0] * from[0] + m[1] * from[1] + m[2] - (at.x + 0.5)) < 0.05);
    CHECK(std::abs(m[3] * from[0] + m[4] * from[1] + m[5] - (at.y + 0.5)) < 0.05);
  }
  CHECK(Script("nl_means").step_mapping(0, {9, 9}, {9, 9}) == Script::Mapping{1, 0, 0, 0, 1, 0});
  CHECK_FALSE(Script("perspective matrix=1,0,0,0,1,0,0.001,0,1").step_mapping(0, {9, 9}, {9, 9}));
}

TEST_CASE("a gradient keeps its source's white, until a stage rescales it") {
  CHECK(Script("sobel dx=1").white_after(Format::u8x3) == 255);
  CHECK(Script("sobel dx=1").white_after(Format::u16x1) == 65535);
  CHECK(Script("convert to=f32 rescale=true | sobel dx=1").white_after(Format::u8x1) == 1);
}

TEST_CASE("a step tells whether it only moves samples, and whether it treats channels apart") {
  const Script script("flip | resize scale=2 method=nearest | resize scale=2 | gain gain=1,2 | color to=grey");
  std::vector<std::pair<bool, bool>> told;
  for (const Script::Step& step : script.steps()) told.emplace_back(step.only_moves, step.channels_apart);
  CHECK(told == decltype(told){{true, true}, {true, true}, {false, true}, {false, false}, {false, false}});
}

}  // namespace texflow::test
