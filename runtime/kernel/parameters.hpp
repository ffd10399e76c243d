// The parameters' values for one item, and how stages read their options from them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <texflow/parameter.hpp>
#include <texflow/view.hpp>
#include <vector>

namespace texflow::kernel {

/// What something was computed from: a bit for the sizes, and one for each parameter, which many may have to share.
using Causes = std::uint64_t;
inline constexpr Causes cause_of_sizes = Causes{1} << 63;
constexpr Causes cause_of_parameter(std::size_t index) { return Causes{1} << index % 63; }

class ParameterValues {
 public:
  struct Entry {
    std::uint64_t id = 0;
    std::vector<double> values;
    std::optional<View> rows{};  ///< Device memory with a row of floats for each item, which stands for `values`.
    std::uint64_t stamp = 0;     ///< Of its last change.
  };

  /// With their initial values. They must be in the order in which they were made.
  explicit ParameterValues(std::span<const Parameter> parameters = {});
  static std::shared_ptr<const ParameterValues> none();

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// Nothing for a parameter of another graph.
  [[nodiscard]] std::optional<std::size_t> index_of(const Parameter& parameter) const;
  [[nodiscard]] bool on_device(const std::optional<Parameter>& parameter) const;

  void set(std::size_t index, std::span<const double> values);
  void set_rows(std::size_t index, const std::optional<View>& rows) { entries_[index].rows = rows; }

  /// It grows with every change.
  [[nodiscard]] std::uint64_t stamp() const { return stamp_; }
  /// Those on the device always count.
  [[nodiscard]] Causes changed_since(std::uint64_t stamp) const;

 private:
  std::vector<Entry> entries_;
  std::uint64_t stamp_ = 0;
};

/// Gives options their values for one item, and remembers what was asked for.
class OptionReader {
 public:
  /// By default, every parameter has its initial values.
  explicit OptionReader(const ParameterValues& parameters = *ParameterValues::none()) : parameters_(parameters) {}

  /// Throws for a parameter that lies on the device, where only `Arguments::pass` reaches it.
  [[nodiscard]] double value(const Number& option) const;
  [[nodiscard]] const std::vector<double>& values(const Numbers& option) const;

  /// Not 0 once a parameter or a size was asked for.
  [[nodiscard]] Causes asked() const { return asked_; }

 protected:
  /// Null for an option that has its initial values.
  [[nodiscard]] const ParameterValues::Entry* ask(const std::optional<Parameter>& parameter) const;
  void ask_sizes() const { asked_ |= cause_of_sizes; }
  void forget() { asked_ = 0; }
  [[nodiscard]] const ParameterValues& parameters() const { return parameters_; }

 private:
  [[nodiscard]] const std::vector<double>* on_host(const std::optional<Parameter>& parameter) const;

  const ParameterValues& parameters_;
  mutable Causes asked_ = 0;
};

}  // namespace texflow::kernel
