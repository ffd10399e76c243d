// What the planner makes of records, and what tuning asks for, on described devices.
#include "runtime/planner/choice.hpp"

#include <cmath>
#include <numeric>
#include <random>
#include <texflow/text.hpp>

#include "runtime/execution/inspection.hpp"
#include "runtime/tuning/tasks.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/described_device.hpp"
#include "tests/tuning/fixtures.hpp"

namespace texflow::test {
namespace {

/// Stages with the variants `first`, `second` and `direct`, between host images.
struct Chain {
  explicit Chain(int stages, backend::Abilities described = cuda_card(), CompileOptions options = {})
      : device(std::move(described)), outline(outline_of(stages, device, std::move(options))) {}

  static planner::Outline outline_of(int stages, const backend::Abilities& device, CompileOptions options) {
    Filter filter;
    for (int stage = 0; stage < stages; ++stage) {
      filter = filter | shift_left(fmt::format("stage{}", stage), {{"first"}, {"second"}});
    }
    options.use_records = false;
    return execution::outline_for(compile(filter, Format::u16x4, described_device(device), options), {{640, 480}});
  }

  template <class Time>
  void measure_all(Time time) {
    for (const tuning::Task& task : tuning::list_tasks(outline, {}, device)) {
      for (const tuning::Attempt& attempt : task.attempts) records[task.job.signature][attempt.trial] = time();
    }
  }
  planner::Timings& timings(int job) { return records[outline.jobs[job].signature]; }
  [[nodiscard]] planner::Choices choose() const {
    return planner::choose(outline, planner::Rules::for_device(device), records, "");
  }

