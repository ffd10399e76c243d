#include "runtime/execution/items.hpp"

#include <algorithm>

#include "runtime/backend/transfer.hpp"
#include "runtime/core/host_rows.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/limits.hpp"

namespace texflow::execution {
namespace {

void check_rows(const Parameter& parameter, const View& rows, int items) {
  const Size wanted{static_cast<int>(parameter.initial().size()), items};
  require(rows.format() == Format::f32x1 && rows.size() == wanted && !is_tiled(rows.memory()),
          "parameter {}: its rows must be {} f32x1 in linear memory, a row for each item, not {} {}", parameter.name(),
          wanted, rows.size(), rows.format());
}

}  // namespace

bool Items::any_on_host() const {
  const auto is_on_host = [](const View& view) { return view.memory() == Memory::host; };
  return std::ranges::any_of(all_inputs, is_on_host) || std::ranges::any_of(all_outputs, is_on_host);
}

int BatchState::add(std::span<const View> inputs, std::span<const View> outputs) {
  if (count_ == 0) {
    inputs_each_ = inputs.size();
    outputs_each_ = outputs.size();
  }
  require(inputs.size() == inputs_each_ && outputs.size() == outputs_each_,
          "item {}: it has {} inputs and {} outputs, but those before it have {} and {}", count_, inputs.size(),
          outputs.size(), inputs_each_, outputs_each_);
  if (count_ == limits::batch_items) fail(ErrorKind::limit, "a batch has at most {} items", limits::batch_items);
  for (const View& view : inputs) inputs_.push_back(view);
  for (const View& view : outputs) outputs_.push_back(view);
  return count_++;
}

Column& BatchState::column_of(const Parameter& parameter) {
  for (Column& column : columns_) {
    if (Internals::identity(column.parameter) == Internals::identity(parameter)) return column;
  }
  const auto unused = std::ranges::find_if_not(columns_, &Column::is_used);
  if (unused == columns_.end()) return columns_.emplace_back(Column{parameter});
  unused->parameter = parameter;
  return *unused;
}

void BatchState::set(int item, const Parameter& parameter, std::span<const double> values) {
  naming([&] { return fmt::format("item {}: ", item); }, [&] { graph::check_values(parameter, values); });
  Column& column = column_of(parameter);
  require(!column.rows, "item {}: parameter {}: the batch already has it in device memory", item, parameter.name());
  if (std::ssize(column.is_set) <= item) {
    column.values.resize((item + 1) * values.size());
    column.is_set.resize(item + 1);
  }
  column.is_set[item] = 1;
  std::ranges::copy(values, &column.values[item * values.size()]);
}

void BatchState::set(const Parameter& parameter, const View& rows) {
  check_rows(parameter, rows, count_);
  Column& column = column_of(parameter);
  column.is_set.clear();
  column.rows.reset();
  if (rows.memory() != Memory::host) {
    column.rows = Internals::without_margin(rows);
    return;
  }
  std::vector<double> values(parameter.initial().size());
  for (int item = 0; item < count_; ++item) {
    std::copy_n(reinterpret_cast<const float*>(host_row(rows, item)), values.size(), values.begin());
    set(item, parameter, values);
  }
}

void BatchState::clear() {
  count_ = 0;
  inputs_.clear();
  outputs_.clear();
  for (Column& column : columns_) {
    column.is_set.clear();
    column.rows.reset();
  }
}

Items BatchState::items() const {
  Items items(inputs_, outputs_);
  items.inputs_each = inputs_each_;
  items.outputs_each = outputs_each_;
  items.count = count_;
  items.is_batch = true;
  items.columns = columns_;
  return items;
}

std::size_t ItemParameters::index_of(const Parameter& parameter) const {
  const std::optional<std::size_t> index = current_.index_of(parameter);
  if (!index) fail(ErrorKind::invalid_argument, "parameter {}: it does not belong to this pipeline", parameter.name());
  return *index;
}

void ItemParameters::set(const Parameter& parameter, std::span<const double> values) {
  const std::size_t index = index_of(parameter);
  graph::check_values(parameter, values);
  runners_.set(index, values);
}

void ItemParameters::start(const Items& items, backend::Context& context) {
  columns_.clear();
  on_device_.clear();
  for (std::size_t index = 0; const auto& entry : runners_.entries()) {
    current_.set(index, entry.values);
    current_.set_rows(index++, {});
  }
  for (const Column& column : items.columns) {
    if (!column.is_used()) continue;
    const std::size_t index = index_of(column.parameter);
    if (!column.rows) {
      columns_.emplace_back(&column, index);
      continue;
    }
    const View& rows = *column.rows;
    check_rows(column.parameter, rows, items.count);
    naming([&] { return fmt::format("parameter {}: ", column.parameter.name()); },
           [&] { backend::inspect(context, rows, false); });
    current_.set_rows(index, rows);
    on_device_.insert(std::ranges::upper_bound(on_device_, index), index);
  }
}

const kernel::ParameterValues& ItemParameters::of(int item) {
  for (const auto& [column, index] : columns_) {
    const std::span<const double> usual = runners_.entries()[index].values;
    const bool is_own = item < std::ssize(column->is_set) && column->is_set[item] != 0;
    current_.set(index, is_own ? std::span(column->values).subspan(item * usual.size(), usual.size()) : usual);
  }
  return current_;
}

}  // namespace texflow::execution
