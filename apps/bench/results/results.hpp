// A suite's results, as plain data. Times are in microseconds.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace texflow::bench {

struct Timing {
  double median = 0;  ///< 0 if nothing was timed.
  double min = 0;
  double max = 0;

  static Timing of(std::vector<double> samples);
  /// Half the range, in percent of the median.
  [[nodiscard]] double spread() const { return 50 * (max - min) / median; }
};

struct Measurement {
  std::string column;  ///< One that the results do not list is shown in a line under the row.
  Timing time;
  std::string route;           ///< texflow's variants and storages, or the peer's calls.
  std::string error;           ///< Why it did not run, or how its pixels were wrong.
  double max_difference = 0;   ///< From the reference.
  double mean_difference = 0;  ///< From the reference.
  std::string caveat;          ///< Why a right result is left out of the means.
};

struct Row {
  std::string label;
  std::string note;  ///< Where the contenders' work differs.
  std::vector<Measurement> measurements;

  /// "A or B" finds the faster of those that were right.
  [[nodiscard]] const Measurement* find(const std::string& column) const;
};

/// One column's time divided by another's.
struct Ratio {
  std::string numerator;
  std::string denominator;

  [[nodiscard]] std::string name() const { return numerator + "/" + denominator; }
  [[nodiscard]] std::optional<double> of(const Row& row) const;
  /// Whether both sides ran, were right and have no caveat.
  [[nodiscard]] bool counts(const Row& row) const;
};

struct Results {
  std::string suite;
  std::string title;
  std::string device;
  std::string method;
  std::vector<std::string> columns;
  std::vector<Ratio> ratios;  ///< The first is the one that a chart shows.
  std::vector<Row> rows;

  /// Appends the row and prints it, so that a run that is cut short still shows what it had.
  void add(Row row);
};

/// Measurements that failed or were wrong, with or without those of NPP and CV-CUDA.
int failures(const Results& results, bool with_peers = true);

/// The distinct notes, in the order of the rows.
std::vector<std::string> notes(const Results& results);

/// The geometric mean and the extremes of each ratio, a sentence each.
std::vector<std::string> summary(const Results& results);

}  // namespace texflow::bench
