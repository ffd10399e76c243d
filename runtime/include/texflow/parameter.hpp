#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace texflow {

/// The values that a parameter may take. A kernel is sized for the largest, so a sigma needs a `max`.
struct Range {
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
};

/// One or more numbers that may change from run to run without compiling. `Graph::parameter` makes it.
class Parameter {
 public:
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<double>& initial() const { return initial_; }
  [[nodiscard]] Range range() const { return range_; }
  /// Unique in the process.
  [[nodiscard]] std::uint64_t id() const { return id_; }

 private:
  friend class Graph;
  Parameter() = default;
  std::string name_;
  std::vector<double> initial_;
  Range range_;
  std::uint64_t id_ = 0;
};

/// An option that is a number or a parameter.
class Number {
 public:
  Number(double value = 0) : initial_(value) {}
  Number(const Parameter& parameter) : initial_(parameter.initial().front()), parameter_(parameter) {}

  [[nodiscard]] double initial() const { return initial_; }
  [[nodiscard]] const std::optional<Parameter>& parameter() const { return parameter_; }

 private:
  double initial_;
  std::optional<Parameter> parameter_;
};

/// An option that is a list of numbers or a parameter.
class Numbers {
 public:
  Numbers() = default;
  Numbers(double value) : initial_{value} {}
  Numbers(std::initializer_list<double> values) : initial_(values) {}
  Numbers(std::vector<double> values) : initial_(std::move(values)) {}
  Numbers(const Parameter& parameter) : initial_(parameter.initial()), parameter_(parameter) {}

  [[nodiscard]] const std::vector<double>& initial() const { return initial_; }
  [[nodiscard]] const std::optional<Parameter>& parameter() const { return parameter_; }

 private:
  std::vector<double> initial_;
  std::optional<Parameter> parameter_;
};

}  // namespace texflow
