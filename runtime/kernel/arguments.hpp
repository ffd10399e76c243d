#pragma once

#include <cstring>
#include <string_view>

#include "runtime/core/volume.hpp"
#include "runtime/kernel/parameters.hpp"

namespace texflow::kernel {

inline constexpr int setup_threads = 32;

/// Where a value that varies goes in an item's record.
struct Slot {
  int offset = 0;
  bool holds_value = true;  ///< Otherwise, where the value lies.
  int mirror = -1;          ///< For a reserved table: the same in the record of the kernel that reads it.
};

/// Where a strip lies in the whole images.
struct Strip {
  Size input;  ///< The whole first input's size.
  Size result;
  int input_top = 0;  ///< The rows of the whole input above the strip's.
  int top = 0;        ///< The same for the result. A statistic measures `rows` of the whole input from here.
  int rows = 0;
};

/// Takes the values that one stage passes to its kernel text for one item, where each is `$name`.
class Arguments : public OptionReader {
 public:
  enum class Shape : std::uint8_t { scalar, array, table, reserved, device_scalar, device_array };
  struct Value {
    std::string_view name;
    const char* type;
    Shape shape;
    std::span<const std::byte> bytes{};
    std::size_t number = 0;  ///< A reserved table's bytes, or the index of a parameter on the device.
  };

  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;
  virtual ~Arguments() = default;

  [[nodiscard]] Size input_size(std::size_t input = 0) const { return size_at(input + 1); }
  [[nodiscard]] Size output_size() const { return size_at(0); }
  /// Only a stage whose footprint is placed is told of a part. Any other gets its images as if they were whole.
  [[nodiscard]] Strip strip() const {
    return strip_ != nullptr ? *strip_
                             : Strip{.input = input_size(), .result = output_size(), .rows = input_size().height};
  }
  /// Of the input that `Footprint::only_sizes_last` speaks of.
  [[nodiscard]] Size whole_size(std::size_t input) const {
    return strip_ != nullptr ? strip_->input : input_size(input);
  }
  void set_strip(const Strip* strip) { strip_ = strip; }
  /// About how many share the launch.
  [[nodiscard]] int items() const { return items_; }

  void set_int(std::string_view name, int value) { set_scalar(name, "int", value); }
  void set_float(std::string_view name, double value) { set_scalar(name, "float", static_cast<float>(value)); }
  /// For a `Setup` alone.
  void set_double(std::string_view name, double value) { set_scalar(name, "double", value); }
  /// Floats that travel with the launch, for indices known at compile time. The length is baked in.
  void set_array(std::string_view name, std::span<const double> values);
  /// Memory of any length, aligned to 16 bytes, that the kernel sees as a `GLOBAL const` pointer.
  template <class Element>
  void set_table(std::string_view name, const std::vector<Element>& values) {
    put({name, type_name(Element{}), Shape::table, std::as_bytes(std::span(values))});
  }
  /// A texture for `sample_volume`, on a device with `has_volumes`. It must not depend on sizes or parameters.
  virtual void set_volume(std::string_view name, std::shared_ptr<const Volume> volume) = 0;

  /// An option as a float, or as an array of them, wherever its parameter lies. Values on the device were never
  /// checked, so the kernel must stay within its memory whatever they are.
  void pass(std::string_view name, const Number& option);
  void pass(std::string_view name, const Numbers& option);
  void pass_first(std::string_view name, const Numbers& option);

  /// For a variant whose `block` is not always the same: how many groups this item needs.
  void set_groups(Size groups) { groups_ = groups; }

  /// For a `Setup`: `$setup` is called for each index below `count`, which is at least 1.
  void set_work(int count);
  /// For a `Setup`: a table that it writes and its stage reads.
  template <class Element>
  void reserve(std::string_view name, std::size_t count) {
    put({name, type_name(Element{}), Shape::reserved, {}, count * sizeof(Element)});
  }

 protected:
  Arguments(const ParameterValues& parameters, std::span<const Size> sizes, int items)
      : OptionReader(parameters), sizes_(sizes), items_(items) {}

  virtual void put(const Value& value) = 0;

  std::span<const int> size_ids_;  ///< The result's, then the inputs'.
  Size groups_{};
  /// With these, scalars go straight into a record, since a batch sets millions.
  std::byte* record_ = nullptr;
  const Slot* slot_ = nullptr;

 private:
  static const char* type_name(int /*tag*/) { return "int"; }
  static const char* type_name(std::uint32_t /*tag*/) { return "uint"; }
  static const char* type_name(float /*tag*/) { return "float"; }

  [[nodiscard]] Size size_at(std::size_t place) const {
    ask_sizes();
    return sizes_[size_ids_[place]];
  }

  template <class Scalar>
  void set_scalar(std::string_view name, const char* type, Scalar value) {
    if (record_ == nullptr) return put({name, type, Shape::scalar, std::as_bytes(std::span(&value, 1))});
    std::memcpy(record_ + slot_++->offset, &value, sizeof value);
  }
  bool pass_from_device(std::string_view name, const std::optional<Parameter>& parameter, Shape shape);

  std::span<const Size> sizes_;
  int items_;
  const Strip* strip_ = nullptr;
};

}  // namespace texflow::kernel
