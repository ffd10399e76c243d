// Arrays of any framework, as pointers, shapes and strides.
#pragma once

#include <fmt/ranges.h>
#include <nanobind/ndarray.h>

#include <span>

#include "apps/python/native/binding.hpp"

namespace texflow::python {

/// `Depth`, and the doubles that OpenCV's functions take.
enum class Sample : std::uint8_t { u8, u16, s16, f16, f32, bf16, s32, f64 };
constexpr Sample sample_of(Depth depth) { return static_cast<Sample>(depth); }
constexpr int bytes_of(Sample sample) { return sample == Sample::f64 ? 8 : sample_bytes(static_cast<Depth>(sample)); }
/// As the frameworks spell it.
const char* name_of(Sample sample);

struct Framework;

/// It keeps the array alive, and needs the GIL.
class Array {
 public:
  static constexpr int host = -1;

  enum class Access : std::uint8_t { read, write };
  explicit Array(nb::handle object, Access access = Access::read);

  /// A new array of the framework and the device of this one.
  [[nodiscard]] Array new_like(std::span<const std::int64_t> shape, Sample sample) const;
  /// A contiguous copy, which the framework makes on its current stream.
  [[nodiscard]] Array packed() const;
  void assign(const Array& source) const;
  /// Makes the framework give the driver back what it has cached on the array's GPU.
  void free_cached_memory() const;
  /// The framework's current stream on the array's GPU.
  [[nodiscard]] CUstream_st* stream() const;

  [[nodiscard]] const nb::object& object() const { return object_; }
  [[nodiscard]] std::byte* data() const { return data_; }
  /// The CUDA device's number, or `host`.
  [[nodiscard]] int gpu() const { return gpu_; }
  [[nodiscard]] Sample sample() const { return sample_; }
  [[nodiscard]] std::span<const std::int64_t> shape() const { return {shape_.data(), rank_}; }
  /// In bytes.
  [[nodiscard]] std::int64_t stride(std::size_t axis) const { return strides_[axis]; }
  [[nodiscard]] bool same_framework(const Array& other) const { return framework_ == other.framework_; }
  [[nodiscard]] bool may_overlap(const Array& other) const;

 private:
  void describe(const nb::dlpack::dltensor& tensor);
  [[nodiscard]] bool is_packed() const;

  nb::object object_;
  const Framework* framework_;
  nb::ndarray<nb::ro> exported_;
  std::byte* data_ = nullptr;
  int gpu_ = host;
  Sample sample_ = Sample::u8;
  std::size_t rank_ = 0;
  std::array<std::int64_t, 4> shape_{};
  std::array<std::int64_t, 4> strides_{};
};

/// Formats as Python prints a shape, and only when a message needs it.
struct ShapeText {
  std::span<const std::int64_t> sides;
};

}  // namespace texflow::python

template <>
struct fmt::formatter<texflow::python::ShapeText> : fmt::formatter<std::string_view> {
  auto format(const texflow::python::ShapeText& shape, format_context& context) const {
    return fmt::format_to(context.out(), "({}{})", fmt::join(shape.sides, ", "), shape.sides.size() == 1 ? "," : "");
  }
};
