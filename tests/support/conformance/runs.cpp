#include "tests/support/conformance/runs.hpp"

#include <algorithm>
#include <atomic>
#include <iostream>
#include <numeric>
#include <stdexcept>

#include "runtime/core/internals.hpp"
#include "runtime/execution/inspection.hpp"
#include "runtime/execution/pipeline.hpp"
#include "runtime/system/parallel.hpp"
#include "tests/support/conformance/staging.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"

namespace texflow::test {
namespace {

std::string case_label(const Case& tested, const Device& device) {
  std::string label = fmt::format("{} | {}", tested.name, device.info().id);
  for (const cv::Mat& input : tested.inputs) {
    label += fmt::format(" {} {}", to_string(tested.input_format(input)), to_string(inner_size(input, tested.margin)));
  }
  return fmt::format("{}{}{} {}", label, tested.margin == Margin{} ? "" : " margin",
                     std::array{"", " host", " unaligned"}[static_cast<std::size_t>(tested.place)],
                     to_string(tested.options.storage.value()));
}

Pipeline pipeline_of(const Case& tested, const Device& device) {
  CompileOptions options = tested.options;
  options.use_records = false;
  Graph graph;
  std::vector<Node> nodes;
  for (const cv::Mat& input : tested.inputs) nodes.push_back(graph.input(tested.input_format(input)));
  graph.output(tested.filter(nodes));
  return graph.compile(device, options);
}

cv::Mat cropped_reference(const Case& tested) {
  const cv::Mat whole = tested.reference(tested.inputs);
  const Size size = inner_size(whole, tested.margin);
  return whole({tested.margin.left, tested.margin.top, size.width, size.height});
}

bool is_modest(const Case& tested) {
  return std::ranges::all_of(tested.inputs,
                             [](const cv::Mat& input) { return std::max(input.rows, input.cols) <= 1024; });
}

/// A run that has happened.
struct Execution {
  explicit Execution(const Run& run) {
    std::vector<StagedImage> inputs;
    std::vector<View> views;
    for (const cv::Mat& input : run.tested->inputs) {
      views.push_back(inputs.emplace_back(StagedImage::input(input, *run.tested, run.pipeline.device())).view());
    }
    Batch batch;
    while (batch.size() < (run.batched ? 2 : 1)) {
      outputs.push_back(StagedImage::output(run.pipeline.output_sizes(run.input_sizes()).front(),
                                            run.pipeline.output_formats().front(), *run.tested, run.pipeline.device()));
      batch.add(views, outputs.back().view());
    }
    Runner runner = run.pipeline.runner();
    runner.run(batch);
    runner.wait();
    bound = execution::bound_storages(runner);
    plan = run.pipeline.explain(batch);
  }

