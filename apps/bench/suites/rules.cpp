// Derives the planner's default rules for the device's class: what each storage costs the default kernels.
#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <texflow/text.hpp>

#include "apps/bench/measure/rig.hpp"
#include "apps/bench/measure/shares.hpp"
#include "apps/bench/suite.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/execution/inspection.hpp"
#include "runtime/system/files.hpp"
#include "runtime/tuning/tuner.hpp"

namespace texflow::bench {
namespace {

struct Probe {
  const char* name;
  const char* pipeline;
  bool doubles = false;  ///< It then starts from a frame of half the size.
};

// The regret study must use other pipelines than these.
constexpr std::array probes{
    Probe{"gaussian 5", "gaussian size=5x5"},
    Probe{"gaussian 15", "gaussian size=15x15"},
    Probe{"2D 3x3", "convolve kernel=1,3,1;2,5,3;1,2,2 normalize=true"},
    Probe{"bilateral 5", "bilateral diameter=5 sigma_color=30 sigma_space=3"},
    Probe{"linear 2/3", "resize scale=0.66667 method=linear like=opencv"},
    Probe{"linear 2x", "resize scale=2 method=linear like=opencv", true},
    Probe{"cubic 2x", "resize scale=2 method=cubic like=opencv", true},
    Probe{"rotate 30", "rotate degrees=30"},
};

/// The default variant on buffers, and with either its reads or its write in another storage.
struct ProbeTasks {
  std::vector<std::string> labels;
  std::vector<tuning::Task> tasks;
};

ProbeTasks list_probes(const Device& device, const Options& options) {
  ProbeTasks listed;
  for (const Probe& probe : probes) {
    for (const Format format : {Format::u8x1, Format::u8x3, Format::u8x4, Format::f32x1, Format::f32x4}) {
      const int divisor =
          (probe.doubles ? 2 : 1) * (format == Format::f32x4 ? 2 : 1) * (device.info().kind == DeviceKind::cpu ? 4 : 1);
      const Size size{3840 / divisor, 2160 / divisor};
      const std::string label = fmt::format("{} {} {}", probe.name, to_string(format), to_string(size));
      if (!options.selects(label)) continue;
      const Pipeline pipeline = compile(parse_pipeline(probe.pipeline), format, device);
      const planner::Outline outline = execution::outline_for(pipeline, {size});
      for (tuning::Task& task : tuning::list_tasks(outline, {}, Internals::context(device).abilities())) {
        std::erase_if(task.attempts, [](const tuning::Attempt& attempt) {
          return attempt.candidate != 0 ||
                 (attempt.trial.read != Storage::buffer && attempt.trial.write != Storage::buffer);
        });
        listed.labels.push_back(label);
        listed.tasks.push_back(std::move(task));
      }
    }
  }
  return listed;
}

std::string column_of(Storage read, Storage write) {
  return write == Storage::buffer ? std::string(to_string(read)) : fmt::format("to {}", to_string(write));
}

Row probe_row(const std::string& label, const planner::Timings& timings) {
  Row row{.label = label};
  for (const auto& [trial, time] : timings) {
    Measurement& measured = row.measurements.emplace_back(Measurement{.column = column_of(trial.read, trial.write)});
    if (measured.column == "buffer") measured.route = trial.variant;
    if (std::isinf(time)) measured.error = "the tuner dropped it";
    if (std::isfinite(time)) measured.time = Timing::of({time});
  }
  return row;
}

double geometric_mean(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

nlohmann::json derive_rules(const std::vector<tuning::Task>& tasks, planner::Records& records) {
  std::map<std::string, std::vector<double>> ratios;
  std::vector<double> rates;
  for (const tuning::Task& task : tasks) {
    const kernel::Fusion& fusion = *task.job.fusion;
    const kernel::Variant& variant = task.job.candidates.front().variant;
    const planner::Timings& timings = records[task.job.signature];
    const auto on_buffers = timings.find({variant.name});
    if (on_buffers == timings.end() || std::isinf(on_buffers->second)) continue;
    rates.push_back(planner::bytes_moved(fusion) / on_buffers->second);
    for (const auto& [trial, time] : timings) {
      if (trial == on_buffers->first || std::isinf(time)) continue;
      ratios[trial.write == Storage::buffer
                 ? planner::Rules::read_key(variant.pattern, fusion.terms[fusion.reads().front()], trial.read)
                 : planner::Rules::write_key(fusion.terms.back().format, trial.write)]
          .push_back(time / on_buffers->second);
    }
  }
  if (rates.empty()) throw std::runtime_error("nothing was measured, so there are no rules to write");
  nlohmann::json factors = nlohmann::json::object();
  for (const auto& [key, values] : ratios) factors[key] = std::round(100 * geometric_mean(values)) / 100;
  return {{"bytes_per_microsecond", std::llround(std::ceil(geometric_mean(rates)))}, {"factors", factors}};
}

/// The file's other classes stay.
void write_rules(const std::filesystem::path& path, const std::string& device_class, nlohmann::json rules) {
  constexpr std::size_t max_bytes = 1 << 20;
  const std::string before = std::filesystem::exists(path) ? read_file(path, max_bytes) : R"({"version": 1})";
  auto file = nlohmann::json::parse(before, nullptr, false);
  if (!file.is_object() || file["version"] != 1) throw std::runtime_error(path.string() + " is not a file of rules");
  file["classes"][device_class] = std::move(rules);
  replace_file(path, file.dump(2) + '\n');
}

void run_rules(const Options& options, Results& results) {
  const Rig rig(options.device);
  backend::Context& context = Internals::context(rig.device);
  const auto [labels, tasks] = list_probes(rig.device, options);
  if (options.list) fmt::print("{}\n", fmt::join(labels, "\n"));
  if (options.list || tasks.empty()) return;

  results.device = rig.description();
  results.method = "The tuner's times for the default variant, checked against the general one.";
  results.columns = {"buffer"};
  for (const Storage storage : rig.device.info().storages) {
    if (storage != Storage::buffer) results.columns.push_back(column_of(storage, Storage::buffer));
    if (backend::is_tiled(storage)) results.columns.push_back(column_of(Storage::buffer, storage));
  }
  for (const std::string& column : std::span(results.columns).subspan(1)) results.ratios.push_back({column, "buffer"});

  planner::Records records;
  tuning::measure(context, tasks, {.budget = std::chrono::hours(1)}, records);
  for (std::size_t i = 0; i < tasks.size(); ++i) results.add(probe_row(labels[i], records[tasks[i].job.signature]));
  if (options.output.empty()) return;
  nlohmann::json rules = derive_rules(tasks, records);
  rules["measured_on"] = fmt::format("{}, driver {}", rig.device.info().name, rig.device.info().driver);
  write_rules(std::filesystem::absolute(options.output), context.abilities().device_class(), rules);
}

void compile_rules(const Options& options, int share, int shares) {
  const Device device = Rig(options.device).device;
  compile_share(device, list_probes(device, options).tasks, share, shares);
}

const Registration rules_suite({"rules", "What each storage costs the default kernels", run_rules, compile_rules,
                                "Put the rules for this device's class into this file, such as "
                                "data/rules/storage_rules.json"});

}  // namespace
}  // namespace texflow::bench
