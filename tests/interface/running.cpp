// Devices, graphs, pipelines and runners.
#include <algorithm>
#include <texflow/device.hpp>
#include <texflow/graph.hpp>
#include <texflow/parameter.hpp>
#include <texflow/pipeline.hpp>
#include <type_traits>
#include <utility>

#include "check.hpp"

CASE(devices) {
  const tf::Device device = tf::Device::best();
  const tf::DeviceInfo& info = device.info();
  EXPECT(tf::Device::open(info.id) == device);
  EXPECT(info.id.starts_with(info.api == tf::Api::cuda ? "cuda:" : "opencl:"));
  EXPECT(!info.name.empty() && !info.driver.empty() && info.memory_bytes > 0 && info.problem.empty());
  EXPECT(std::ranges::count(info.storages, tf::Storage::buffer) == 1);
  EXPECT(std::ranges::count(tf::Device::list(), info.id, &tf::DeviceInfo::id) == 1);
  const bool gpu = info.kind == tf::DeviceKind::discrete_gpu || info.kind == tf::DeviceKind::integrated_gpu;
  EXPECT((tf::Device::open(gpu ? "gpu" : "cpu").info().kind == tf::DeviceKind::cpu) == !gpu);
  EXPECT(tf::Device::open(info.api == tf::Api::opencl ? "opencl" : "cuda").info().api == info.api);
  EXPECT_ERROR(invalid_argument, tf::Device::open("abacus"));
  EXPECT_ERROR(device, tf::Device::open("opencl:999"));

  const tf::Storage foreign = info.api == tf::Api::cuda ? tf::Storage::image : tf::Storage::array;
  EXPECT(device.supports(tf::Storage::buffer, tf::Format::f16x3) && !device.supports(foreign, tf::Format::u8x4));
  EXPECT(device.supports(tf::Storage::buffer, tf::Format::u8x1, {640, 480}));
  EXPECT(!device.supports(tf::Storage::buffer, tf::Format::u8x1, {0, 480}));
  EXPECT(!device.supports(tf::Storage::buffer, tf::Format::f32x4, {1 << 26, 1 << 26}));
  EXPECT_ERROR(unsupported, device.allocate({1, 1}, tf::Format::u8x4, foreign));
}

CASE(streams) {
  const tf::Device device = tf::Device::best();
  const tf::Stream stream = device.create_stream();
  EXPECT(stream.api() == device.info().api);
  if (stream.api() == tf::Api::opencl) {
    auto* queue = static_cast<_cl_command_queue*>(stream.handle());
    const tf::Stream borrowed = queue;
    EXPECT(borrowed.handle() == queue && tf::Device::adopt(queue) == device);
  }
  const tf::Stream default_stream = static_cast<CUstream_st*>(nullptr);
  EXPECT(default_stream.api() == tf::Api::cuda && default_stream.handle() == nullptr);
  EXPECT_ERROR(invalid_argument, tf::Device::adopt(static_cast<CUctx_st*>(nullptr)));
}

CASE(device_memory) {
  const tf::Device device = tf::Device::best();
  const tf::Counters before = device.counters();
  const tf::DeviceImage first = device.allocate({5, 5}, tf::Format::u8x1);
  const tf::DeviceImage second = device.allocate({5, 5}, tf::Format::u8x1, tf::Storage::buffer);
  EXPECT(first.size() == tf::Size{5, 5} && first.format() == tf::Format::u8x1 && first.view().writable());

  tf::Image pinned = device.allocate_pinned({5, 5}, tf::Format::u8x1);
  const tf::Stream stream = device.create_stream();
  device.copy(ramp(), first);
  device.copy(first, second, stream);
  device.copy(second, pinned, stream);
  device.wait(stream);
  EXPECT(middle_is(pinned, {100, 110, 120, 130, 140}));

  const tf::Counters after = device.counters();
  EXPECT(after.uploads == before.uploads + 1 && after.copies == before.copies + 1);
  EXPECT(after.downloads == before.downloads + 1 && after.allocations >= before.allocations + 3);
  EXPECT(after.bytes_held >= before.bytes_held + 75 && after.waits > before.waits);
  EXPECT(after.launches == before.launches && after.compilations == before.compilations);
  EXPECT(after.textures == before.textures);
}