  std::vector<StagedImage> outputs;
  std::vector<Storage> bound;
  PlanReport plan;
};

void verify_storages(const Run& run, const Execution& done) {
  const Storage asked = run.tested->options.storage.value();
  std::vector<Storage> planned;
  for (const KernelReport& kernel : done.plan.kernels) {
    for (const auto* storages : {&kernel.reads, &kernel.writes}) {
      for (const Storage storage : *storages) {
        planned.push_back(storage);
        if (storage == asked || kernel.reason.find("as asked, because") != std::string::npos) continue;
        throw std::runtime_error(
            fmt::format("{} uses {}, and explain does not say why", kernel.name, to_string(storage)));
      }
    }
  }
  if (planned != done.bound) throw std::runtime_error("the backend bound other storages than explain reports");

  const cv::Mat& first = run.tested->inputs.front();
  const bool must_bind = run.tested->place != Place::unaligned && run.tested->margin == Margin{} &&
                         run.pipeline.device().supports(asked, run.tested->input_format(first), size_of(first));
  if (must_bind && std::count(done.bound.begin(), done.bound.end(), asked) == 0) {
    throw std::runtime_error("the storage was never bound: " + done.plan.kernels.front().reason);
  }
}

/// Whether the run may have used the texture unit's interpolation or the tensor cores' short weights.
bool may_be_coarse(const Run& run) {
  const bool reads_texture = run.tested->options.storage != Storage::buffer;
  return run.variant.starts_with("tensor") || (run.pipeline.device().info().api == Api::cuda && reads_texture);
}

/// A compiler's log is long, and its first error says enough.
std::string in_one_line(const std::string& message) {
  const std::size_t first_end = message.find('\n');
  const std::size_t error = message.find("error", first_end);
  if (error == std::string::npos) return message.substr(0, first_end);
  const std::size_t start = message.rfind('\n', error) + 1;
  return message.substr(0, first_end) + ' ' + message.substr(start, message.find('\n', error) - start);
}

}  // namespace

std::vector<Size> Run::input_sizes() const {
  std::vector<Size> sizes;
  for (const cv::Mat& input : tested->inputs) sizes.push_back(inner_size(input, tested->margin));
  return sizes;
}

std::string Run::label() const {
  const bool fitted = Internals::state(pipeline).settings().fit.value_or(false);
  return fmt::format("{} {}{}{}", case_label(*tested, pipeline.device()), variant, fitted ? " fitted" : "",
                     batched ? " batched" : "");
}

std::vector<Axis> axes_of(const Family& family, const Device& device) {
  Sample first({});
  family.body(first);
  std::vector<Axis> axes = first.axes();
  axes.push_back({.values = static_cast<int>(device.info().storages.size()), .is_crossed = true});
  return axes;
}

std::vector<Combination> combinations_of(const Family& family, const Device& device) {
  const std::string name = family.name + device.info().id;
  const auto mix = [](unsigned hash, char letter) { return hash * 31 + letter; };
  return pairwise(axes_of(family, device), std::accumulate(name.begin(), name.end(), 0U, mix));
}

std::vector<Run> runs_of(const Family& family, const Device& device, const Combination& combination) {
  Sample sample(combination);
  family.body(sample);
  if (sample.axes().size() + 1 != combination.size()) FAIL(family.name << " does not make the same choices each time");
  std::vector<Run> runs;
  for (Case& added : sample.cases()) {
    if (!added.options.storage) added.options.storage = device.info().storages[combination.back()];
    const auto tested = std::make_shared<const Case>(std::move(added));
    try {
      const Run any{tested, std::async(std::launch::deferred, [tested] { return cropped_reference(*tested); }),
                    pipeline_of(*tested, device)};
      for (const Pipeline& pipeline : execution::general_and_fitted(any.pipeline)) {
        for (const std::string& variant : execution::variant_names(pipeline, any.input_sizes())) {
          // By turns, so that each variant is seen both ways without compiling every kernel twice.
          const bool batched =
              is_modest(*tested) && (std::accumulate(combination.begin(), combination.end(), variant.size()) & 1) != 0;
          runs.push_back({tested, any.reference, execution::with_variant(pipeline, variant), variant, batched});
        }
      }
    } catch (const Error& error) {
      FAIL_CHECK(case_label(*tested, device) << ": " << error.what());
    }
  }
  return runs;
}

std::vector<KernelFile> kernel_files(const Run& run) {
  const backend::Abilities& device = Internals::context(run.pipeline.device()).abilities();
  const planner::Outline outline = execution::outline_for(run.pipeline, run.input_sizes());
  std::vector<KernelFile> files;
  for (const planner::Job& job : outline.jobs) {
    for (const kernel::Candidate& candidate : job.candidates) {
      if (candidate.variant.name != run.variant) continue;
      files.push_back(
          {std::string(candidate.variant.code.source.path), run.variant, candidate.variant.shared_words > 0});
      for (int index = 0; candidate.general && index < std::ssize(job.fusion->terms); ++index) {
        const kernel::StagePtr& stage = job.fusion->terms[index].stage;
        if (stage)
          files.push_back({std::string(stage->function(job.fusion->situation(index, device)).source.path), ""});
      }
    }
  }
  return files;
}

void verify(const Run& run) {
  const Execution done(run);
  verify_storages(run, done);
  Tolerance tolerance = run.tested->tolerance;
  if (!may_be_coarse(run)) tolerance.outliers = 0;
  tolerance.bfloat = depth_of(run.pipeline.output_formats().front()) == Depth::bf16;
  for (const StagedImage& output : done.outputs) {
    const std::string wrong = mismatch(output.read_back(), run.reference.get(), tolerance);
    if (!wrong.empty()) throw std::runtime_error(wrong);
  }
}

void only_run(const Run& run) { const Execution done(run); }

std::size_t check_runs(const std::vector<Run>& runs, void (*work)(const Run&)) {
  const std::string only = environment("TEXFLOW_TEST_ONLY");
  const std::string pixels = environment("TEXFLOW_TEST_MAX_PIXELS");
  const std::size_t max_pixels = pixels.empty() ? SIZE_MAX : std::stoull(pixels);
  const bool is_traced = environment("TEXFLOW_TEST_TRACE") == "1";
  std::vector<std::string> faults(runs.size());
  std::atomic<std::size_t> started = 0;
  parallel_for(runs.size(), [&](std::size_t index) {
    const std::string label = runs[index].label();
    if (label.find(only) == std::string::npos || runs[index].tested->inputs.front().total() > max_pixels) return;
    ++started;
    if (is_traced) std::cerr << label + '\n';
    try {
      work(runs[index]);
    } catch (const std::exception& error) {
      faults[index] = fmt::format("WRONG {}: {}", label, only.empty() ? in_one_line(error.what()) : error.what());
    }
  });
  std::erase(faults, "");
  // Not through Catch2, which would wrap the lines.
  constexpr std::size_t most_shown = 25;
  for (std::size_t index = 0; index < std::min(faults.size(), most_shown); ++index) std::cout << faults[index] << '\n';
  const std::size_t wrong_runs = faults.size();
  INFO("of " << runs.size() << " runs");
  CHECK(wrong_runs == 0);
  return started;
}

}  // namespace texflow::test
