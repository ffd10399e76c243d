#include "runtime/kernel/parameters.hpp"

#include <algorithm>

#include "runtime/core/errors.hpp"
#include "runtime/core/internals.hpp"

namespace texflow::kernel {

ParameterValues::ParameterValues(std::span<const Parameter> parameters) {
  for (const Parameter& parameter : parameters)
    entries_.push_back({Internals::identity(parameter), parameter.initial()});
}

std::shared_ptr<const ParameterValues> ParameterValues::none() {
  static const auto empty = std::make_shared<const ParameterValues>();
  return empty;
}

std::optional<std::size_t> ParameterValues::index_of(const Parameter& parameter) const {
  const std::uint64_t id = Internals::identity(parameter);
  const auto found = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
  if (found == entries_.end() || found->id != id) return {};
  return found - entries_.begin();
}

bool ParameterValues::on_device(const std::optional<Parameter>& parameter) const {
  const auto index = parameter ? index_of(*parameter) : std::nullopt;
  return index && entries_[*index].rows;
}

void ParameterValues::set(std::size_t index, std::span<const double> values) {
  Entry& entry = entries_[index];
  if (std::ranges::equal(entry.values, values)) return;
  std::ranges::copy(values, entry.values.begin());
  entry.stamp = ++stamp_;
}

Causes ParameterValues::changed_since(std::uint64_t stamp) const {
  Causes changed = 0;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    if (entries_[index].stamp > stamp || entries_[index].rows) changed |= cause_of_parameter(index);
  }
  return changed;
}

const ParameterValues::Entry* OptionReader::ask(const std::optional<Parameter>& parameter) const {
  if (!parameter) return nullptr;
  const auto index = parameters_.index_of(*parameter);
  asked_ |= cause_of_parameter(index.value_or(0));
  return index ? &parameters_.entries()[*index] : nullptr;
}

const std::vector<double>* OptionReader::on_host(const std::optional<Parameter>& parameter) const {
  const ParameterValues::Entry* entry = ask(parameter);
  if (entry == nullptr || !parameter) return nullptr;
  if (entry->rows) {
    fail(ErrorKind::unsupported,
         "parameter {}: it lies in device memory, but stands for an option that the host must know; set it on the host",
         parameter->name());
  }
  return &entry->values;
}

double OptionReader::value(const Number& option) const {
  const std::vector<double>* set = on_host(option.parameter());
  return set == nullptr ? option.initial() : set->front();
}

const std::vector<double>& OptionReader::values(const Numbers& option) const {
  const std::vector<double>* set = on_host(option.parameter());
  return set == nullptr ? option.initial() : *set;
}

}  // namespace texflow::kernel
