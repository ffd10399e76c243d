// A batch gives what its items give singly. The conformance suite holds those, and batches of two, to the references.
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <random>

#include "filters/faces/text/catalog.hpp"
#include "runtime/backend/backend.hpp"
#include "runtime/core/internals.hpp"
#include "tests/batches/items.hpp"

namespace texflow::test {
namespace {

/// Runs the inputs as one batch within two arenas, and each alone from the host.
void check_as_singly(const Pipeline& pipeline, const std::vector<cv::Mat>& inputs, const Tolerance& tolerance) {
  const Device& device = pipeline.device();
  Arena sources(device, {700, 1000}, pipeline.input_formats().front());
  std::vector<Size> sizes;
  Size all{1, 0};
  for (const cv::Mat& input : inputs) {
    const Size size = sizes.emplace_back(pipeline.output_size(size_of(input)));
    all = {std::max(all.width, size.width), all.height + size.height};
  }
  Arena results(device, all, pipeline.output_formats().front());
  Batch batch;
  std::vector<View> outputs;
  for (const cv::Mat& input : inputs) {
    const View source = sources.take(input, batch.size() % 3);
    batch.add(source, outputs.emplace_back(results.take(sizes[batch.size()])));
  }
  const Counters before = device.counters();
  pipeline.run(batch);
  CHECK(device.counters().launches - before.launches <= 2 * std::size_t{1} * launches_in(pipeline.explain(batch)));
  CHECK(device.counters().copies == before.copies);
  for (std::size_t item = 0; item < inputs.size(); ++item) {
    INFO("item " << item);
    CHECK(mismatch(read_back(device, outputs[item]), outputs_of(pipeline, {inputs[item]}).front(), tolerance) == "");
  }
}

TEST_CASE("Every stage gives a batch of any sizes its items' own bytes", "[batch]") {
  for (const Device& device : devices()) {
    for (const text::StageDeclaration& stage : text::catalog()) {
      const bool is_sampled =
          stage.name == "gaussian" || stage.name == "resize" || stage.name == "rotate" || stage.name == "letterbox";
      if (!is_sampled && !is_full_run() && device.info().kind == DeviceKind::cpu) continue;
      INFO(stage.example << " on " << device.info().id);
      const Filter filter = parse_pipeline(stage.example, {.directory = "."});
      const auto takes = [&](Format format) {
        return error_of([&] { compile(filter, format, device); }) == "no error";
      };
      const Format format = takes(Format::u8x3) ? Format::u8x3 : takes(Format::u8x4) ? Format::u8x4 : Format::u8x1;
      const Pipeline pipeline = compile(filter, format, device, {.reproducible = true});
      std::vector<cv::Mat> inputs;
      for (const Size size :
           {Size{301, 97}, Size{1, 1}, Size{640, 160}, Size{640, 160}, Size{5, 3}, Size{128, 256}, Size{97, 131}}) {
        if (error_of([&] { static_cast<void>(pipeline.output_size(size)); }) != "no error") continue;
        inputs.push_back(picture(size, format, Content::blocks, static_cast<int>(inputs.size())));
      }
      REQUIRE(inputs.size() >= 2);
      check_as_singly(pipeline, inputs, identical());
    }
  }
}

TEST_CASE("A batch's intermediates may lie in any storage", "[batch]") {
  for (const Device& device : devices()) {
    for (const Storage storage : device.info().storages) {
      INFO(to_string(storage) << " on " << device.info().id);
      const Filter chain = Flip() | Box({.size = {3, 3}}) | Rotate({.degrees = 20}).reading(storage);
      std::vector<cv::Mat> inputs;
      for (const Size size : {Size{90, 31}, Size{17, 60}, Size{200, 9}})
        inputs.push_back(picture(size, Format::u8x4, Content::smooth));
      check_as_singly(compile(chain, Format::u8x4, device), inputs, {});
    }
  }
}

TEST_CASE("Items may lie anywhere, each in memory of its own kind", "[batch]") {
  for (const Device& device : devices()) {
    const Storage tiled = device.info().api == Api::cuda ? Storage::array : Storage::image;
    const Pipeline pipeline = compile(Flip(), Format::u8x4, device);
    std::vector<cv::Mat> inputs;
    std::vector<DeviceImage> images;
    std::vector<View> outputs;
    std::vector<cv::Mat> on_host;
    Batch batch;
    for (int item = 0; item < 9; ++item) {
      const cv::Mat input =
          inputs.emplace_back(picture({20 + 7 * item, 40 - item}, Format::u8x4, Content::noise, item));
      const auto place = [&](const cv::Mat& pixels) {
        if (item % 3 == 0) return view_of(on_host.emplace_back(pixels.clone()));
        return images.emplace_back(on_device(device, pixels, item % 3 == 1 ? Storage::buffer : tiled)).view();
      };
      const View source = place(input);
      batch.add(source, outputs.emplace_back(place(input)));
    }
    pipeline.run(batch);
    for (std::size_t item = 0; item < inputs.size(); ++item) {
      cv::Mat wanted;
      cv::flip(inputs[item], wanted, 1);
      CHECK_SAME(item % 3 == 0 ? on_host[item / 3 * 2 + 1] : read_back(device, outputs[item]), wanted);
    }
  }
}

TEST_CASE("An NHWC tensor becomes an NCHW one in one launch, and crosses the bus in one piece", "[batch]") {
  for (const Device& device : devices()) {
    constexpr int count = 6;
    constexpr Size size{32, 12};
    const cv::Mat stack = picture({size.width, size.height * count}, Format::u8x3);
    cv::Mat planes(size.height * count * 3, size.width, CV_8U);
    const DeviceImage result = device.allocate(size_of(planes), Format::u8x1);
    const View first = result.view().memory() == Memory::cuda_pointer
                           ? View::cuda(result.view().handle(), size, Format::u8x3)
                           : View::opencl_buffer(static_cast<_cl_mem*>(result.view().handle()), size, Format::u8x3);
    Batch batch;
    batch.add(Tensor::nhwc(View::host(stack.data, size, Format::u8x3), count),
              Tensor::nchw(first.planar(result.view().pitch()), count));
    const Counters before = device.counters();
    compile(Filter(), Format::u8x3, device).run(batch);
    CHECK(device.counters().launches - before.launches == 1);
    CHECK(device.counters().uploads - before.uploads == 1);
    planes = read_back(device, result);
    for (int plane = 0; plane < count * 3; ++plane) {
      cv::Mat wanted;
      cv::extractChannel(stack.rowRange(plane / 3 * size.height, (plane / 3 + 1) * size.height), wanted, plane % 3);
      CHECK_SAME(planes.rowRange(plane * size.height, (plane + 1) * size.height), wanted);
    }
  }
}

TEST_CASE("A random resized crop, flip and blur is one pipeline with a draw for each item", "[batch]") {
  for (const Device& device : devices()) {
    Graph graph;
    const Parameter box = graph.parameter("box", {0, 0, 1000, 1000});
    const Parameter target = graph.parameter("target", {16, 16});
    const Parameter flip = graph.parameter("flip", 0);
    const Parameter sigma = graph.parameter("sigma", 1, {0.3, 2});
    graph.output(graph.input(Format::u8x3) | Crop({.box = box}) |
                 Resize({.method = Resize::Method::linear, .like = Resize::Like::opencv, .target = target}) |
                 Flip({.when = flip}) | Gaussian({.sigma = sigma, .size = {7, 7}}));
    Runner runner = graph.compile(device).runner();
    runner.set(sigma, 1.5);

    std::mt19937 random(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    const auto below = [&](int end) { return static_cast<int>(random() % end); };
    std::vector<std::array<cv::Mat, 3>> items;  // The input, the result and the reference.
    Batch batch;
    for (int item = 0; item < 40; ++item) {
      const cv::Mat input = picture({40 + below(80), 40 + below(80)}, Format::u8x3, Content::noise, item);
      const cv::Rect part(below(20), below(20), 1 + below(20), 1 + below(20));
      const cv::Size size(1 + below(50), 1 + below(50));
      const double own_sigma = item % 4 == 0 ? 1.5 : 0.3 + below(17) / 10.0;
      cv::Mat wanted;
      cv::resize(input(part), wanted, size);
      if (item % 3 == 0) cv::flip(wanted, wanted, 1);
      cv::GaussianBlur(wanted, wanted, {7, 7}, own_sigma);
      items.push_back({input, cv::Mat(size, CV_8UC3), wanted});
      auto added = batch.add(view_of(input), view_of(items.back()[1]));
      added.set(box, {1.0 * part.x, 1.0 * part.y, 1.0 * part.br().x, 1.0 * part.br().y})
          .set(target, {1.0 * size.width, 1.0 * size.height});
      if (item % 3 == 0) added.set(flip, 1);
      if (item % 4 != 0) added.set(sigma, own_sigma);
    }
    runner.run(batch);
    for (const auto& [input, result, wanted] : items) CHECK(mismatch(result, wanted) == "");
  }
}

/// The items of a tensor, each a part of one frame, with their values of a parameter in host or device memory.
cv::Mat parts_of_frame(const Pipeline& pipeline, const Parameter& parameter, const cv::Mat& rows, bool on_the_device) {
  const Device& device = pipeline.device();
  const DeviceImage frame = on_device(device, picture({160, 90}, Format::u8x3));
  const DeviceImage values = on_device(device, rows);
  const Size size = pipeline.output_size(frame.size());
  const DeviceImage result = device.allocate({size.width, size.height * rows.rows}, Format::u8x3);
  Batch batch;
  batch.add(frame, Tensor::nhwc(result.view().roi({0, 0, size.width, size.height}), rows.rows));
  batch.set(parameter, on_the_device ? values.view() : view_of(rows));
  Runner runner = pipeline.runner();
  const Counters before = device.counters();
  runner.run(batch);
  CHECK(device.counters().waits == before.waits);
  CHECK(device.counters().downloads == before.downloads);
  CHECK(device.counters().copies - before.copies == (on_the_device ? 1 : 0));
  CHECK(pipeline.explain(batch).copies == (on_the_device ? 1 : 0));
  runner.wait();
  return read_back(device, result);
}

TEST_CASE("Boxes in device memory give what the same boxes on the host give", "[batch]") {
  const auto [method, like] = GENERATE(std::pair{Resize::Method::linear, Resize::Like::opencv},
                                       std::pair{Resize::Method::lanczos, Resize::Like::pillow},
                                       std::pair{Resize::Method::nearest, Resize::Like::pillow});
  for (const Device& device : devices()) {
    if (!Internals::context(device).abilities().has_doubles) SKIP_TEST("the device has no doubles");
    Graph graph;
    const Parameter box = graph.parameter("box", {0, 0, 1, 1});
    graph.output(graph.input(Format::u8x3) | Resize({.size = {20, 10}, .method = method, .like = like, .box = box}));
    const Pipeline pipeline = graph.compile(device, {.reproducible = true});
    const cv::Mat sound = (cv::Mat_<float>(5, 4) << 3.25, 4.5, 60, 33.75, 0, 0, 160, 90, -80, -100, 240, 220, 150, 80,
                           152, 81, 3, 4, 23, 14);
    const cv::Mat from_host = parts_of_frame(pipeline, box, sound, false);
    CHECK(cv::norm(from_host.rowRange(0, 10)) > 0);
    CHECK_SAME(parts_of_frame(pipeline, box, sound, true), from_host);

    const cv::Mat wild =
        (cv::Mat_<float>(5, 4) << 9, 9, 9, 9, 50, 50, 10, 10, NAN, 0, 9, 9, -1e30, 0, 1e30, 9, 0, 0, 9, INFINITY);
    CHECK(cv::norm(parts_of_frame(pipeline, box, wild, true)) == 0);
  }
}

TEST_CASE("Corners, flips and a custom stage's parameters may lie in device memory", "[batch]") {
  for (const Device& device : devices()) {
    Graph graph;
    const Parameter pair = graph.parameter("pair", {0, 0});
    graph.output(graph.input(Format::u8x3) | Crop({.size = {20, 10}, .corner = pair}));
    const cv::Mat inside = (cv::Mat_<float>(3, 2) << 7, 9, 140, 0, 0, 80);
    const cv::Mat beyond = (cv::Mat_<float>(3, 2) << 7, 9, 1e20, -5, NAN, 81);
    CHECK_SAME(parts_of_frame(graph.compile(device), pair, beyond, true),
               parts_of_frame(graph.compile(device), pair, inside, false));

    Graph other;
    const Parameter number = other.parameter("number", 0);
    const Custom brighter(
        {.source = "Pixel stage(Pixel p, float step) { return p + step; }", .parameters = {{"step", number}}});
    other.output(other.input(Format::u8x3) | Flip({.when = number}) | brighter);
    const cv::Mat numbers = (cv::Mat_<float>(3, 1) << 0, 40, -3);
    CHECK_SAME(parts_of_frame(other.compile(device), number, numbers, true),
               parts_of_frame(other.compile(device), number, numbers, false));
  }
}

TEST_CASE("Levels, weights and colours may lie in device memory", "[batch]") {
  for (const Device& device : devices()) {
    Graph graph;
    const Parameter number = graph.parameter("number", 1);
    const Node frame = graph.input(Format::u8x3) | Crop({.size = {20, 10}});
    const Node toned = frame | Gain({.bias = number}) | Adjust({.saturation = number}) | Subtract({.value = number}) |
                       Bitwise({Bitwise::Operation::differ, number}) |
                       Normalize({.mean = number, .deviation = number}) |
                       Convert({.to = Depth::u8, .scale = number, .offset = number});
    const Node cut = frame | Convert({.to = Depth::s32, .scale = 0.02}) |
                     Threshold({.level = number, .mode = Threshold::Mode::truncate}) |
                     Convert({.to = Depth::u8, .scale = 30});
    graph.output(Blend({.alpha = 0.5, .beta = number})(toned, cut));
    const cv::Mat numbers = (cv::Mat_<float>(3, 1) << 0.5, 1.5, 2.75);
    const cv::Mat from_host = parts_of_frame(graph.compile(device), number, numbers, false);
    CHECK(cv::norm(from_host.rowRange(0, 10), from_host.rowRange(10, 20)) > 0);
    CHECK_SAME(parts_of_frame(graph.compile(device), number, numbers, true), from_host);
  }
}

TEST_CASE("A Gaussian's sigma may lie in device memory, where it is held to its range", "[batch]") {
  const double largest = GENERATE(2.0, 12.0);  // In one pass, and in two.
  for (const Device& device : devices()) {
    if (!Internals::context(device).abilities().has_doubles) SKIP_TEST("the device has no doubles");
    Graph graph;
    const Parameter sigma = graph.parameter("sigma", 1, {0.5, largest});
    graph.output(graph.input(Format::u8x3) | Gaussian({.sigma = sigma}));
    const Pipeline pipeline = graph.compile(device);
    const cv::Mat given = (cv::Mat_<float>(4, 1) << 0.7, 1.9, 1e9, NAN);
    const cv::Mat results = parts_of_frame(pipeline, sigma, given, true);
    for (int item = 0; const double held : {0.7F, 1.9F, static_cast<float>(largest), 0.5F}) {
      cv::Mat wanted;
      cv::GaussianBlur(picture({160, 90}, Format::u8x3), wanted, {}, held);
      CHECK_SAME(results.rowRange(90 * item, 90 * (item + 1)), wanted);
      ++item;
    }
  }
}

TEST_CASE("A batch too long for one wave runs in several", "[batch]") {
  for (const Device& device : devices()) {
    constexpr int count = 40'000;
    Graph graph;
    const Parameter bias = graph.parameter("bias", 0);
    graph.output(graph.input(Format::f32x1) | Gain({.bias = bias}));
    cv::Mat_<float> biases(count, 1);
    std::iota(biases.begin(), biases.end(), 0.0F);
    const DeviceImage one = on_device(device, cv::Mat(1, 1, CV_32F, 1.0));
    const DeviceImage result = device.allocate({1, count}, Format::f32x1);
    Batch batch;
    batch.add(one, Tensor::nhwc(result.view().roi({0, 0, 1, 1}), count));
    batch.set(bias, view_of(biases));
    graph.compile(device).run(batch);
    CHECK_SAME(read_back(device, result), cv::Mat(biases + 1));
  }
}

}  // namespace
}  // namespace texflow::test