  backend::Abilities device;
  planner::Outline outline;
  planner::Records records;
};

}  // namespace

TEST_CASE("a storage costs its writer as well as its reader", "[choice]") {
  using enum Storage;
  Chain chain(2);
  chain.measure_all([] { return 100.0; });
  chain.timings(1)[{"second", array, buffer}] = 70;
  const double writing = GENERATE(120.0, 140.0);
  for (auto& [trial, time] : chain.timings(0)) time = trial.write == array ? writing : time;

  const planner::Choices choices = chain.choose();
  CHECK(choices.storages == std::vector{buffer, writing < 130 ? array : buffer, buffer});
  CHECK(choices.candidates == std::vector{0, writing < 130 ? 1 : 0});
}

TEST_CASE("a host image goes into an array only for more than the upload loses", "[choice]") {
  Chain chain(1);
  chain.measure_all([] { return 10.0; });
  const double time = GENERATE(9.0, 5.0);
  chain.timings(0)[{"first", Storage::array}] = time;
  CHECK(chain.choose().storages.front() == (time < 7 ? Storage::array : Storage::buffer));
}

TEST_CASE("the choice is the best graph where the costs of reads and writes add up", "[choice]") {
  constexpr std::array storages{Storage::buffer, Storage::pitch, Storage::array};
  std::mt19937 random(5);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  Chain chain(3);
  for (planner::StoredImage& image : chain.outline.images) image.in_place = true;  // So that only kernels count.
  for (int round = 0; round < 50; ++round) {
    chain.measure_all([] { return 0.0; });
    for (int job = 0; job < 3; ++job) {
      std::array<double, 2 * backend::storage_count> costs{};
      std::ranges::generate(costs, [&] { return 10.0 + static_cast<double>(random() % 200); });
      for (auto& [trial, time] : chain.timings(job)) {
        time = costs[backend::index_of(trial.read)] + costs[backend::storage_count + backend::index_of(trial.write)];
      }
    }
    double best = HUGE_VAL;
    for (int graph = 0; graph < 81; ++graph) {
      double sum = 0;
      for (int job = 0, digits = graph; job < 3; ++job, digits /= 3) {
        const auto time = [&](const char* variant) {
          return chain.timings(job).at({variant, storages[digits % 3], planner::written_as(storages[digits / 3 % 3])});
        };
        sum += std::min({time("first"), time("second"), time("direct")});
      }
      best = std::min(best, sum);
    }
    const std::vector<double> times = chain.choose().measured;
    CHECK(std::ranges::min(times) > 0);
    CHECK(std::accumulate(times.begin(), times.end(), 0.0) <= best / 0.98);
  }
}

TEST_CASE("records of one slow storage do not draw later plans to it", "[choice]") {
  auto cpu = minimal_opencl_gpu();
  cpu.info.kind = DeviceKind::cpu;
  Chain chain(1, cpu);
  chain.timings(0)[{"first", Storage::image, Storage::image}] = 5000;
  CHECK(chain.choose().storages == std::vector{Storage::buffer, Storage::buffer});
}

TEST_CASE("an earlier release's record of a variant that is gone does no harm", "[choice]") {
  Chain chain(1, cuda_card(), {.storage = Storage::buffer});
  chain.timings(0)[{"retired"}] = 1;
  CHECK(chain.choose().candidates == std::vector{0});
  chain.timings(0)[{"first"}] = 1000;
  chain.timings(0)[{"second"}] = 900;
  CHECK(chain.choose().candidates == std::vector{1});
}

TEST_CASE("a variant does not displace a default that was not measured", "[choice]") {
  Chain chain(1, cuda_card(), {.storage = Storage::buffer});
  chain.timings(0)[{"direct"}] = 900;
  CHECK(chain.choose().candidates == std::vector{0});
  chain.timings(0)[{"first"}] = 1000;
  CHECK(chain.choose().candidates == std::vector{2});
}

TEST_CASE("by the rules, a texture serves a kernel only where it can interpolate", "[choice]") {
  const auto plan = [](const Filter& filter, CompileOptions options) {
    options.use_records = false;
    return compile(filter, Format::u8x1, described_device(cuda_card()), options).explain({{1920, 1080}}).kernels.at(0);
  };
  CHECK(plan(parse_pipeline("gaussian size=5x5"), {}).reads.at(0) == Storage::buffer);
  CHECK(plan(parse_pipeline("rotate degrees=30"), {}).reads.at(0) != Storage::buffer);
  CHECK(plan(parse_pipeline("resize scale=2 method=linear like=opencv"), {.storage = Storage::array}).variant ==
        "sample");
}

TEST_CASE("what has failed is not chosen", "[choice]") {
  Chain chain(1);
  SECTION("a variant, even with storages that it was not tried with") {
    chain.timings(0)[{"first", Storage::array, Storage::array}] = HUGE_VAL;
    CHECK(chain.choose().candidates == std::vector{1});
  }
  SECTION("a storage with which every variant failed") {
    chain.measure_all([] { return 1e5; });
    for (auto& [trial, time] : chain.timings(0)) time = trial.read == Storage::array ? time : HUGE_VAL;
    CHECK(chain.choose().storages.front() == Storage::array);
  }
}

TEST_CASE("tuning lists every variant and pair of storages that is not known", "[choice]") {
  Chain chain(2);
  auto tasks = tuning::list_tasks(chain.outline, {}, chain.device);
  REQUIRE(tasks.size() == 2);
  CHECK(tasks[0].attempts.size() == 3 * 3 * 2);
  CHECK(tasks[0].attempts.front().trial.variant == "first");

  chain.measure_all([] { return 1.0; });
  const planner::Trial missing{"second", Storage::pitch, Storage::array};
  chain.timings(1).erase(missing);
  tasks = tuning::list_tasks(chain.outline, chain.records, chain.device);
  REQUIRE(tasks.size() == 1);
  REQUIRE(tasks[0].attempts.size() == 1);
  CHECK(tasks[0].attempts.front().trial == missing);

  const Chain forced(1, cuda_card(), {.storage = Storage::pitch});
  CHECK(tuning::list_tasks(forced.outline, {}, forced.device).at(0).attempts.size() == 3);
}

TEST_CASE("work that costs differently has its own records", "[choice]") {
  const auto signature = [](const char* text, Format format = Format::u8x3, Size size = {640, 480}) {
    const Pipeline pipeline = compile(parse_pipeline(text), format, described_device(cuda_card()));
    return execution::outline_for(pipeline, {size}).jobs.at(0).signature;
  };
  const std::string usual = signature("gaussian sigma=1 size=5x5");
  CHECK(signature("gaussian sigma=2 size=5x5", Format::u8x3, {600, 500}) == usual);
  CHECK(signature("gaussian sigma=1 size=15x15") != usual);
  CHECK(signature("gaussian sigma=1 size=5x5 | gain gain=2") != usual);
  CHECK(signature("gaussian sigma=1 size=5x5", Format::u8x4) != usual);
  CHECK(signature("gaussian sigma=1 size=5x5", Format::u8x3, {1280, 960}) != usual);
}

TEST_CASE("the turns of an iteration are tuned once", "[choice]") {
  const Pipeline pipeline =
      compile(shift_left("step", {{"first"}}).times(100), Format::f32x1, described_device(cuda_card()));
  const auto outline = execution::outline_for(pipeline, {{64, 64}});
  CHECK(tuning::list_tasks(outline, {}, cuda_card()).size() == 1);
}

}  // namespace texflow::test
