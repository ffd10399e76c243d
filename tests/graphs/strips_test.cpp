#include <fmt/format.h>

#include <texflow/texflow.hpp>

#include "runtime/system/parallel.hpp"
#include "tests/graphs/in_strips.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

struct StripCase {
  std::string text;
  Format format = Format::u8x3;
  Size size{67, 301};
};

/// A chain shows a seam of any of its stages.
std::vector<StripCase> strip_cases(const Device& device) {
  std::vector<StripCase> cases{
      {"gaussian sigma=2 | resize scale=0.25"},
      {"crop size=60x250 at=3,40 | pad margin=1,30,2,45 border=reflect101 | clahe tiles=3x7", Format::u8x1},
      {R"(box size=3x5 | custom source="Pixel stage(int y, Pixel p) { return p * y / HEIGHT; }")", Format::f32x1},
      {"resize scale=0.7 like=opencv method=linear | resize scale=1.9 method=nearest", Format::u8x1}};
  if (!is_full_run() && device.info().kind == DeviceKind::cpu) return cases;
  for (const char* text :
       {"gaussian sigma=15", "box size=21", "box size=3x91", "median size=5", "open size=9x4",
        "bilateral diameter=9 sigma_color=30 sigma_space=3", "guided radius=3 eps=100", "unsharp sigma=2 amount=1",
        "resize cover=40x40", "resize scale=2.3 method=cubic", "resize scale=0.3 like=opencv method=area",
        "letterbox size=90x500", "autocontrast", "overlay file=data/images/flower.png share=0.8",
        "resize scale=0.5 | turn degrees=90 | box size=3"}) {
    cases.push_back({text});
    if (is_full_run()) cases.push_back({text, Format::f32x1});
  }
  cases.insert(cases.end(), {{"demosaic pattern=grbg", Format::u16x1},
                             {"nl_means", Format::u8x1},
                             {"equalize | threshold method=otsu", Format::u8x1},
                             {"resize size=2x700", Format::u8x1, {5, 1500}},
                             {"resize size=50x301", Format::u16x1},
                             {"box size=5 | resize scale=0.5", Format::u8x1, {70001, 40}}});
  return cases;
}

TEST_CASE("strips give the whole image's bytes", "[strips]") {
  for (const Device& device : devices()) {
    const std::vector<StripCase> cases = strip_cases(device);
    std::vector<std::string> faults(cases.size());
    parallel_for(cases.size(), [&](std::size_t i) {
      const auto& [text, format, size] = cases[i];
      const cv::Mat input = picture(size, format);
      const Pipeline pipeline = compile(parse_pipeline(text), format, device, {.reproducible = true});
      const cv::Mat whole = outputs_of(pipeline, {input}).front();
      for (const int rows : {1, 7, 64}) {
        const std::string fault = mismatch(outputs_in_strips(pipeline, {input}, {.rows = rows})[0], whole, identical());
        if (!fault.empty())
          faults[i] += fmt::format("{} on {}, by {} rows: {}\n", text, to_string(format), rows, fault);
      }
    });
    for (const std::string& fault : faults) CHECK(fault == "");
  }
}

TEST_CASE("strips that are not reproducible resize within a level of the whole image", "[strips]") {
  for (const Device& device : devices()) {
    const Pipeline pipeline = compile(parse_pipeline("resize scale=0.27"), Format::u8x3, device);
    for (const Size size : {Size{150, 301}, Size{97, 200}}) {
      const cv::Mat image = picture(size, Format::u8x3);
      CHECK(cv::norm(outputs_in_strips(pipeline, {image}, {.rows = 7})[0], outputs_of(pipeline, {image})[0],
                     cv::NORM_INF) <= 1);
    }
  }
}

TEST_CASE("statistics in strips are those of the whole image, places too", "[strips]") {
  for (const Device& device : devices()) {
    Graph graph;
    const Node input = graph.input(Format::u16x1);
    for (const Filter& filter : std::vector<Filter>{MinMax(), MeanStdDev()}) graph.output(input | filter);
    const Pipeline pipeline = graph.compile(device, {.reproducible = true});
    const cv::Mat image = picture({45, 200}, Format::u16x1);
    const auto whole = outputs_of(pipeline, {image});
    const auto strips = outputs_in_strips(pipeline, {image}, {.rows = 9});
    CHECK_SAME(strips[0], whole[0]);
    CHECK_SAME(strips[1], whole[1]);
    CHECK(explain_strips(pipeline, {size_of(image)}, {.rows = 9}).passes == 1);
  }
}

