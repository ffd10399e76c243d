#include "apps/bench/results/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "apps/bench/results/printing.hpp"

namespace texflow::bench {

Timing Timing::of(std::vector<double> samples) {
  std::ranges::sort(samples);
  return {samples[samples.size() / 2], samples.front(), samples.back()};
}

const Measurement* Row::find(const std::string& column) const {
  if (const std::size_t split = column.find(" or "); split != std::string::npos) {
    return std::min(find(column.substr(0, split)), find(column.substr(split + 4)), [](auto* first, auto* second) {
      const auto is_right = [](const Measurement* one) { return one && one->error.empty() && one->time.median > 0; };
      return is_right(first) && (!is_right(second) || first->time.median < second->time.median);
    });
  }
  const auto found = std::ranges::find(measurements, column, &Measurement::column);
  return found == measurements.end() ? nullptr : &*found;
}

std::optional<double> Ratio::of(const Row& row) const {
  const Measurement* above = row.find(numerator);
  const Measurement* below = row.find(denominator);
  if (!above || !below || above->time.median <= 0 || below->time.median <= 0) return std::nullopt;
  return above->time.median / below->time.median;
}

bool Ratio::counts(const Row& row) const {
  const auto sound = [](const Measurement* side) { return side->error.empty() && side->caveat.empty(); };
  return of(row) && sound(row.find(numerator)) && sound(row.find(denominator));
}

void Results::add(Row row) {
  if (rows.empty()) print_heading(*this);
  rows.push_back(std::move(row));
  print_row(*this, rows.back());
}

int failures(const Results& results, bool with_peers) {
  int count = 0;
  for (const Row& row : results.rows) {
    for (const Measurement& measurement : row.measurements) {
      const bool is_peer = measurement.column == "NPP" || measurement.column == "CV-CUDA";
      count += measurement.error.empty() || (is_peer && !with_peers) ? 0 : 1;
    }
  }
  return count;
}

std::vector<std::string> notes(const Results& results) {
  std::vector<std::string> distinct;
  for (const Row& row : results.rows) {
    if (!row.note.empty() && std::ranges::find(distinct, row.note) == distinct.end()) distinct.push_back(row.note);
  }
  return distinct;
}

std::vector<std::string> summary(const Results& results) {
  std::vector<std::string> lines;
  for (const Ratio& ratio : results.ratios) {
    std::vector<std::pair<double, std::string>> values;
    double log_sum = 0;
    for (const Row& row : results.rows) {
      if (!ratio.counts(row)) continue;
      values.emplace_back(*ratio.of(row), row.label);
      log_sum += std::log(values.back().first);
    }
    if (values.empty()) continue;
    const auto [low, high] = std::ranges::minmax(values);
    lines.push_back(
        fmt::format("{}: geometric mean {:.2f} over {} of {} rows; lowest {:.2f} ({}), highest {:.2f} ({}).",
                    ratio.name(), std::exp(log_sum / static_cast<double>(values.size())), values.size(),
                    results.rows.size(), low.first, low.second, high.first, high.second));
  }
  if (const int count = failures(results)) lines.push_back(fmt::format("{} measurements failed or were wrong.", count));
  return lines;
}

}  // namespace texflow::bench
