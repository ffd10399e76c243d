#include <texflow/bilateral.hpp>
#include <texflow/geometry.hpp>
#include <texflow/linear.hpp>
#include <texflow/pointwise.hpp>
#include <texflow/resize.hpp>

#include "runtime/core/internals.hpp"
#include "runtime/execution/inspection.hpp"
#include "runtime/execution/pipeline.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/described_device.hpp"

namespace texflow::test {
namespace {

constexpr Size full_hd{1920, 1080};

Filter light_blur() { return Gaussian({.sigma = 1}); }
Filter denoiser() { return Bilateral({.diameter = 9, .sigma_color = 30, .sigma_space = 3}); }
Filter photo_chain() { return Resize({.fit = {1600, 1600}}) | denoiser() | light_blur(); }

/// Such as `array>buffer buffer>buffer`.
std::string storages_in(const PlanReport& plan) {
  std::string text;
  for (const KernelReport& kernel : plan.kernels) {
    if (!text.empty()) text += ' ';
    for (const Storage storage : kernel.reads) text += to_string(storage);
    text += '>';
    for (const Storage storage : kernel.writes) text += to_string(storage);
  }
  return text;
}

PlanReport blur_plan(const backend::Abilities& device, Format format, Size size, Storage storage) {
  return compile(light_blur(), format, described_device(device), {.storage = storage}).explain({size});
}

TEST_CASE("A storage that is asked for holds every image of a plan", "[planner]") {
  for (const backend::Abilities& device : {cuda_card(75), cuda_card(90), minimal_opencl_gpu()}) {
    for (const Storage storage : device.info.storages) {
      INFO(device.info.id << ' ' << to_string(storage));
      const Filter chain = denoiser() | light_blur();
      const PlanReport plan =
          compile(chain, Format::u8x4, described_device(device), {.storage = storage}).explain({{200, 150}});
      CHECK(storages_in(plan) == fmt::format("{0}>{0} {0}>{0}", to_string(storage)));
      CHECK_HAS(plan.kernels[0].reason, "as asked");
    }
  }
}

TEST_CASE("A storage that cannot be had gives way to a buffer, and explain says why", "[planner]") {
  const auto check = [](const PlanReport& plan, const char* reason) {
    CHECK(storages_in(plan) == "buffer>buffer");
    CHECK_HAS(plan.kernels[0].reason, reason);
  };
  check(blur_plan(cuda_card(), Format::u8x4, full_hd, Storage::image), "has no image storage");
  check(blur_plan(cuda_card(), Format::f32x1, {3, 600000}, Storage::array), "131072x65536");
  check(blur_plan(cuda_card(), Format::u8x3, {50000, 2}, Storage::pitch), "150000x2 texels");
  check(blur_plan(minimal_opencl_gpu(), Format::u8x3, full_hd, Storage::image), "has no u8x1 texels");
  check(blur_plan(minimal_opencl_gpu(), Format::u8x4, {8193, 2}, Storage::image), "8192x8192");
  check(blur_plan(minimal_opencl_gpu(), Format::u8x4, full_hd, Storage::texel), "limit of 65536");
  CHECK(storages_in(blur_plan(minimal_opencl_gpu(), Format::u8x4, {8192, 2}, Storage::image)) == "image>image");
}

TEST_CASE("A stage writes the storage that the next one reads", "[planner]") {
  const Filter chain = denoiser().reading(Storage::pitch) | light_blur().reading(Storage::array);
  const Pipeline pipeline = compile(chain, Format::u8x4, described_device(cuda_card()), {.storage = Storage::buffer});
  CHECK(storages_in(pipeline.explain({full_hd})) == "pitch>array array>buffer");
}

TEST_CASE("Between two neighbourhoods, the narrowest image is the one stored", "[planner]") {
  const auto stages_of = [](const Filter& between, Format format) {
    const Filter chain = light_blur() | between | denoiser();
    return compile(chain, format, described_device(cuda_card())).explain({full_hd}).kernels.at(0).stages;
  };
  using Names = std::vector<std::string>;
  const Filter to_float = Convert({.to = Depth::f32});
  CHECK(stages_of(to_float, Format::u8x1) == Names{"gaussian"});
  CHECK(stages_of(Convert({.to = Depth::u8}), Format::f32x1) == Names{"gaussian", "convert"});
  CHECK(stages_of(Color({.to = Color::Order::grey}) | to_float, Format::u8x3) == Names{"gaussian", "color"});
}

TEST_CASE("The caller's memory is bound where it lies, or read plainly", "[planner]") {
  const Device card = described_device(cuda_card());
  const DeviceImage linear = card.allocate(full_hd, Format::u8x1);
  const DeviceImage array = card.allocate(full_hd, Format::u8x1, Storage::array);
  const DeviceImage target = card.allocate({10, 10}, Format::u8x1);
  const auto check = [&](const View& input, Storage asked, Storage read, const char* reason) {
    const PlanReport plan = compile(light_blur(), Format::u8x1, card, {.storage = asked}).explain(input, target);
    CHECK(plan.kernels[0].reads == std::vector{read});
    CHECK_HAS(plan.kernels[0].reason, reason);
    CHECK(plan.uploads + plan.downloads + plan.scratch_bytes == 0);
  };
  check(linear.view().roi({0, 0, 10, 10}), Storage::pitch, Storage::pitch, "reads pitch: as asked");
  check(linear.view().roi({1, 0, 10, 10}), Storage::pitch, Storage::buffer, "address is not aligned");
  check(View::cuda(linear.view().handle(), {10, 10}, Format::u8x1), Storage::pitch, Storage::buffer, "pitch is not");
  check(linear.view().roi({0, 0, 10, 10}), Storage::array, Storage::buffer, "never copies");
  check(array.view().roi({1, 1, 10, 10}), Storage::buffer, Storage::array, "the caller's memory is an array");
}

TEST_CASE("A graph with several inputs and outputs issues what its plan says, and no copy", "[planner]") {
  Graph graph;
  const Node image = graph.input(Format::u8x3);
  const Node guide = graph.input(Format::u8x1) | light_blur().reading(Storage::array);
  const Node smooth = JointBilateral({.diameter = 5, .sigma_color = 20, .sigma_space = 2})(image, guide);
  graph.output(smooth.store_in(Storage::pitch));
  graph.output(smooth | light_blur());
  graph.output(guide);
  static_cast<void>(image | denoiser());  // No output needs it.

  const Device card = described_device(cuda_card());
  const Pipeline pipeline = graph.compile(card);
  const Size size{64, 48};
  pipeline.run({Image(size, Format::u8x3), Image(size, Format::u8x1)},
               {Image(size, Format::u8x3), Image(size, Format::u8x3), Image(size, Format::u8x1)});
  const PlanReport plan = pipeline.explain({size, size});
  const Counters issued = card.counters();
  CHECK(std::vector<std::uint64_t>{issued.launches, issued.uploads, issued.downloads, issued.copies} ==
        std::vector<std::uint64_t>{3, 2, 3, 0});
  CHECK(std::vector{static_cast<int>(plan.kernels.size()), plan.uploads, plan.downloads, plan.copies} ==
        std::vector{3, 2, 3, 0});
}

TEST_CASE("A kernel's source says which file and line each part comes from", "[planner]") {
  const Pipeline pipeline = compile(light_blur(), Format::u8x4, described_device(cuda_card()));
  const std::string source = pipeline.explain({full_hd}).kernels.front().source;
  CHECK(source.find("#line 1 \"runtime/kernel/dialect/entry.cl\"\n#if CUDA\n") != std::string::npos);
  const std::size_t last = source.rfind("#line ");
  const auto lines_before = std::ranges::count(source.substr(0, last), '\n');
  CHECK(source.substr(last) == "#line " + std::to_string(lines_before + 2) + " \"kernel\"\n");
}

TEST_CASE("A long chain needs two scratch images and one kernel", "[planner]") {
  const Device card = described_device(cuda_card());
  const PlanReport plan = compile(light_blur().times(50), Format::u8x4, card).explain({full_hd});
  CHECK(plan.scratch_images == 2);
  REQUIRE(plan.kernels.size() == 1);
  CHECK(plan.kernels[0].launches == 50);
}

TEST_CASE("Ever-changing sizes compile a handful of kernels and stop allocating", "[planner]") {
  const Device card = described_device(cuda_card());
  const Pipeline pipeline = compile(photo_chain(), Format::u8x3, card);
  Runner runner = pipeline.runner();
  const Image memory({6000, 4000}, Format::u8x3);
  for (int photo = 0; photo < 100; ++photo) {
    const Size size{500 + photo * 997 % 5500, 400 + photo * 613 % 3600};
    runner.run(View::host(memory.data(), size, Format::u8x3), Image(pipeline.output_size(size), Format::u8x3));
  }
  CHECK(card.counters().compilations <= 16);
  CHECK(card.counters().allocations <= 50);
}

TEST_CASE("A turn into unaligned rows keeps its tiles in 32 KiB of shared memory", "[planner]") {
  const Device gpu = described_device(minimal_opencl_gpu());
  for (const Format format : {Format::u8x1, Format::u8x3, Format::u16x2}) {
    const DeviceImage source = gpu.allocate({600, 700}, format, Storage::buffer);
    const DeviceImage result = gpu.allocate({701, 600}, format, Storage::buffer);
    const Pipeline turn = compile(Flip({.direction = Flip::Direction::diagonal}), format, gpu);
    CHECK_HAS(turn.explain(source.view(), result.view().roi({1, 0, 700, 600})).kernels.at(0).variant, "tile_");
  }
}

TEST_CASE("A steep shrink that is too wide for the tensor cores takes two passes", "[planner]") {
  const Pipeline shrink = compile(Resize({.scale = 0.1}), Format::u8x3, described_device(cuda_card()));
  const Pipeline fitted = execution::general_and_fitted(shrink).back();
  CHECK(fitted.explain({{30000, 1000}}).kernels.size() == 1);
  CHECK(fitted.explain({{40000, 1000}}).kernels.size() == 2);
}

TEST_CASE("Every variant keeps within a small device's threads, shared memory and arguments", "[planner]") {
  backend::Abilities small = minimal_opencl_gpu();
  small.max_group_threads = 48;
  small.max_shared_bytes = 4096;
  const Filter chain = photo_chain() | Gaussian({.sigma = 60});
  for (const backend::Abilities& device : {small, minimal_opencl_gpu(), cuda_card(75)}) {
    const Pipeline pipeline = compile(chain, Format::f32x4, described_device(device));
    for (const std::string& variant : execution::variant_names(pipeline, {full_hd})) {
      const Pipeline forced = execution::with_variant(pipeline, variant);
      const execution::PipelineState& state = Internals::state(forced);
      const planner::Request request = state.host_request({full_hd});
      for (const auto& kernel : state.plan(request, state.outline(request)).kernels) {
        INFO(device.info.id << ' ' << kernel.program.name << ' ' << kernel.variant);
        CHECK(kernel.program.threads <= device.max_group_threads);
        CHECK(kernel.program.shared_bytes <= device.max_shared_bytes);
        CHECK(kernel.program.layout.block.size() <= device.max_argument_bytes);
      }
    }
  }
}

}  // namespace
}  // namespace texflow::test
