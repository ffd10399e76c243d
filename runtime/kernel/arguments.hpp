#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <texflow/parameter.hpp>
#include <vector>

#include "runtime/core/volume.hpp"

namespace texflow::kernel {

/// Values by parameter id. A parameter that is not here has its initial value.
using ParameterValues = std::map<std::uint64_t, std::vector<double>>;

/// Collects the values that one stage passes to its kernel text, where each is `$name`.
class Arguments {
 public:
  enum class Shape : std::uint8_t { scalar, array, table };
  struct Entry {
    std::string name;
    const char* type;
    Shape shape;
    std::vector<std::byte> bytes;
  };

  explicit Arguments(const ParameterValues& parameters) : parameters_(parameters) {}

  /// An option's value in this run.
  [[nodiscard]] double value(const Number& option) const;
  [[nodiscard]] const std::vector<double>& values(const Numbers& option) const;

  void set_int(std::string name, int value) { add(std::move(name), Shape::scalar, std::span<const int>(&value, 1)); }
  void set_float(std::string name, double value);
  /// Floats that travel with the launch, for indices known at compile time. The length is baked in.
  void set_array(std::string name, std::span<const double> values);
  /// Memory of any length, aligned to 16 bytes, that the kernel sees as a `GLOBAL const` pointer.
  template <class Value>
  void set_table(std::string name, const std::vector<Value>& values) {
    add(std::move(name), Shape::table, std::span<const Value>(values));
  }

  /// A texture for `sample_volume`, on a device with `has_volumes`. Pass the same one each time: a runner uploads it
  /// once.
  void set_volume(std::string name, std::shared_ptr<const Volume> volume) {
    volumes_[std::move(name)] = std::move(volume);
  }

  [[nodiscard]] const auto& volumes() const { return volumes_; }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// Whether any option that was asked for is a parameter.
  [[nodiscard]] bool variable() const { return variable_; }

 private:
  static const char* type_name(const int* /*tag*/) { return "int"; }
  static const char* type_name(const std::uint32_t* /*tag*/) { return "uint"; }
  static const char* type_name(const float* /*tag*/) { return "float"; }

  template <class Value>
  void add(std::string name, Shape shape, std::span<const Value> values) {
    const auto bytes = std::as_bytes(values);
    entries_.push_back({std::move(name), type_name(values.data()), shape, {bytes.begin(), bytes.end()}});
  }

  const ParameterValues& parameters_;
  std::vector<Entry> entries_;
  std::map<std::string, std::shared_ptr<const Volume>> volumes_;
  mutable bool variable_ = false;
};

}  // namespace texflow::kernel
