#include "runtime/kernel/arguments.hpp"

#include "runtime/core/internals.hpp"

namespace texflow::kernel {

double Arguments::value(const Number& option) const {
  variable_ = variable_ || option.parameter();
  const auto found =
      option.parameter() ? parameters_.find(Internals::identity(*option.parameter())) : parameters_.end();
  return found == parameters_.end() ? option.initial() : found->second.front();
}

const std::vector<double>& Arguments::values(const Numbers& option) const {
  variable_ = variable_ || option.parameter();
  const auto found =
      option.parameter() ? parameters_.find(Internals::identity(*option.parameter())) : parameters_.end();
  return found == parameters_.end() ? option.initial() : found->second;
}

void Arguments::set_float(std::string name, double value) {
  const auto narrow = static_cast<float>(value);
  add(std::move(name), Shape::scalar, std::span(&narrow, 1));
}

void Arguments::set_array(std::string name, std::span<const double> values) {
  const std::vector<float> narrow(values.begin(), values.end());
  add(std::move(name), Shape::array, std::span(narrow));
}

}  // namespace texflow::kernel
