// Runs the OpenCL kernels in Oclgrind, which reports stray accesses and races. It manages a few thousand pixels a
// second, so these tests choose few runs. They run only when named: see docs/testing.md.
#include <algorithm>
#include <iostream>
#include <set>

#include "runtime/backend/discovery.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/numbers.hpp"
#include "tests/support/conformance/runs.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/oclgrind.hpp"

namespace texflow::test::simulation {
namespace {

/// How much of a run is simulated.
enum class Extent {
  tiny,     ///< An image within one tile.
  whole,    ///< Every group, so the pixels are checked too.
  corners,  ///< The first and the last group.
};

struct Effort {
  Extent extent;
  double seconds;  ///< Roughly.
};

Effort effort_of(const Run& run) {
  const cv::Mat& input = run.tested->inputs.front();
  const Size result = run.pipeline.output_sizes(run.input_sizes()).front();
  const auto samples =
      static_cast<double>(std::max<std::uint64_t>(input.total(), pixel_count(result)) * input.channels());
  const double per_sample = 3e-6 * (15 + static_cast<double>(pixel_count(run.tested->window)));
  constexpr double of_two_groups = 10'000;
  if (pixel_count(result) < 200 || input.total() < 200) return {Extent::tiny, of_two_groups / 2 * per_sample};
  if (samples * per_sample < 3) return {Extent::whole, samples * per_sample};
  return {Extent::corners, of_two_groups * per_sample + samples * 3e-6};
}

/// What is wrong, or nothing.
std::string fault_in(const Run& run, bool optimises) {
  const bool only_corners = effort_of(run).extent == Extent::corners;
  setenv("OCLGRIND_QUICK", only_corners ? "1" : "0", 1);
  setenv("OCLGRIND_BUILD_OPTIONS", optimises ? "-Drestrict=" : "-Drestrict= -cl-opt-disable", 1);
  const Findings findings;
  try {
    (only_corners ? only_run : verify)(run);
  } catch (const std::exception& error) {
    return findings.text() + error.what();
  }
  return findings.text();
}

// Oclgrind 21.10 cannot run all that its compiler makes: what `restrict` becomes, and an optimised rotation. It also
// negates a vector of booleans wrongly, which the optimiser brings into two kernels.
void simulate(const Run& run) {
  const std::string file = kernel_files(run).front().path;
  std::string fault = fault_in(run, !file.ends_with("bilateral_strips.cl") && !file.ends_with("median_strips.cl"));
  if (fault.find("Undefined external function: llvm.") != std::string::npos) fault = fault_in(run, false);
  if (!fault.empty()) throw std::runtime_error(fault);
}

/// What a run would cover, in words.
using Goals = std::set<std::string>;
using GoalsOf = Goals (*)(const Run& run, const KernelFile& file, Extent extent);

struct Offer {
  Run run;
  Goals goals;
  double seconds;
};

void add_offers(const Device& device, GoalsOf goals_of, std::vector<Offer>& offers) {
  for (const Family& family : families()) {
    for (const Combination& combination : combinations_of(family, device)) {
      for (Run& run : runs_of(family, device, combination)) {
        if (run.tested->inputs.front().total() > 1'500'000) continue;
        const auto [extent, seconds] = effort_of(run);
        Offer offer{run, {}, seconds};
        for (const KernelFile& file : kernel_files(run)) {
          offer.goals.merge(goals_of(run, file, extent));
          offer.seconds += 0.5;  // To compile it.
        }
        offers.push_back(std::move(offer));
      }
    }
  }
}

/// Reaches every goal that any run does, always taking the run that gains most for its time.
void simulate_goals(const std::vector<DeviceKind>& kinds, GoalsOf goals_of) {
  std::vector<Offer> offers;
  for (const DeviceKind kind : kinds) add_offers(open_oclgrind(kind), goals_of, offers);
  const auto gain = [](const Offer& offer) { return static_cast<double>(offer.goals.size()) / offer.seconds; };
  std::vector<Run> chosen;
  for (std::size_t place = 0;; ++place) {
    std::erase_if(offers, [](const Offer& offer) { return offer.goals.empty(); });
    if (offers.empty()) break;
    const Offer best = *std::ranges::max_element(offers, {}, gain);
    if (shard().holds(place)) chosen.push_back(best.run);
    for (Offer& offer : offers) std::erase_if(offer.goals, [&](const auto& goal) { return best.goals.contains(goal); });
  }
  REQUIRE_FALSE(chosen.empty());
  std::cout << "Simulating " << chosen.size() << " runs\n";
  for (const Run& run : chosen) {
    std::cout.flush();
    check_runs({run}, simulate);
  }
}

TEST_CASE("A dropped barrier shows in Oclgrind's findings", "[.][oclgrind][oclgrind-tiles]") {
  if (!is_simulated()) SKIP_TEST(not_simulated);
  set_up_oclgrind();
  const auto context = backend::opencl::open_device(0);
  const auto findings_with = [&](const std::string& barrier) {
    const std::string source = "__kernel void pass(int step) { volatile __local int row[3]; int i = get_local_id(0);" +
                               ("row[i] = i;" + barrier + "if (row[i ^ step] > 5) row[2] = 0; }");
    std::string binary;
    const auto kernel = context->compile("pass", source, binary);
    const auto queue = context->create_queue(backend::Ordering::independent);
    const int step = 1;
    const Findings findings;
    queue->launch(*kernel, {.threads = 2, .groups = {1, 1}}, std::as_bytes(std::span(&step, 1)), {});
    queue->wait();
    return findings.text();
  };
  CHECK_HAS(findings_with(""), "data race");
  CHECK(findings_with("barrier(CLK_LOCAL_MEM_FENCE);").empty());
}

TEST_CASE("Each kernel file that uses shared memory is clean in Oclgrind", "[.][oclgrind-tiles]") {
  if (!is_simulated()) SKIP_TEST(not_simulated);
  set_up_oclgrind();
  simulate_goals({DeviceKind::discrete_gpu}, [](const Run&, const KernelFile& file, Extent extent) {
    return file.shares_memory && extent != Extent::tiny ? Goals{file.path} : Goals{};
  });
}

TEST_CASE("Every variant of every stage is clean in Oclgrind", "[.][oclgrind]") {
  if (!is_simulated()) SKIP_TEST(not_simulated);
  set_up_oclgrind();
  simulate_goals({DeviceKind::discrete_gpu, DeviceKind::cpu},
                 [](const Run& run, const KernelFile& file, Extent extent) {
                   if (extent == Extent::tiny) return Goals{file.path + " tiny"};
                   const Format format = format_of(run.tested->inputs.front());
                   const std::string storage(to_string(run.tested->options.storage.value()));
                   Goals goals{file.path + ' ' + file.variant};
                   goals.insert(fmt::format("{} {} bytes", file.path, sample_bytes(depth_of(format))));
                   if (extent == Extent::whole) goals.insert(file.path + " whole");
                   if (run.tested->place == Place::unaligned) {
                     goals.insert(file.path + " unaligned");
                   } else {
                     goals.insert(file.path + ' ' + storage);
                     goals.insert(file.path + ' ' + file.variant + (storage == "buffer" ? " plain" : " texture"));
                     goals.insert(fmt::format("{} {}", storage, to_string(format)));
                   }
                   return goals;
                 });
}

}  // namespace
}  // namespace texflow::test::simulation