CASE(parameters) {
  EXPECT(tf::Range{}.min == -HUGE_VAL && tf::Range{}.max == HUGE_VAL);
  tf::Graph graph;
  const tf::Parameter one = graph.parameter("one", 2, {.min = 1, .max = 3});
  const tf::Parameter list = graph.parameter("list", {1, 2});
  EXPECT(one.name() == "one" && one.initial() == Samples{2} && one.range().min == 1 && one.range().max == 3);
  EXPECT_ERROR(invalid_argument, graph.parameter("outside", 4, {1, 3}));

  const tf::Number variable = one;
  const tf::Numbers variables = list;
  EXPECT(variable.initial() == 2 && variable.parameter()->name() == "one");
  EXPECT(variables.initial() == Samples{1, 2} && variables.parameter()->name() == "list");
  EXPECT(is({}, 0) && is(3, 3));
  EXPECT(are({}, {}) && are(3, {3}) && are({0}, {0}) && are({1, 2}, {1, 2}) && are(Samples{1, 2}, {1, 2}));
}

CASE(lists_of_views) {
  tf::Image image = dot();
  const tf::Views braced = {image, image.view().roi({0, 0, 2, 2})};
  EXPECT(braced.span().size() == 2 && braced.span()[1].size() == tf::Size{2, 2});
  EXPECT(tf::Views(image).span()[0].writable() && !tf::Views(std::as_const(image)).span()[0].writable());
  const tf::Views many = std::vector<tf::View>(20, image);
  EXPECT(many.span().size() == 20 && many.span()[19].handle() == image.data());
  EXPECT(tf::Views(many.span().first(3)).span().size() == 3);
}

CASE(filters_of_filters) {
  const tf::Filter::Builder builder = [](const std::vector<tf::Node>& inputs) { return inputs.back(); };
  const tf::Filter second("second", 2, builder);
  EXPECT(second.name() == "second" && second.input_count() == 2 && (second | tf::Filter()).input_count() == 2);

  tf::Graph graph;
  const tf::Node grey = graph.input(tf::Format::u8x1);
  const tf::Node colour = graph.input(tf::Format::f32x3);
  EXPECT(second(grey, colour).format() == tf::Format::f32x3 && second({colour, grey}).format() == tf::Format::u8x1);
  EXPECT(tf::Filter()(grey).store_in(tf::Storage::buffer).format() == tf::Format::u8x1);
  EXPECT_ERROR(invalid_argument, second(grey));

  const tf::Filter brighter = tf::Gain({.bias = 1});
  const auto step = [&](const std::vector<tf::Node>& carried) { return std::vector{carried[0] | brighter}; };
  graph.output(tf::repeat(2, {grey}, step)[0] | brighter.times(2).reading(tf::Storage::buffer));
  tf::Image result({5, 5}, tf::Format::u8x1);
  graph.compile(tf::Device::best(), {.fuse = false}).run({dot(), tf::Image({5, 5}, tf::Format::f32x3)}, result);
  EXPECT(middle_is(result, {4, 4, 164, 4, 4}));
}

