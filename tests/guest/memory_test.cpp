// The caller's memory: every kind of view, rings, reallocation and overlap.
#include "runtime/execution/inspection.hpp"
#include "runtime/planner/request.hpp"
#include "tests/guest/frames.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {
namespace {

enum class Holder { host, linear, tiled };

/// Pixels of the application's, wherever it holds them.
struct Held {
  Held(Application& application, Holder holder, const cv::Mat& pixels) : owner(application), host(pixels.clone()) {
    if (holder == Holder::linear) surface = owner.linear(pixels);
    if (holder == Holder::tiled) surface = owner.tiled(pixels);
  }
  [[nodiscard]] View view() const {
    return surface ? surface->view : View::host(host.data, size_of(host), format_of(host));
  }
  [[nodiscard]] cv::Mat read() const { return surface ? owner.read(*surface) : host; }

  Application& owner;
  cv::Mat host;
  std::optional<Surface> surface;
};

Rect rect_of(cv::Rect rect) { return {rect.x, rect.y, rect.width, rect.height}; }

/// An odd width makes odd pitches, and each ROI starts at an odd pixel.
void check_rois(Application& application, Format format, Holder from, Holder to) {
  INFO(to_string(format) << " from holder " << static_cast<int>(from) << " to " << static_cast<int>(to));
  const cv::Mat source = picture({151, 40}, format, Content::noise, 1);
  cv::Mat expected = picture({145, 41}, format, Content::noise, 2);
  const Held input(application, from, source);
  const Held output(application, to, expected);
  const cv::Rect read(1, 1, 139, 37);
  const cv::Rect written(3, 2, 139, 37);
  cv::Mat result;
  cv::GaussianBlur(source(read).clone(), result, {5, 5}, 0);
  result.copyTo(expected(written));

  const Device& device = application.device();
  const OwnStream own = application.create_stream();
  Runner runner = compile(blur_filter(0), format, device).runner(own.stream);
  const Counters before = device.counters();
  runner.run(input.view().roi(rect_of(read)), output.view().roi(rect_of(written)));
  runner.wait();
  const Counters after = device.counters();
  CHECK(after.copies == before.copies);
  CHECK(after.uploads - before.uploads == (from == Holder::host ? 1 : 0));
  CHECK(after.downloads - before.downloads == (to == Holder::host ? 1 : 0));

  const cv::Mat whole = output.read();
  CHECK(mismatch(whole(written), result, depth_of(format) == Depth::u8 ? identical() : Tolerance{}) == "");
  whole(written).copyTo(expected(written));
  CHECK_SAME(whole, expected);
  CHECK_SAME(input.read(), source);
}

}  // namespace

TEST_CASE("A ROI of any memory goes in and out with no copy, and no byte around it changes") {
  each_application([](Application& application) {
    const std::array holders{Holder::host, Holder::linear, Holder::tiled};
    const std::array formats{Format::u8x3, Format::u8x1, Format::u16x4, Format::u8x4, Format::f32x3};
    const bool thorough = is_full_run() || application.device().info().kind != DeviceKind::cpu;
    for (std::size_t turn = 0; turn < (thorough ? 18 : 6); ++turn) {
      check_rois(application, formats[turn % formats.size()], holders[turn % 3], holders[(turn + turn / 3) % 3]);
    }
  });
}

TEST_CASE("Linear memory is read as a texture where it lies, and a ring of frames reuses its textures") {
  each_application([](Application& application) {
    const OwnStream own = application.create_stream();
    Runner runner = two_blurs(application).runner(own.stream);
    std::vector<std::pair<Surface, Surface>> ring;
    for (int slot = 0; slot < 24; ++slot) {
      ring.emplace_back(application.linear(frame(slot)), application.linear(frame(99)));
      runner.run(ring[slot].first.view, ring[slot].second.view);
    }
    CHECK(execution::bound_storages(runner).front() == application.linear_texture());

    const auto warm = setup_counts(application.device());
    const std::uint64_t waits = application.device().counters().waits;
    for (int turn = 0; turn < 3; ++turn) {
      for (int slot = 0; slot < 24; ++slot) runner.run(ring[slot].first.view, ring[23 - slot].second.view);
    }
    CHECK(setup_counts(application.device()) == warm);
    CHECK(application.device().counters().waits == waits);
    runner.wait();
    for (int slot = 0; slot < 24; ++slot) CHECK_SAME(application.read(ring[23 - slot].second), blurred(frame(slot), 2));
  });
}

TEST_CASE("Memory that is freed and allocated again is read anew") {
  each_application([](Application& application) {
    const OwnStream own = application.create_stream();
    Runner runner = two_blurs(application).runner(own.stream);
    for (const Holder holder : {Holder::linear, Holder::tiled}) {
      // Allocators hand out the address that was freed last. The size changes now and then, and the address need not.
      for (int turn = 0; turn < 8; ++turn) {
        const cv::Mat pixels = frame(turn, {128, turn % 4 == 3 ? 32 : 48});
        const Held input(application, holder, pixels);
        const Surface output = application.linear(pixels);
        runner.run(input.view(), output.view);
        runner.wait();
        CHECK_SAME(application.read(output), blurred(pixels, 2));
      }
    }
  });
}

