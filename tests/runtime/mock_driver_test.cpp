// The CUDA backend on the driver of tests/mocks, in a child that is started with it.
#include <texflow/graph.hpp>

#include "tests/runtime/surroundings.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

void check_on_two_mock_cards(const std::string& tag) {
  const auto mocks = std::filesystem::read_symlink("/proc/self/exe").replace_filename("mocks");
  if (!exists(mocks / "libcuda.so.1")) SKIP_TEST("the mock driver was not built");
  const ScopedVariable driver("LD_LIBRARY_PATH", mocks.string() + ':' + environment("LD_LIBRARY_PATH"));
  const ScopedVariable cards("TEXFLOW_MOCK_CARDS", "86,86");
  ChildTest(tag).check_passed();
}

TEST_CASE("A child hands one card's memory to another", "[.][two-cards-child]") {
  if (!ChildTest::is_running()) SKIP_TEST("another test starts it");
  const Device first = Device::open("cuda:0");
  const DeviceImage own = first.allocate({16, 8}, Format::u8x1);
  const DeviceImage foreign = Device::open("cuda:1").allocate({16, 8}, Format::u8x1);
  const Pipeline pipeline = compile(Filter(), Format::u8x1, first);
  CHECK_REFUSED(pipeline.run(foreign, own), "memory of cuda:1");
  CHECK_REFUSED(pipeline.run(own, foreign), "memory of cuda:1");
  CHECK(first.counters().launches == 0);
  const ScopedVariable peers("TEXFLOW_MOCK_PEERS", "1");
  pipeline.run(foreign, own);
  CHECK(first.counters().launches == 1);
}

TEST_CASE("Another card's memory is refused, unless this one may reach it", "[mock]") {
  check_on_two_mock_cards("[two-cards-child]");
}

void check_copies_within(const Device& device) {
  const cv::Mat pixels = picture({37, 11}, Format::u8x3);
  const Rect part{3, 2, 29, 7};
  for (const Storage from : device.info().storages) {
    for (const Storage to : device.info().storages) {
      if (!device.supports(from, Format::u8x3) || !device.supports(to, Format::u8x3)) continue;
      INFO(device.info().id << ": " << to_string(from) << " to " << to_string(to));
      const DeviceImage source = device.allocate(size_of(pixels), Format::u8x3, from);
      const DeviceImage target = device.allocate({61, 9}, Format::u8x3, to);
      const View place = target.view().roi({5, 1, part.width, part.height});
      const cv::Mat copied = cv::Mat::zeros(part.height, part.width, CV_8UC3);
      device.copy(view_of(pixels), source);
      device.copy(source.view().roi(part), place);
      device.copy(place, view_of(copied));
      CHECK(mismatch(copied, pixels({part.x, part.y, part.width, part.height}), identical()).empty());
    }
  }
}

TEST_CASE("A part of an image is copied between any two storages of a device", "[device]") {
  for (const Device& device : devices()) check_copies_within(device);
}

TEST_CASE("A child copies within a mock card", "[.][copies-child]") {
  if (!ChildTest::is_running()) SKIP_TEST("another test starts it");
  check_copies_within(Device::open("cuda:0"));
}

TEST_CASE("Copies within a card take any pitch, though the driver's 2D copy need not", "[mock]") {
  check_on_two_mock_cards("[copies-child]");
}

}  // namespace
}  // namespace texflow::test