CASE(compile_options) {
  const tf::CompileOptions plain;
  EXPECT(!plain.storage && !plain.reproducible && plain.fuse && !plain.tune && plain.use_records);
  EXPECT(plain.max_pixels == 4'294'967'296);
  EXPECT(tf::TuneOptions{}.budget == std::chrono::seconds(15) && !tf::TuneOptions{}.progress);

  int candidates = 0;
  const tf::TuneOptions tune{.budget = {}, .progress = [&](int /*done*/, int total) { candidates = total; }};
  const tf::Pipeline tuned =
      tf::compile(tf::Gain({.bias = 1}), tf::Format::u8x1, tf::Device::best(), {.tune = tune, .use_records = false});
  tf::Image result({5, 5}, tf::Format::u8x1);
  tuned.run(dot(), result);
  EXPECT(middle_is(result, {1, 1, 161, 1, 1}) && candidates > 0);

  const tf::CompileOptions all{.storage = tf::Storage::buffer,
                               .reproducible = true,
                               .fuse = false,
                               .tune = std::nullopt,
                               .use_records = false,
                               .max_pixels = 24};
  EXPECT_ERROR(limit, tf::compile(tf::Filter(), tf::Format::u8x1, tf::Device::best(), all).run(dot(), result));
}

CASE(pipelines_and_reports) {
  const tf::Device device = tf::Device::best();
  const tf::Filter shrink = tf::Median() | tf::Resize({.scale = 0.5});
  const tf::Pipeline pipeline = tf::compile(shrink, tf::Format::u8x3, device, {.storage = tf::Storage::buffer});
  EXPECT(pipeline.device() == device);
  EXPECT(pipeline.input_formats() == std::vector{tf::Format::u8x3});
  EXPECT(pipeline.output_formats() == std::vector{tf::Format::u8x3});
  EXPECT(pipeline.output_size({64, 48}) == tf::Size{32, 24});

  const tf::PlanReport plan = pipeline.explain({{64, 48}});
  EXPECT(plan.device == device.info().id && plan.output_sizes == pipeline.output_sizes({{64, 48}}));
  EXPECT(plan.uploads == 1 && plan.downloads == 1);
  const std::uint64_t copies = device.counters().copies;
  pipeline.run(tf::Image({64, 48}, tf::Format::u8x3), tf::Image({32, 24}, tf::Format::u8x3));
  EXPECT(device.counters().copies == copies);
  EXPECT(plan.scratch_images >= 0 && plan.scratch_bytes >= 64 * 48 * 3 && !plan.kernels.empty());
  for (const tf::KernelReport& kernel : plan.kernels) {
    EXPECT(!kernel.name.empty() && !kernel.stages.empty() && !kernel.variant.empty());
    EXPECT(!kernel.reason.empty() && !kernel.source.empty() && kernel.launches == 1);
    EXPECT(kernel.reads == std::vector{tf::Storage::buffer} && kernel.writes == kernel.reads);
  }
  const tf::DeviceImage input = device.allocate({64, 48}, tf::Format::u8x3);
  EXPECT(pipeline.explain(input, device.allocate({32, 24}, tf::Format::u8x3)).uploads == 0);
  EXPECT_ERROR(invalid_argument, pipeline.run(input, tf::Image({32, 25}, tf::Format::u8x3)));
  const tf::Image read_only({32, 24}, tf::Format::u8x3);
  EXPECT_ERROR(invalid_argument, pipeline.run(input, read_only));
  static_assert(std::is_same_v<decltype(pipeline.runner()), tf::Runner>);
}

CASE(runners) {
  static_assert(std::is_nothrow_move_constructible_v<tf::Runner> && std::is_nothrow_move_assignable_v<tf::Runner>);
  tf::Graph graph;
  const tf::Parameter bias = graph.parameter("bias", 1, {0, 10});
  graph.output(graph.input(tf::Format::u8x1) | tf::Gain({.bias = bias}));
  const tf::Pipeline pipeline = graph.compile();
  const tf::Stream stream = pipeline.device().create_stream();
  const tf::Image source = dot();
  tf::Image result({5, 5}, tf::Format::u8x1);

  tf::Runner runner = pipeline.runner(stream);
  EXPECT(runner.stream().handle() == stream.handle());
  runner.set(bias, 2);
  runner.run({source}, {result});
  EXPECT(middle_is(result, {2, 2, 162, 2, 2}));
  runner.set(bias, Samples{3});
  runner.enqueue(source, result);
  runner.wait();
  EXPECT(middle_is(result, {3, 3, 163, 3, 3}));
  EXPECT_ERROR(invalid_argument, runner.set(bias, 11));

  runner = pipeline.runner();
  runner.run(source, result);
  EXPECT(middle_is(result, {1, 1, 161, 1, 1}));
  EXPECT(middle_is(tf::apply(source, tf::Gain({.bias = bias}), pipeline.device()), {1, 1, 161, 1, 1}));
}
