#include "runtime/backend/staging/staging.hpp"

#include <deque>

#include "runtime/core/errors.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/pictures.hpp"

namespace texflow::test {
namespace {

cv::Mat mat_over(const View& view) {
  return {view.size().height, view.size().width, cv_type(view.format()),
          static_cast<std::byte*>(view.handle()) + view.offset(), view.pitch()};
}

/// A link to "device memory" on the host, which copies only when it is waited for.
struct LateLink {
  std::deque<std::pair<View, View>> queued;
  int calls_left = INT_MAX;

  backend::Staging::Link link() {
    return {[this](const View& from, const View& to) {
              if (--calls_left < 0) fail(ErrorKind::device, "the link is down");
              queued.emplace_back(from, to);
            },
            [this] {
              if (--calls_left < 0) fail(ErrorKind::device, "the link is down");
              for (; !queued.empty(); queued.pop_front()) {
                mat_over(queued.front().first).copyTo(mat_over(queued.front().second));
              }
            }};
  }
};

View as_device_memory(const cv::Mat& mat) { return View::cuda(mat.data, size_of(mat), format_of(mat), mat.step); }

std::shared_ptr<std::byte> plain_memory(std::size_t bytes) {
  const auto memory = std::make_shared<std::vector<std::byte>>(bytes);
  return {memory, memory->data()};
}

// Within one buffer of staging and beyond it, and rows longer than a piece and much shorter.
constexpr std::array staged_sizes{Size{1001, 777}, Size{4099, 3001}, Size{200001, 5}, Size{3, 600000}};

TEST_CASE("Staged copies carry every row of a region, and nothing around it", "[staging]") {
  backend::Staging staging(plain_memory);
  LateLink late;
  for (const Size size : staged_sizes) {
    INFO(to_string(size));
    const cv::Mat source = picture({size.width + 2, size.height}, Format::u8x3);
    const cv::Rect region(1, 0, size.width, size.height);
    const cv::Mat on_device(region.size(), CV_8UC3);
    REQUIRE(staging.copy(view_of(source(region)), as_device_memory(on_device), late.link()));
    CHECK(cv::norm(on_device, source(region), cv::NORM_INF) == 0);

    cv::Mat back = source.clone();
    back(region) = cv::Scalar::all(0);
    REQUIRE(staging.copy(as_device_memory(on_device), view_of(back(region)), late.link()));
    CHECK(cv::norm(back, source, cv::NORM_INF) == 0);
  }
}

TEST_CASE("A link that fails at any call leaves no thread waiting, and the next staged copy whole", "[staging]") {
  const bool uploads = GENERATE(false, true);
  const cv::Mat source = picture({2000, 1000}, Format::u8x3);
  int failed_pins = 0;
  backend::Staging staging([&](std::size_t bytes) {
    if (failed_pins++ == 0) fail(ErrorKind::out_of_memory, "no pinned memory");
    return plain_memory(bytes);
  });
  const auto copy = [&](int calls) {
    const cv::Mat target = cv::Mat::zeros(source.size(), source.type());
    LateLink late{.calls_left = calls};
    staging.copy(uploads ? view_of(source) : as_device_memory(source),
                 uploads ? as_device_memory(target) : view_of(target), late.link());
    CHECK(std::equal(source.datastart, source.dataend, target.datastart));
  };
  CHECK_REFUSED(copy(INT_MAX), "no pinned memory");
  for (int calls = 0; calls < (uploads ? 2 : 8); ++calls) {  // An upload may take as few as two.
    CHECK_REFUSED(copy(calls), "the link is down");
    copy(INT_MAX);
  }
}

TEST_CASE("Large images in ordinary memory reach a device and come back, as one transfer each", "[staging]") {
  for (const Device& device : devices()) {
    for (const Size size : staged_sizes) {
      INFO(to_string(size) << " on " << device.info().id);
      const cv::Mat source = picture(size, Format::u8x3);
      const cv::Mat back = cv::Mat::zeros(source.size(), source.type());
      const DeviceImage image = device.allocate(size, Format::u8x3);
      const Counters before = device.counters();
      device.copy(view_of(source), image.view());
      device.copy(image.view(), view_of(back));
      CHECK(cv::norm(back, source, cv::NORM_INF) == 0);
      CHECK(device.counters().uploads - before.uploads == 1);
      CHECK(device.counters().downloads - before.downloads == 1);
    }
  }
}

}  // namespace
}  // namespace texflow::test
