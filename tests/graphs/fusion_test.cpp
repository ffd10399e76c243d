#include <texflow/texflow.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

std::vector<Device> planning_devices() {
  return {described_device(cuda_card()), described_device(minimal_opencl_gpu()), devices().front()};
}

PlanReport plan_of(const Filter& filter, Format format, const Device& device, CompileOptions options = {}) {
  options.use_records = false;
  return compile(filter, format, device, options).explain({{1920, 1080}});
}

TEST_CASE("pointwise stages beside another stage cost no kernel and no intermediate", "[planning]") {
  const Filter before = Color({.to = Color::Order::bgra}) | Gain({.gain = 0.9}) | Premultiply();
  const Filter after = Unpremultiply() | ToLinear() | Custom({.source = "Pixel stage(Pixel p) { return p * p; }"}) |
                       ToSrgb() | Convert({.to = Depth::f16});
  for (const Device& device : planning_devices()) {
    CHECK(launches_in(plan_of(before | after, Format::u8x3, device)) == 1);
    CHECK(launches_in(plan_of(before | after, Format::u8x3, device, {.fuse = false})) == 8);
    for (const char* text : {"gaussian sigma=1", "gaussian sigma=15", "convolve kernel=1,2;3,1", "resize scale=0.3",
                             "resize scale=2 method=nearest", "bilateral diameter=5 sigma_color=9 sigma_space=2"}) {
      INFO(text << " on " << device.info().id);
      const PlanReport alone = plan_of(parse_pipeline(text), Format::u8x4, device);
      const PlanReport fused = plan_of(before | parse_pipeline(text) | after, Format::u8x3, device);
      CHECK(launches_in(fused) == launches_in(alone));
      CHECK(fused.scratch_images == alone.scratch_images);
    }
  }
}

TEST_CASE("arithmetic with a second image joins the kernel before it", "[planning]") {
  Graph graph;
  const Node image = graph.input(Format::u8x3);
  const Node other = graph.input(Format::u8x3) | Gain({.gain = 2});
  const Node blurred = image | Convolve({.kernel = {{1, 2}, {3, 1}}, .normalize = true});
  graph.output(Multiply()(Add()(other, Blend({.alpha = 1.5, .beta = -0.5})(image, blurred)), image));
  for (const Device& device : planning_devices()) {
    const PlanReport plan = graph.compile(device).explain({{640, 480}, {640, 480}});
    CHECK(launches_in(plan) == 1);
    CHECK(plan.scratch_images == 0);
  }
}

TEST_CASE("a chain of 50 stages holds at most three images", "[planning]") {
  constexpr std::uint64_t image_bytes = std::uint64_t{1920} * 1080 * 4;
  Filter chain;
  for (int stage = 0; stage < 50; ++stage) {
    chain = chain | Convolve({.kernel = {{1, 2}, {3, 1.0 + stage}}, .normalize = true});
    if (stage % 3 == 0) chain = chain | Gain({.gain = 1.01});
  }
  for (const Device& device : planning_devices()) {
    for (const Storage storage : device.info().storages) {
      INFO(to_string(storage) << " on " << device.info().id);
      const PlanReport plan = plan_of(chain, Format::u8x4, device, {.storage = storage});
      CHECK(launches_in(plan) == 50);
      CHECK(plan.scratch_images == 2);
      CHECK(plan.scratch_bytes <= 3 * image_bytes);
    }
  }
}

TEST_CASE("a chain whose images grow holds two of them", "[planning]") {
  Filter chain;
  for (int stage = 0; stage < 20; ++stage) {
    chain = chain |
            Custom({.source = "Pixel stage(Image a) { return at(a, 0, 0); }", .size = {2000 + stage, 1100 + stage}});
  }
  for (const Device& device : planning_devices()) {
    for (const Storage storage : device.info().storages) {
      CHECK(plan_of(chain, Format::u8x4, device, {.storage = storage}).scratch_images == 2);
    }
  }
}

TEST_CASE("a value that many stages reuse does not blow up a kernel", "[planning]") {
  Graph graph;
  Node node = graph.input(Format::f32x1);
  for (int level = 0; level < 40; ++level) node = Add()(node | Gain({.gain = 0.25}), node | Gain({.bias = 1}));
  graph.output(node);
  const PlanReport plan = graph.compile(described_device(cuda_card())).explain({{64, 64}});
  CHECK(launches_in(plan) > 4);
  CHECK(launches_in(plan) <= 40);
}

TEST_CASE("transparent pixels lend no colour, and faint ones keep theirs", "[run]") {
  cv::Mat image(8, 32, CV_8UC4, cv::Scalar(0, 255, 0, 0));
  image.colRange(0, 16) = cv::Scalar(250, 100, 7, 3);
  const Filter mean =
      Custom({.source = "Pixel stage(int x, int y, Image a) { return (at(a, x, y) * 2 + at(a, x - 1, y)) / 3; }"});
  cv::Mat wanted = image.clone();
  wanted.col(16) = cv::Scalar(250, 100, 7, 1);
  wanted.colRange(17, 32) = 0;
  for (const Device& device : devices()) {
    const Pipeline pipeline = compile(Premultiplied(mean), Format::u8x4, device);
    CHECK_SAME(outputs_of(pipeline, {image}).front(), wanted);
    CHECK(launches_in(pipeline.explain({size_of(image)})) == 1);
  }
}

TEST_CASE("Premultiplied keeps the format that its filter would give", "[planning]") {
  Graph graph;
  const Filter sum = Convolve({.kernel = {{1, 1}}, .to = Depth::f32});
  CHECK((graph.input(Format::u8x4) | Premultiplied(sum)).format() == Format::f32x4);
  CHECK((graph.input(Format::u16x2) | Premultiplied(Gaussian({.sigma = 1}))).format() == Format::u16x2);
  CHECK((graph.input(Format::u8x3) | Premultiplied(Gaussian({.sigma = 1}))).format() == Format::u8x3);
}

TEST_CASE("pointwise stages refuse what has no meaning", "[planning]") {
  Graph graph;
  const Node grey = graph.input(Format::u8x1);
  const Node colour = graph.input(Format::u8x3);
  CHECK_REFUSED(Convert({.scale = HUGE_VAL}), "convert: scale must be finite");
  CHECK_REFUSED(Convert({.offset = graph.parameter("two", {1, 2})}), "offset takes one number, not 2");
  CHECK_REFUSED(Gain({.gain = {1, 2, 3, 4, 5}}), "gain takes one to four numbers, not 5");
  CHECK_REFUSED(grey | Gain({.bias = {1, 2}}), "numbers for 2 channels, but the image is u8x1");
  CHECK_REFUSED(grey | Color({.from = Color::Order::bgr}), "from names 3 channels");
  CHECK_REFUSED(colour | Premultiply(), "it needs alpha");
  CHECK_REFUSED(Add()(grey, colour), "one format, not u8x1 and u8x3");
  CHECK_REFUSED(grey | Add(), "it takes 2 images, not 1");
  graph.output(Add()(grey, colour | Color({.to = Color::Order::grey})));
  CHECK_REFUSED(graph.compile(described_device(cuda_card())).output_sizes({{4, 4}, {4, 5}}), "not 4x4 and 4x5");
}

}  // namespace
}  // namespace texflow::test
