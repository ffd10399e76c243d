// Hunts for cliffs: random chains of stages, ranked by their time over a model of their bytes and arithmetic.
#include <fmt/format.h>

#include <algorithm>
#include <opencv2/core.hpp>

#include "apps/bench/cells/random_chain.hpp"
#include "apps/bench/measure/contenders.hpp"
#include "apps/bench/measure/pictures.hpp"
#include "runtime/execution/inspection.hpp"

namespace texflow::bench::sweep {
namespace {

/// A GPU and a CPU both do about so many multiply-adds in the time that they take to move a byte.
constexpr double operations_per_byte = 4;

/// A copy's time in microseconds, as a line through those of a small and a large one.
struct CopyLine {
  explicit CopyLine(const Rig& rig) {
    const auto point = [&rig](int rows) {
      Trial trial({.operation = {.opencv = [](cv::InputArray in, cv::OutputArray out) { in.copyTo(out); }},
                   .inputs = {{{4096, rows}, Format::u8x4}}});
      trial.compute_reference();
      return std::pair{static_cast<double>(trial.bytes_moved()),
                       floor_contender(rig).entries(trial).front().measure().time.median};
    };
    const auto [few_bytes, short_time] = point(4);
    const auto [many_bytes, long_time] = point(1024);
    launch = short_time;
    byte = std::max(long_time - short_time, long_time / 2) / (many_bytes - few_bytes);
  }

  double launch = 0;
  double byte = 0;
};

Cell cell_for(const RandomChain& chain, const Device& device) {
  const auto general_forms = [filter = chain.filter, device](cv::InputArray in, cv::OutputArray out) {
    const cv::Mat image = in.getMat();
    const View source = view_of(image);
    const Pipeline unfused = compile(filter, source.format(), device, {.fuse = false, .use_records = false});
    const cv::Mat result = make_mat(unfused.output_size(source.size()), unfused.output_formats().front());
    execution::with_variant(unfused, "direct").run(source, view_of(result));
    out.assign(result);
  };
  return {.name = chain.name,
          .operation = {chain.filter, general_forms, {.mean = 0.5 * level(chain.result)}},
          .inputs = {{chain.size, chain.format}},
          .unaligned = chain.unaligned};
}

void print_worst(const Results& results) {
  constexpr std::size_t shown = 20;
  fmt::print("\nFurthest from the model:\n");
  for (const Row& row : std::span(results.rows).first(std::min(shown, results.rows.size()))) {
    if (const auto ratio = results.ratios.front().of(row)) fmt::print("{:8.1f}  {}\n", *ratio, row.label);
  }
}

void run_sweep(const Options& options, Results& results) {
  const Rig rig(options.device);
  describe(rig, results);
  results.method += fmt::format(
      " Results are checked against the stages' general forms, unfused. The model is a launch and a copy for each "
      "stage but those that fuse, with a byte for every {} operations.",
      operations_per_byte);
  results.ratios = {{"texflow", "model"}};

  const double usual_pixels = rig.device.info().kind == DeviceKind::cpu ? 0.25e6 : 4e6;
  std::vector<Cell> cells;
  std::map<std::string, RandomChain> chains;
  for (int draw = options.first_draw; draw < options.first_draw + options.draws; ++draw) {
    const RandomChain chain = random_chain(draw, usual_pixels, rig.device);
    cells.push_back(cell_for(chain, rig.device));
    chains.emplace(chain.name, chain);
  }

  std::optional<CopyLine> line;
  const auto modelled = [&](const RandomChain& chain) {
    const CopyLine& copy = line ? *line : line.emplace(rig);
    const double bytes = chain.bytes + chain.operations / operations_per_byte;
    return Measurement{.time = Timing::of({chain.launches * copy.launch + bytes * copy.byte})};
  };
  const Contender model{{"model"}, [&](Trial& trial) {
                          const RandomChain& chain = chains.at(trial.cell().name);
                          return std::vector<Entry>{{.column = "model", .measure = [&] { return modelled(chain); }}};
                        }};
  run_cells(cells, {texflow_contender("texflow", rig, options), model}, options, results);
  if (results.rows.empty()) return;
  std::ranges::stable_sort(results.rows, std::greater{},
                           [&](const Row& row) { return results.ratios.front().of(row).value_or(0); });
  print_worst(results);
}

const Registration suite(
    {.name = "sweep", .title = "Random chains, ranked by their time over a model", .run = run_sweep, .draws = true});

}  // namespace
}  // namespace texflow::bench::sweep
