#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace texflow {

/// The values that a parameter may take, ends included. Kernels are built for all of them, so a sigma needs a
/// `max`.
struct Range {
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
};

/// One or more numbers that may change from run to run without compiling. `Graph::parameter` makes it, and
/// `Runner::set` changes it for one runner. In another graph it is a constant with its initial values.
/// It is immutable, copies name the same parameter, and threads may share it.
class Parameter {
 public:
  /// For messages. It need not be unique.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<double>& initial() const { return initial_; }
  [[nodiscard]] Range range() const { return range_; }

 private:
  friend class Graph;
  friend struct Internals;
  Parameter() = default;
  std::string name_;
  std::vector<double> initial_;
  Range range_;
  std::uint64_t id_ = 0;  // Unique in the process.
};

/// An option that is a number, 0 by default, or a parameter with one value. It owns what it holds.
class Number {
 public:
  Number(double value = 0) : initial_(value) {}
  Number(const Parameter& parameter) : initial_(parameter.initial().front()), parameter_(parameter) {}

  /// The number, or the parameter's initial one.
  [[nodiscard]] double initial() const { return initial_; }
  [[nodiscard]] const std::optional<Parameter>& parameter() const { return parameter_; }

 private:
  double initial_;
  std::optional<Parameter> parameter_;
};

/// An option that is a list of numbers, empty by default, or a parameter. It owns what it holds.
class Numbers {
 public:
  Numbers() = default;
  Numbers(double value) : initial_{value} {}
  Numbers(std::initializer_list<double> values) : initial_(values) {}
  Numbers(std::vector<double> values) : initial_(std::move(values)) {}
  Numbers(const Parameter& parameter) : initial_(parameter.initial()), parameter_(parameter) {}

  /// The numbers, or the parameter's initial ones.
  [[nodiscard]] const std::vector<double>& initial() const { return initial_; }
  [[nodiscard]] const std::optional<Parameter>& parameter() const { return parameter_; }

 private:
  std::vector<double> initial_;
  std::optional<Parameter> parameter_;
};

}  // namespace texflow
