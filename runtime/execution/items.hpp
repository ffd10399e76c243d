// What a run is given: one image's views, or a batch's.
#pragma once

#include <texflow/batch.hpp>

#include "runtime/backend/backend.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/graph/description.hpp"

namespace texflow::execution {

/// A parameter's values for the items of a batch.
struct Column {
  Parameter parameter;
  std::vector<double> values{};        ///< As many for each item as `is_set` has.
  std::vector<std::uint8_t> is_set{};  ///< It may end before the items do.
  std::optional<View> rows{};          ///< In device memory, in place of those.

  [[nodiscard]] bool is_used() const { return rows || !is_set.empty(); }
};

struct Items {
  Items(std::span<const View> input_views, std::span<const View> output_views)
      : all_inputs(input_views),
        all_outputs(output_views),
        inputs_each(input_views.size()),
        outputs_each(output_views.size()) {}

  [[nodiscard]] std::span<const View> inputs(int item) const {
    return all_inputs.subspan(item * inputs_each, inputs_each);
  }
  [[nodiscard]] std::span<const View> outputs(int item) const {
    return all_outputs.subspan(item * outputs_each, outputs_each);
  }
  [[nodiscard]] bool any_on_host() const;

  /// Calls `work`, whose errors then name the item of a batch.
  template <class Work>
  auto about(int item, const Work& work) const {
    return naming([&] { return is_batch ? fmt::format("item {}: ", item) : std::string(); }, work);
  }

  std::span<const View> all_inputs;
  std::span<const View> all_outputs;
  std::size_t inputs_each;
  std::size_t outputs_each;
  int count = 1;
  bool is_batch = false;
  std::span<const Column> columns{};
};

class BatchState {
 public:
  /// Returns the item's index.
  int add(std::span<const View> inputs, std::span<const View> outputs);
  void set(int item, const Parameter& parameter, std::span<const double> values);
  void set(const Parameter& parameter, const View& rows);
  void clear();

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] Items items() const;

 private:
  Column& column_of(const Parameter& parameter);

  int count_ = 0;
  std::size_t inputs_each_ = 0;
  std::size_t outputs_each_ = 0;
  std::vector<View> inputs_;
  std::vector<View> outputs_;
  std::vector<Column> columns_;
};

/// The values of a graph's parameters for each item: the batch's where it has any, and else the runner's.
class ItemParameters {
 public:
  explicit ItemParameters(const graph::Description& graph) : runners_(graph.parameters), current_(graph.parameters) {}

  void set(const Parameter& parameter, std::span<const double> values);
  /// Throws unless the batch's parameters are the graph's, and those on a device are within the context's memory.
  void start(const Items& items, backend::Context& context);
  /// Of the items that were last started. It lasts until the next call.
  const kernel::ParameterValues& of(int item);

  [[nodiscard]] bool is_empty() const { return current_.entries().empty(); }
  /// Their indices, in order.
  [[nodiscard]] const std::vector<std::size_t>& on_device() const { return on_device_; }

 private:
  [[nodiscard]] std::size_t index_of(const Parameter& parameter) const;

  kernel::ParameterValues runners_;
  kernel::ParameterValues current_;
  std::vector<std::pair<const Column*, std::size_t>> columns_;
  std::vector<std::size_t> on_device_;
};

}  // namespace texflow::execution
