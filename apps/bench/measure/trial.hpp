#pragma once

#include <map>

#include "apps/bench/measure/rig.hpp"
#include "apps/bench/measure/ring.hpp"
#include "apps/bench/measure/supervisor.hpp"

namespace texflow::bench {

/// One cell being measured: its pixels, the reference's result, and the buffers that the contenders share.
class Trial {
 public:
  explicit Trial(Cell cell) : cell_(std::move(cell)) {}

  [[nodiscard]] const Cell& cell() const { return cell_; }
  [[nodiscard]] std::vector<cv::Mat> inputs() const;
  void compute_reference();
  /// These two need the reference.
  [[nodiscard]] const cv::Mat& expected() const { return expected_; }
  [[nodiscard]] std::size_t bytes_moved() const;

  Ring& ring(const Rig& rig, Storage input_storage = Storage::buffer);

  /// Times work that reads and writes the ring's sets on the rig's stream, then checks what it wrote.
  Measurement measure(const Rig& rig, Ring& ring, Tolerance tolerance, const std::function<void(int set)>& queue) const;

 private:
  Cell cell_;
  cv::Mat expected_;
  std::map<std::pair<const Rig*, Storage>, Ring> rings_;
};

/// One measurement to be taken.
struct Entry {
  std::string column;
  /// Optional. It runs beside other warm-ups before anything is timed, and before the trial has its reference.
  std::function<void()> warm_up;
  std::function<Measurement()> measure;
};

/// Who is timed in a table.
struct Contender {
  std::vector<std::string> columns;
  std::function<std::vector<Entry>(Trial&)> entries;
};

/// Adds a row for each cell that the options select, going on after those that the results already have.
/// What fails is reported in its row, and the rest goes on.
void run_cells(const std::vector<Cell>& cells, const std::vector<Contender>& contenders, const Options& options,
               Results& results);

/// The fastest of those that were right, or else the first.
Measurement best_of(const std::vector<Measurement>& routes);

}  // namespace texflow::bench
