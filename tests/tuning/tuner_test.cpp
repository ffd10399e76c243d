// Tuning on real devices. Which variant is fastest is theirs to say, so no test depends on it.
#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <texflow/pointwise.hpp>
#include <texflow/text.hpp>

#include "runtime/backend/backend.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/execution/inspection.hpp"
#include "runtime/tuning/kernels.hpp"
#include "runtime/tuning/records.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"
#include "tests/support/tolerance.hpp"
#include "tests/tuning/fixtures.hpp"

namespace texflow::test {
namespace {

constexpr Size tuned_size{101, 67};
const TuneOptions unhurried{.budget = std::chrono::minutes(10)};

cv::Mat shifted(const cv::Mat& source) {
  cv::Mat result;
  cv::copyMakeBorder(source.colRange(1, source.cols).clone(), result, 0, 0, 0, 1, cv::BORDER_REPLICATE);
  return result;
}

cv::Mat result_of(const Pipeline& pipeline, const cv::Mat& source) { return outputs_of(pipeline, {source}).front(); }

planner::Timings only_record(const Device& device) {
  const auto records = tuning::load_records(Internals::context(device).abilities());
  REQUIRE(records->size() == 1);
  return records->begin()->second;
}

}  // namespace

TEST_CASE("tuning measures every storage, and later pipelines follow its records", "[tuner]") {
  const cv::Mat source = picture(tuned_size, Format::u8x4);
  const Filter filter = shift_left("shift", {{"rows"}});
  for (const Device& device : devices()) {
    OwnRecords own;
    std::vector<std::pair<int, int>> steps;
    TuneOptions options = unhurried;
    options.progress = [&](int done, int total) { steps.emplace_back(done, total); };
    const Pipeline tuned = compile(filter, Format::u8x4, device, {.tune = options});
    CHECK_SAME(result_of(tuned, source), shifted(source));
    CHECK(own.take_warnings().empty());

    const planner::Timings timings = only_record(device);
    const int total = 2 * static_cast<int>(device.info().storages.size()) * 2;
    CHECK(std::ssize(timings) == total);
    CHECK(std::ranges::is_sorted(steps));
    REQUIRE(std::ssize(steps) == total + 1);
    CHECK(steps.back() == std::pair(total, total));

    const KernelReport kernel = compile(filter, Format::u8x4, device).explain({{99, 70}}).kernels.at(0);
    CHECK_HAS(kernel.reason, "measured on this device");
    const double chosen = timings.at({kernel.variant, kernel.reads.at(0), planner::written_as(kernel.writes.at(0))});
    for (const auto& [trial, time] : timings) {
      if (!backend::is_tiled(trial.read) && !backend::is_tiled(trial.write)) CHECK(time >= 0.99 * chosen);
    }
    CHECK_HAS(compile(filter, Format::u8x4, device).explain({{990, 700}}).kernels.at(0).reason, "default rules");
    CHECK_HAS(compile(filter, Format::u8x4, device, {.use_records = false}).explain({tuned_size}).kernels.at(0).reason,
              "default rules");

    steps.clear();
    result_of(compile(filter, Format::u8x4, device, {.tune = options}), source);
    CHECK(steps.empty());
  }
}

TEST_CASE("a variant that does not build or is wrong in one pixel is dropped for good", "[tuner]") {
  const cv::Mat source = picture(tuned_size, Format::u8x4);
  const Filter filter =
      shift_left("shift", {{"broken", "no_such_name"},
                           {"wrong", "src_at(x + 1, y) + (x == DST_WIDTH - 1 && y == DST_HEIGHT - 1 ? 3.0f : 0.0f)"},
                           {"rows"}});
  for (const Device& device : devices()) {
    OwnRecords own;
    const Pipeline tuned = compile(filter, Format::u8x4, device, {.storage = Storage::buffer, .tune = unhurried});
    CHECK_SAME(result_of(tuned, source), shifted(source));
    const std::string warnings = own.take_warnings();
    CHECK_HAS(warnings, "broken from buffer to buffer, because it does not build");
    CHECK_HAS(warnings, "wrong from buffer to buffer, because its pixels are off by up to 3");
    const planner::Timings timings = only_record(device);
    CHECK(timings.size() == 4);
    for (const auto& [trial, time] : timings) {
      CHECK(std::isinf(time) == (trial.variant == "broken" || trial.variant == "wrong"));
    }
    const Pipeline later = compile(filter, Format::u8x4, device, {.storage = Storage::buffer});
    CHECK_SAME(result_of(later, source), shifted(source));
  }
}

TEST_CASE("a fused stage that magnifies a tolerated difference gets no variant dropped", "[tuner]") {
  const Filter filter = shift_left("shift", {{"near", "src_at(x + 1, y) + 1.0f"}, {"far", "src_at(x + 1, y) + 5.0f"}}) |
                        Convert({.to = Depth::f32});
  for (const Device& device : devices()) {
    OwnRecords own;
    result_of(compile(filter, Format::u8x1, device, {.storage = Storage::buffer, .tune = unhurried}),
              picture(tuned_size, Format::u8x1));
    const planner::Timings timings = only_record(device);
    CHECK(std::isfinite(timings.at({"near"})));
    CHECK(std::isinf(timings.at({"far"})));
  }
}

TEST_CASE("tuning holds to the same bytes what is promised to be identical", "[tuner]") {
  const auto is_held = [](const Filter& filter, Format format) {
    const Pipeline pipeline = compile(filter, format, described_device(cuda_card()));
    const planner::Outline outline = execution::outline_for(pipeline, {tuned_size});
    return tuning::must_be_identical(*outline.jobs.at(0).fusion, cuda_card());
  };
  for (const char* text : {"gaussian sigma=2", "median | gain gain=2", "erode", "resize scale=2 method=nearest"}) {
    CAPTURE(text);
    CHECK(is_held(parse_pipeline(text), Format::u8x3));
  }
  CHECK(!is_held(parse_pipeline("gaussian sigma=2"), Format::u16x3));
  CHECK(!is_held(parse_pipeline("resize scale=2 | flip"), Format::u8x3));
}

TEST_CASE("a variant of an exact stage is dropped for one level", "[tuner]") {
  const Filter filter = shift_left("shift", {{"near", "src_at(x + 1, y) + 1.0f"}}, true) | Convert({.to = Depth::f32});
  for (const Device& device : devices()) {
    OwnRecords own;
    result_of(compile(filter, Format::u8x1, device, {.storage = Storage::buffer, .tune = unhurried}),
              picture(tuned_size, Format::u8x1));
    CHECK(std::isinf(only_record(device).at({"near"})));
    CHECK(std::isfinite(only_record(device).at({"direct"})));
  }
}

TEST_CASE("planes, margins and unaligned rows are tuned on images of their kind", "[tuner]") {
  const cv::Mat source = picture({tuned_size.width + 2, tuned_size.height + 2}, Format::u8x3);
  const Rect inner{1, 1, tuned_size.width, tuned_size.height};
  const cv::Mat expected = shifted(source(cv::Rect(1, 1, inner.width, inner.height)));
  for (const Device& device : devices()) {
    OwnRecords own;
    const DeviceImage input = device.allocate(size_of(source), Format::u8x3);
    device.copy(view_of(source), input);
    Image result(tuned_size, Format::u8x3);
    compile(shift_left("shift", {{"rows"}}), Format::u8x3, device, {.storage = Storage::buffer, .tune = unhurried})
        .run(input.view().roi(inner).with_margin({1, 1, 1, 1}), result.view().planar());
    CHECK(own.take_warnings().empty());
    CHECK(only_record(device).size() == 2);

    cv::Mat green;
    cv::extractChannel(expected, green, 1);
    const cv::Mat planes(3 * inner.height, inner.width, CV_8U, result.view().handle());
    CHECK_SAME(planes.rowRange(inner.height, 2 * inner.height), green);
  }
}

TEST_CASE("without time, the rules choose; an interrupted tuning keeps what it had", "[tuner]") {
  const cv::Mat source = picture(tuned_size, Format::u8x4);
  const Filter filter = shift_left("shift", {{"rows"}});
  for (const Device& device : devices()) {
    OwnRecords own;
    const Pipeline hurried = compile(filter, Format::u8x4, device, {.tune = TuneOptions{.budget = {}}});
    CHECK_SAME(result_of(hurried, source), shifted(source));
    CHECK_HAS(hurried.explain({tuned_size}).kernels.at(0).reason, "default rules");

    TuneOptions options = unhurried;
    options.progress = [](int done, int /*total*/) {
      if (done == 3) throw std::runtime_error("stop");
    };
    CHECK_THROWS_WITH(result_of(compile(filter, Format::u8x4, device, {.tune = options}), source), "stop");
    CHECK(only_record(device).size() == 3);
  }
}

}  // namespace texflow::test
