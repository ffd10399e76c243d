#include <algorithm>
#include <texflow/arithmetic.hpp>
#include <texflow/device.hpp>

#include "tests/runtime/surroundings.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

std::vector<DeviceInfo> usable_devices() {
  std::vector<DeviceInfo> usable = Device::list();
  std::erase_if(usable, [](const DeviceInfo& info) { return !info.problem.empty(); });
  return usable;
}

TEST_CASE("The best device is CUDA, then an OpenCL GPU, then a CPU", "[device]") {
  const ScopedVariable unset("TEXFLOW_DEVICE", "");
  const std::vector<DeviceInfo> usable = usable_devices();
  REQUIRE_FALSE(usable.empty());
  CHECK(std::ranges::is_sorted(usable, {}, [](const DeviceInfo& info) { return std::pair(info.api, info.kind); }));
  CHECK(Device::best().info().id == usable.front().id);
}

// OpenCL allows 2.5 units in the last place, unless a program asks for better.
TEST_CASE("A device's division is rounded correctly", "[device]") {
  const cv::Mat_<float> above = picture({301, 97}, Format::f32x1, Content::noise, 1);
  const cv::Mat_<float> below = picture({301, 97}, Format::f32x1, Content::noise, 2) + 2;
  cv::Mat_<float> quotients(above.size());
  std::transform(above.begin(), above.end(), below.begin(), quotients.begin(), std::divides());
  for (const Device& device : devices()) CHECK_SAME(filtered(Divide(), {above, below}, device), quotients);
}

TEST_CASE("A device is opened by its name, its kind or TEXFLOW_DEVICE", "[device]") {
  for (const Device& device : devices()) {
    const DeviceInfo& info = device.info();
    CHECK(Device::open(info.id) == device);
    CHECK(Device::open(info.api == Api::cuda ? "cuda" : "opencl").info().api == info.api);
    const bool is_cpu = info.kind == DeviceKind::cpu;
    CHECK((Device::open(is_cpu ? "cpu" : "gpu").info().kind == DeviceKind::cpu) == is_cpu);
    const ScopedVariable chosen("TEXFLOW_DEVICE", info.id);
    CHECK(Device::best() == device);
  }
}

TEST_CASE("A device that is not there is refused, with those that are", "[device]") {
  for (const std::string id : {"opencl:99", "cuda:99", "cuda:-1", "opencl:", "opencl:0x", "vulkan", "{}"}) {
    CHECK_REFUSED(Device::open(id), '"' + id + '"');
    CHECK_REFUSED(Device::open(id), devices().front().info().name);
    const ScopedVariable chosen("TEXFLOW_DEVICE", id);
    CHECK_REFUSED(Device::best(), "TEXFLOW_DEVICE");
  }
  CHECK_REFUSED(Device::open(""), "cuda:N");
}

TEST_CASE("A child finds no device", "[.][no-device-child]") {
  if (!ChildTest::is_running()) SKIP_TEST("another test starts it");
  CHECK_REFUSED(Device::best(), "install");
}

TEST_CASE("With no device, the message says what to install", "[device]") {
  const EmptyCache empty;
  const ScopedVariable unset("TEXFLOW_DEVICE", "");
  const ScopedVariable no_cards("CUDA_VISIBLE_DEVICES", "");
  const ScopedVariable no_vendors("OCL_ICD_VENDORS", empty.folder);
  const ScopedVariable no_drivers("OCL_ICD_FILENAMES", "");
  ChildTest("[no-device-child]").check_passed();
}

TEST_CASE("Every format goes to every storage that a device offers, and back", "[device]") {
  for (const Device& device : devices()) {
    for (const Storage storage : {Storage::array, Storage::pitch, Storage::image, Storage::texel, Storage::buffer}) {
      for (int index = 0; index <= static_cast<int>(Format::f32x4); ++index) {
        const auto format = static_cast<Format>(index);
        INFO(device.info().id << ' ' << to_string(storage) << ' ' << to_string(format));
        const cv::Mat pixels = picture({13, 7}, format);
        if (!device.supports(storage, format)) {
          CHECK_REFUSED(device.allocate(size_of(pixels), format, storage), to_string(storage));
          continue;
        }
        const DeviceImage stored = device.allocate(size_of(pixels), format, storage);
        const cv::Mat part = cv::Mat::zeros(4, 9, pixels.type());
        device.copy(view_of(pixels), stored);
        device.copy(stored.view().roi({3, 2, 9, 4}), view_of(part));
        CHECK(mismatch(part, pixels({3, 2, 9, 4}), identical()).empty());
      }
    }
  }
}

}  // namespace
}  // namespace texflow::test
