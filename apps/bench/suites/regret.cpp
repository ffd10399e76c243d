// How much slower the planner's choice is than the best plan, on pipelines and sizes that the rules have not seen.
#include <fmt/format.h>

#include "apps/bench/cells/operations.hpp"
#include "apps/bench/measure/contenders.hpp"
#include "apps/bench/measure/shares.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/execution/inspection.hpp"
#include "runtime/execution/pipeline.hpp"
#include "runtime/tuning/tuner.hpp"

namespace texflow::bench {
namespace {

void add_regret_cells(Size frame, std::vector<Cell>& cells) {
  using enum Format;
  using enum Resize::Method;
  const auto scaled = [&](int times, int over) {
    return Size{frame.width * times / over, frame.height * times / over};
  };
  const auto add = [&](const std::string& name, Format format, const Operation& operation) {
    cells.push_back({.name = name, .operation = operation, .inputs = {{frame, format}}});
  };
  const cv::Mat sharpen(cv::Matx33f(0, -0.25, 0, -0.25, 2, -0.25, 0, -0.25, 0), true);
  const Tolerance levels{.max = 8, .mean = 0.5};

  add("gaussian 9", u8x4, gaussian(9, u8x4));
  add("2D 5x5", u8x3, convolve(random_kernel(5), u8x3));
  add("linear 3/2", u8x4, resize(linear, scaled(3, 2), u8x4));
  add("bilateral 7", u8x1, bilateral(7, u8x1));
  cells.push_back(chain(
      "blur, 3/4", {{{frame, u8x1}, gaussian(21, u8x1)}, {{frame, u8x1}, resize(linear, scaled(3, 4), u8x1)}}, levels));
  cells.push_back(chain("area, blur",
                        {{{frame, u8x4}, resize(area, scaled(5, 8), u8x4)}, {{scaled(5, 8), u8x4}, gaussian(7, u8x4)}},
                        levels));
  cells.push_back(chain(
      "2D, cubic", {{{frame, f32x1}, convolve(sharpen, f32x1)}, {{frame, f32x1}, resize(cubic, scaled(5, 4), f32x1)}},
      {.max = 1e-4}));
  cells.push_back(chain("three stages",
                        {{{frame, u8x3}, resize(linear, scaled(7, 8), u8x3)},
                         {{scaled(7, 8), u8x3}, bilateral(3, u8x3)},
                         {{scaled(7, 8), u8x3}, convolve(sharpen, u8x3)}},
                        levels));
}

/// What tuning would measure for a run from and to device memory, as `pipeline_entry` lays it out.
std::vector<tuning::Task> resident_tasks(const Cell& cell, const Device& device, std::optional<Storage> storage,
                                         const planner::Records& known) {
  const Pipeline pipeline = compile_cell(cell, device, {.storage = storage, .use_records = false});
  const bool cuda = device.info().api == Api::cuda;
  const Memory linear = cuda ? Memory::cuda_pointer : Memory::opencl_buffer;
  const Memory tiled = cuda ? Memory::cuda_array : Memory::opencl_image;
  const bool aliases = Internals::context(device).abilities().images_alias_buffers;
  const Size size = cell.inputs.front().size;
  const Memory input = storage && backend::is_tiled(*storage) ? tiled : linear;
  planner::Request request = Internals::state(pipeline).host_request({size});
  request.inputs = {{.size = size, .memory = input, .can_alias_image = aliases}};
  request.outputs = {{.size = pipeline.output_size(size), .memory = linear, .can_alias_image = aliases}};
  return tuning::list_tasks(Internals::state(pipeline).outline(request), known, Internals::context(device).abilities());
}

std::vector<Entry> regret_entries(const Rig& rig, Trial& trial) {
  const auto table = std::make_shared<planner::Records>();
  const auto entry = [&](const std::string& column, std::optional<Storage> storage,
                         const std::shared_ptr<planner::Records>& records, std::optional<TuneOptions> tuning) {
    const auto measure = [=, &rig, &trial] {
      if (tuning) {
        tuning::measure(Internals::context(rig.device), resident_tasks(trial.cell(), rig.device, storage, *records),
                        *tuning, *records);
      }
      const Pipeline pipeline = compile_cell(trial.cell(), rig.device, {.storage = storage, .use_records = false});
      Measurement measured =
          pipeline_entry(column, execution::with_records(pipeline, *records), rig, trial, storage).measure();
      if (storage) measured.route.clear();
      return measured;
    };
    return Entry{.column = column, .measure = measure};
  };
  const TuneOptions in_full{.budget = std::chrono::hours(1)};
  std::vector<Entry> entries{entry("best", std::nullopt, table, in_full),
                             entry("tuned", std::nullopt, std::make_shared<planner::Records>(), TuneOptions{}),
                             entry("untuned", std::nullopt, std::make_shared<planner::Records>(), std::nullopt)};
  for (const Storage storage : rig.device.info().storages) {
    entries.push_back(entry(std::string(to_string(storage)), storage, table, in_full));
  }
  return entries;
}

std::vector<Cell> regret_cells(const Device& device) {
  std::vector<Cell> cells;
  const int divisor = device.info().kind == DeviceKind::cpu ? 4 : 1;
  for (const Size frame : {Size{1280, 720}, Size{2048, 1536}, Size{3264, 2448}}) {
    add_regret_cells({frame.width / divisor, frame.height / divisor}, cells);
  }
  return cells;
}

void compile_regret(const Options& options, int share, int shares) {
  const Device device = Rig(options.device).device;
  std::vector<std::optional<Storage>> storages(device.info().storages.begin(), device.info().storages.end());
  storages.emplace_back();
  std::vector<tuning::Task> tasks;
  for (const Cell& cell : regret_cells(device)) {
    if (!options.selects(cell.label())) continue;
    for (const std::optional<Storage> storage : storages) {
      for (tuning::Task& task : resident_tasks(cell, device, storage, {})) tasks.push_back(std::move(task));
    }
  }
  compile_share(device, std::move(tasks), share, shares);
}

void run_regret(const Options& options, Results& results) {
  const Rig rig(options.device);
  describe(rig, results);
  results.method +=
      " Best: the fastest graph in a table of every variant and pair of storages. Tuned: a separate tuning within the "
      "default budget, with the kernels already compiled. A storage: the table's best variants with every image in "
      "it, the input too.";
  Contender plans{{"best", "tuned", "untuned"}, [&rig](Trial& trial) { return regret_entries(rig, trial); }};
  results.ratios = {{"untuned", "best"}, {"tuned", "best"}};
  for (const Storage storage : rig.device.info().storages) {
    results.ratios.push_back({plans.columns.emplace_back(to_string(storage)), "tuned"});
  }
  run_cells(regret_cells(rig.device), {plans}, options, results);
}

const Registration regret_suite({"regret", "Tuned and untuned plans beside the best, and beside one storage",
                                 run_regret, compile_regret});

}  // namespace
}  // namespace texflow::bench
