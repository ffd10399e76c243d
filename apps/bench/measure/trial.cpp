#include "apps/bench/measure/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <thread>

#include "apps/bench/measure/pictures.hpp"

namespace texflow::bench {
namespace {

/// A row on its way: first prepared beside others, then timed alone.
struct PendingRow {
  explicit PendingRow(const Cell& cell) : trial(cell) {}

  Trial trial;
  std::string reference_error;
  std::vector<Entry> entries;
  std::vector<std::string> warm_up_errors;
};

void list_entries(PendingRow& row, const std::vector<Contender>& contenders) {
  for (const Contender& contender : contenders) {
    const std::string error = failure_of([&] {
      for (Entry& entry : contender.entries(row.trial)) row.entries.push_back(std::move(entry));
    });
    row.warm_up_errors.resize(row.entries.size());
    if (error.empty()) continue;
    row.entries.push_back({.column = contender.columns.front()});
    row.warm_up_errors.push_back(error);
  }
}

void prepare(std::deque<PendingRow>& rows, const Options& options) {
  std::vector<std::function<void()>> jobs;
  for (PendingRow& row : rows) {
    if (options.once) break;
    jobs.emplace_back([&row] { row.reference_error = failure_of([&] { row.trial.compute_reference(); }); });
  }
  for (PendingRow& row : rows) {
    for (std::size_t i = 0; i < row.entries.size(); ++i) {
      if (!row.entries[i].warm_up) continue;
      jobs.emplace_back([&row, i] { row.warm_up_errors[i] = failure_of(row.entries[i].warm_up); });
    }
  }
  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> threads(options.jobs);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (std::size_t i = next++; i < jobs.size(); i = next++) jobs[i]();
    });
  }
}

Row measure_row(const PendingRow& pending) {
  const Cell& cell = pending.trial.cell();
  Row row{.label = cell.label()};
  for (std::size_t i = 0; i < pending.entries.size(); ++i) {
    std::string error = pending.warm_up_errors[i];
    if (!pending.reference_error.empty()) error = "the reference failed: " + pending.reference_error;
    Measurement measurement;
    if (error.empty()) error = failure_of([&] { measurement = pending.entries[i].measure(); });
    if (!error.empty()) measurement.error = error;
    measurement.column = pending.entries[i].column;
    row.measurements.push_back(measurement);
  }
  if (row.find("NPP")) row.note = cell.operation.npp_difference;
  return row;
}

void confirm_run(const PendingRow& row) {
  for (const std::string& error : row.warm_up_errors) {
    if (!error.empty()) throw std::runtime_error(row.trial.cell().label() + ": " + error);
  }
  fmt::print("ran {}\n", row.trial.cell().label());
}

}  // namespace

std::vector<cv::Mat> Trial::inputs() const {
  std::vector<cv::Mat> pixels;
  pixels.reserve(cell_.inputs.size());
  for (const Input& input : cell_.inputs) {
    pixels.push_back(input.pixels.empty() ? test_picture(input.size, input.format) : input.pixels);
  }
  return pixels;
}

void Trial::compute_reference() {
  const std::vector<cv::Mat> pixels = inputs();
  cell_.operation.opencv(pixels.size() == 1 ? cv::_InputArray(pixels.front()) : cv::_InputArray(pixels), expected_);
}

std::size_t Trial::bytes_moved() const {
  std::size_t bytes = expected_.total() * expected_.elemSize();
  for (const cv::Mat& input : inputs()) bytes += input.total() * input.elemSize();
  return bytes;
}

Ring& Trial::ring(const Rig& rig, Storage input_storage) {
  const View output = view_of(expected_);
  const Ring::Layout layout{input_storage, output.size(), output.format(),
                            sets_beyond_caches(rig.device, bytes_moved())};
  return rings_.try_emplace({&rig, input_storage}, rig.device, cell_, inputs(), layout).first->second;
}

Measurement Trial::measure(const Rig& rig, Ring& ring, Tolerance tolerance,
                           const std::function<void(int set)>& queue) const {
  ring.spoil_result();
  Measurement measurement{.time = time_calls(rig.clock, ring.sets(), queue)};
  check_pixels(ring.result(), expected_, tolerance, measurement);
  return measurement;
}

void run_cells(const std::vector<Cell>& cells, const std::vector<Contender>& contenders, const Options& options,
               Results& results) {
  results.columns.clear();
  for (const Contender& contender : contenders) {
    results.columns.insert(results.columns.end(), contender.columns.begin(), contender.columns.end());
  }
  std::erase_if(results.ratios, [&](const Ratio& ratio) {
    const auto lacks = [&](const std::string& name) {
      return std::ranges::count(results.columns, name.substr(0, name.find(" or "))) == 0;
    };
    return lacks(ratio.numerator) || lacks(ratio.denominator);
  });

  // Enough rows at a time to keep the threads busy. With one thread, a kernel that faults does so in its own row.
  const std::size_t batch = 5 * static_cast<std::size_t>(options.jobs) - 4;
  std::deque<PendingRow> rows;
  const auto finish_rows = [&] {
    if (rows.empty()) return;
    save_progress(results, rows.front().trial.cell().label());
    prepare(rows, options);
    if (options.jobs > 1) restart_if_device_failed();
    for (; !rows.empty(); rows.pop_front()) {
      if (options.once) {
        confirm_run(rows.front());
        continue;
      }
      save_progress(results, rows.front().trial.cell().label());
      results.add(measure_row(rows.front()));
      save_progress(results, "");
      restart_if_device_failed();
    }
  };
  std::size_t done = results.rows.size();
  for (const Cell& cell : cells) {
    if (!options.selects(cell.label())) continue;
    if (done > 0) {
      --done;
      continue;
    }
    if (options.list) {
      fmt::print("{}\n", cell.label());
      continue;
    }
    list_entries(rows.emplace_back(cell), contenders);
    if (rows.size() == batch) finish_rows();
  }
  finish_rows();
}

Measurement best_of(const std::vector<Measurement>& routes) {
  return std::ranges::min(routes, {}, [](const Measurement& route) {
    return route.error.empty() ? route.time.median : std::numeric_limits<double>::infinity();
  });
}

}  // namespace texflow::bench
