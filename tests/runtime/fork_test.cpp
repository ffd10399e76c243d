#include <texflow/devices.hpp>
#include <texflow/drivers.hpp>
#include <texflow/geometry.hpp>

#include "tests/runtime/surroundings.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/forks.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

constexpr Size fork_size{13, 7};
const Filter& corner_crop() {
  static const Filter crop = Crop({.size = {5, 4}, .at = Point{1, 2}});
  return crop;
}

bool crops_rightly(const Pipeline& pipeline) {
  const cv::Mat pixels = picture(fork_size, Format::u8x1);
  const cv::Mat part = cv::Mat::zeros(4, 5, CV_8U);
  pipeline.run(view_of(pixels), view_of(part));
  return mismatch(part, pixels({1, 2, 5, 4}), identical()).empty();
}

/// One of each thing that holds a part of a driver.
struct InUse {
  Device device;
  Pipeline pipeline = compile(corner_crop(), Format::u8x1, device);
  Stream stream = device.create_stream();
  Runner runner = pipeline.runner(stream);
  DeviceImage input = device.allocate(fork_size, Format::u8x1);
  DeviceImage output = device.allocate({5, 4}, Format::u8x1);
  Image pinned = device.allocate_pinned(fork_size, Format::u8x1);
};

TEST_CASE("A forked child is told the remedy at every call, and ends cleanly", "[fork]") {
  for (const Device& device : devices()) {
    std::unique_ptr<InUse> used(new InUse{device});
    REQUIRE(crops_rightly(used->pipeline));
    used->runner.enqueue(used->input, used->output);
    Image host(fork_size, Format::u8x1);
    const std::vector<std::function<void()>> calls{[] { Device::list(); },
                                                   [] { Device::best(); },
                                                   [&] { Device::open(device.info().id); },
                                                   [&] { (void)device.allocate(fork_size, Format::u8x1); },
                                                   [&] { (void)device.allocate_pinned(fork_size, Format::u8x1); },
                                                   [&] { (void)independent_stream(device); },
                                                   [&] { device.copy(host, used->input); },
                                                   [&] { device.copy(used->input, host, used->stream); },
                                                   [&] { device.wait(used->stream); },
                                                   [&] { (void)compile(corner_crop(), Format::u8x3, device); },
                                                   [&] { crops_rightly(used->pipeline); },
                                                   [&] { (void)used->pipeline.runner(); },
                                                   [&] { used->runner.enqueue(used->input, used->output); },
                                                   [&] { used->runner.wait(); }};
    CHECK(in_forked_child([&] {
            const CapturedWarnings warnings;
            std::string wrong;
            for (std::size_t index = 0; index < calls.size(); ++index) {
              const std::string error = error_of(calls[index]);
              if (error.find("\"spawn\"") == std::string::npos) wrong += std::to_string(index) + ": " + error + '\n';
            }
            used.reset();
            return wrong + std::to_string(warnings.messages.size()) + " warnings";
          }) == "0 warnings");
    CHECK_FALSE(forked_from_devices());
    CHECK(crops_rightly(used->pipeline));
  }
}

TEST_CASE("A child forks before it uses a device", "[.][early-fork-child]") {
  if (!ChildTest::is_running()) SKIP_TEST("another test starts it");
  (void)cuda_folders();
  CHECK(in_forked_child([] {
          return crops_rightly(compile(corner_crop(), Format::u8x1, devices().front())) ? "right" : "wrong";
        }) == "right");
}

TEST_CASE("A child that was forked before any device was used can use one", "[fork]") {
  ChildTest("[early-fork-child]").check_passed();
}

TEST_CASE("NVIDIA's libraries are sought in toolkits and in wheels, CUDA_PATH first", "[device]") {
  const EmptyCache scratch;
  const std::filesystem::path top = canonical(scratch.folder);
  const std::vector<std::filesystem::path> expected{top / "toolkit/lib64",     top / "toolkit",
                                                    top / "nvidia/cu13/lib",   top / "nvidia/cuda_nvrtc/lib",
                                                    top / "nvidia/nvjpeg/lib", top / "nvidia"};
  for (const auto& folder : expected) create_directories(folder);
  const ScopedVariable toolkit("CUDA_PATH", top / "toolkit");
  add_cuda_folder(top / "absent");
  add_cuda_folder(top / "nvidia");
  std::vector<std::filesystem::path> folders = cuda_folders();
  folders.erase(std::ranges::find(folders, std::filesystem::path()), folders.end());
  CHECK(folders == expected);
}

}  // namespace
}  // namespace texflow::test
