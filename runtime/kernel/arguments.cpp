#include "runtime/kernel/arguments.hpp"

#include "runtime/core/numbers.hpp"

namespace texflow::kernel {

void Arguments::set_array(std::string_view name, std::span<const double> values) {
  thread_local std::vector<float> narrow;
  narrow.assign(values.begin(), values.end());
  put({name, "float", Shape::array, std::as_bytes(std::span(narrow))});
}

bool Arguments::pass_from_device(std::string_view name, const std::optional<Parameter>& parameter, Shape shape) {
  const ParameterValues::Entry* entry = ask(parameter);
  if (entry == nullptr || !entry->rows) return false;
  put({name, "float", shape, {}, static_cast<std::size_t>(entry - parameters().entries().data())});
  return true;
}

void Arguments::pass(std::string_view name, const Number& option) {
  if (!pass_from_device(name, option.parameter(), Shape::device_scalar)) set_float(name, value(option));
}

void Arguments::pass(std::string_view name, const Numbers& option) {
  if (!pass_from_device(name, option.parameter(), Shape::device_array)) set_array(name, values(option));
}

void Arguments::pass_first(std::string_view name, const Numbers& option) {
  if (!pass_from_device(name, option.parameter(), Shape::device_scalar)) set_float(name, values(option).front());
}

void Arguments::set_work(int count) {
  set_int("work", count);
  set_groups({divide_up(count, setup_threads), 1});
}

}  // namespace texflow::kernel