TEST_CASE("Views of one memory that differ only in their pitch, size or place get their own textures") {
  each_application([](Application& application) {
    const OwnStream own = application.create_stream();
    Runner runner = two_blurs(application).runner(own.stream);
    const cv::Mat pixels = frame(0);
    const Surface input = application.linear(pixels);
    // Each reaches further into the memory than a texture of the one before.
    for (const auto& [top, rows, row_step] : {std::array{0, 8, 1}, {0, 8, 2}, {0, 16, 2}, {8, 16, 2}}) {
      const Size size{128, rows};
      const std::size_t pitch = pixels.step * row_step;
      const std::size_t offset = pixels.step * top;
      auto* memory = input.view.handle();
      const View view = input.view.memory() == Memory::cuda_pointer
                            ? View::cuda(static_cast<std::byte*>(memory) + offset, size, Format::u8x4, pitch)
                            : View::opencl_buffer(static_cast<_cl_mem*>(memory), size, Format::u8x4, pitch, offset);
      const Surface output = application.linear(frame(1, size));
      runner.run(view, output.view);
      runner.wait();
      CHECK_SAME(application.read(output), blurred(cv::Mat(rows, 128, CV_8UC4, pixels.data + offset, pitch), 2));
    }
  });
}

// Many devices forgive a misaligned access, so this asks the planner.
TEST_CASE("Wide accesses are planned only where the start, the pitch and the planes all allow them") {
  std::array<std::byte, 1> stand_in{};
  const auto placement = [&](Api api, std::size_t start, std::size_t pitch, std::size_t plane_pitch) {
    constexpr Format format = Format::u8x4;
    View view = api == Api::cuda
                    ? View::cuda(reinterpret_cast<void*>(4096 + start), {4, 4}, format, pitch)
                    : View::opencl_buffer(reinterpret_cast<_cl_mem*>(&stand_in), {4, 4}, format, pitch, start);
    if (plane_pitch != 0) view = view.planar(pitch, plane_pitch);
    planner::Placement described;
    described.describe(view, {}, api == Api::cuda ? cuda_card() : minimal_opencl_gpu());
    return described;
  };
  for (const Api api : {Api::cuda, Api::opencl}) {
    for (const int step : {16, 4, 1}) {
      CHECK(placement(api, step, 64, 1024).traits.alignment == step);
      CHECK(placement(api, 0, 64 + step, 1024).traits.alignment == step);
      CHECK(placement(api, 0, 64, 1024 + step).traits.alignment == step);
    }
    CHECK(placement(api, 0, 64, 0).texture_obstacle == nullptr);
    CHECK(placement(api, 2, 64, 0).texture_obstacle != nullptr);
    CHECK(placement(api, 0, 66, 0).texture_obstacle != nullptr);
  }
}

TEST_CASE("Overlapping views give the right result or a clear error") {
  each_application([](Application& application) {
    const OwnStream own = application.create_stream();
    Runner once = compile(blur_filter(), Format::u8x4, application.device()).runner(own.stream);
    for (const Holder holder : {Holder::linear, Holder::tiled}) {
      const Held held(application, holder, frame(0));
      const View whole = held.view();
      CHECK_REFUSED(once.run(whole, whole), "output 0 overlaps input 0");
      CHECK_REFUSED(once.run(whole.roi({0, 0, 64, 24}), whole.roi({63, 23, 64, 24})), "overlaps");
      CHECK_REFUSED(once.run(whole.roi({63, 0, 64, 24}), whole.roi({0, 23, 64, 24})), "overlaps");
      CHECK_REFUSED(once.run(whole.roi({0, 0, 64, 24}).with_margin({.right = 2}), whole.roi({64, 0, 64, 24})),
                    "overlaps");
      CHECK_SAME(held.read(), frame(0));
    }

    // Regions side by side take turns in memory, and share no byte.
    const Surface halves = application.linear(frame(0));
    once.run(halves.view.roi({0, 0, 64, 48}), halves.view.roi({64, 0, 64, 48}));
    once.wait();
    CHECK_SAME(application.read(halves).colRange(64, 128), blurred(frame(0).colRange(0, 64)));

    // The second kernel reads only scratch.
    const Surface in_place = application.linear(frame(1));
    two_blurs(application).run(in_place.view, in_place.view);
    CHECK_SAME(application.read(in_place), blurred(frame(1), 2));

    const Held host(application, Holder::host, frame(2));
    once.run(host.view(), host.view());
    CHECK_SAME(host.read(), blurred(frame(2)));
  });
}

TEST_CASE("A view that does not lie in the memory it names is refused") {
  each_application([](Application& application) {
    const Pipeline pipeline = two_blurs(application);
    const Surface output = application.linear(frame(0));
    for (const Holder holder : {Holder::linear, Holder::tiled}) {
      const Held input(application, holder, frame(0));
      CHECK_REFUSED(pipeline.run(input.view().with_margin({.bottom = 1 << 16}), output.view), "input 0: the view");
    }
  });
}

}  // namespace texflow::test