TEST_CASE("strips take the values of parameters", "[strips]") {
  for (const Device& device : devices()) {
    Graph graph;
    const Parameter box = graph.parameter("box", {0, 0, 10, 10});
    graph.output(graph.input(Format::u8x1) | Crop({.box = box}));
    const cv::Mat image = picture({40, 90}, Format::u8x1);
    const StripOptions options{.rows = 8, .parameters = {{box, {5, 30, 25, 80}}}};
    CHECK_SAME(outputs_in_strips(graph.compile(device), {image}, options)[0], image(cv::Rect(5, 30, 20, 50)));
  }
}

/// The rows that each pass asks for, where calls that go on from the last are joined.
std::vector<std::pair<int, int>> rows_read(const std::string& text, Size size) {
  std::vector<std::pair<int, int>> runs;
  const RowSource source{size, [&](int top, const View& rows) {
                           if (runs.empty() || runs.back().second != top) runs.emplace_back(top, top);
                           runs.back().second += rows.size().height;
                         }};
  run_in_strips(compile(parse_pipeline(text), Format::u8x1, described_device(cuda_card())), {source},
                {[](int, const View&) {}}, {.rows = 10});
  return runs;
}

TEST_CASE("a source gives each row that is needed once in each pass", "[strips][planning]") {
  using Runs = std::vector<std::pair<int, int>>;
  CHECK(rows_read("box size=9 | resize scale=0.3 | pad margin=40 border=reflect", {50, 500}) == Runs{{0, 500}});
  CHECK(rows_read("box size=9 | crop size=10x100 at=0,200", {50, 500}) == Runs{{196, 304}});
  CHECK(rows_read("equalize", {50, 500}) == Runs{{0, 500}, {0, 500}});
}

TEST_CASE("the memory of strips does not grow with the height, unless a filter needs it all", "[strips][planning]") {
  const auto explained = [](const std::string& text, int height) {
    const Pipeline pipeline = compile(parse_pipeline(text), Format::u8x3, described_device(cuda_card()),
                                      {.max_pixels = std::uint64_t{1} << 40});
    return explain_strips(pipeline, {{40'000, height}}, {.max_memory = 1 << 30});
  };
  for (const int height : {40'000, 400'000}) {
    const StripReport report = explained("gaussian sigma=2 | resize scale=0.25", height);
    CHECK(report.memory < 300 << 20);
    CHECK(report.passes == 1);
    CHECK(report.whole_filter.empty());
  }
  CHECK(explained("clahe", 40'000).passes == 2);
  CHECK(explained("clahe", 40'000).whole_filter.empty());
  CHECK(explained("resize scale=0.1 | rotate degrees=5", 40'000).whole_filter == "rotate");
  for (const std::string text : {"rotate degrees=5", "flip direction=vertical", "box size=3 border=wrap"}) {
    CHECK_THROWS_WITH(explained("gain gain=2 | " + text, 40'000),
                      Catch::StartsWith(text.substr(0, text.find(' ')) + " needs its whole image of 40000x40000"));
  }
}

TEST_CASE("what a source or a sink throws ends a run in strips", "[strips][planning]") {
  const Pipeline pipeline = compile(Box({.size = {3, 3}}), Format::u8x1, described_device(cuda_card()));
  const auto passes = [](int, const View&) {};
  const auto throws = [](int top, const View&) {
    if (top > 50) throw std::range_error("mine");
  };
  CHECK_THROWS_AS(run_in_strips(pipeline, {{{9, 99}, throws}}, {passes}, {.rows = 5}), std::range_error);
  CHECK_THROWS_AS(run_in_strips(pipeline, {{{9, 99}, passes}}, {throws}, {.rows = 5}), std::range_error);
  CHECK_THROWS_WITH(run_in_strips(pipeline, {{{9, 99}, passes}}, {}), Catch::Contains("1 outputs, but was given 0"));
}

}  // namespace
}  // namespace texflow::test
