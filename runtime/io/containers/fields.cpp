#include "runtime/io/containers/fields.hpp"

#include <array>
#include <cmath>

namespace texflow::io {
namespace {

double element_at(const Field& field, std::size_t offset) {
  const std::uint64_t bits = little_at(field.value, offset, element_bytes(field.type));
  const auto low = static_cast<std::uint32_t>(bits);
  const auto high = static_cast<std::uint32_t>(bits >> 32);
  switch (field.type) {
    case field_type::fraction: return high == 0 ? 0 : static_cast<double>(low) / high;
    case 6: return static_cast<std::int8_t>(bits);
    case 8: return static_cast<std::int16_t>(bits);
    case field_type::s32: return static_cast<std::int32_t>(bits);
    case 10:
      return high == 0 ? 0 : static_cast<double>(static_cast<std::int32_t>(low)) / static_cast<std::int32_t>(high);
    case 11: return std::bit_cast<float>(low);
    case field_type::f64: return std::bit_cast<double>(bits);
    case field_type::s64: return static_cast<double>(static_cast<std::int64_t>(bits));
    default: return static_cast<double>(bits);
  }
}

const Field* numeric_field(const Fields& fields, std::uint16_t tag) {
  const auto found = fields.find(tag);
  const bool numeric =
      found != fields.end() && found->second.type != field_type::text && element_bytes(found->second.type) != 0;
  return numeric ? &found->second : nullptr;
}

/// The nearest whose parts fit in 32 bits, by continued fractions. The numerator is the low half.
std::uint64_t fraction_bits(double number) {
  constexpr double largest = 0xffffffff;
  std::array<double, 2> above{0, 1};
  std::array<double, 2> below{1, 0};
  double rest = number > 0 ? std::min(number, largest) : 0;
  while (below[1] == 0 || std::abs(above[1] / below[1] - number) > 1e-12 * number) {
    const double whole = std::floor(rest);
    if (!(whole * above[1] + above[0] <= largest && whole * below[1] + below[0] <= largest)) break;
    above = {above[1], whole * above[1] + above[0]};
    below = {below[1], whole * below[1] + below[0]};
    if (rest == whole) break;
    rest = 1 / (rest - whole);
  }
  return static_cast<std::uint64_t>(above[1]) | static_cast<std::uint64_t>(below[1]) << 32;
}

}  // namespace

int element_bytes(std::uint16_t type) {
  constexpr std::array<std::uint8_t, 19> sizes = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
  constexpr std::uint16_t utf8 = 129;  // From EXIF 3.
  return type < sizes.size() ? sizes[type] : type == utf8 ? 1 : 0;
}

std::vector<double> numbers_of(const Fields& fields, std::uint16_t tag) {
  std::vector<double> numbers;
  const Field* field = numeric_field(fields, tag);
  for (std::size_t at = 0; field != nullptr && at < field->value.size(); at += element_bytes(field->type)) {
    numbers.push_back(element_at(*field, at));
  }
  return numbers;
}

double number_of(const Fields& fields, std::uint16_t tag, double absent) {
  const Field* field = numeric_field(fields, tag);
  return field != nullptr ? element_at(*field, 0) : absent;
}

std::uint64_t as_count(double number) {
  return number >= 0 && number < 0x1p53 ? static_cast<std::uint64_t>(number) : 0;
}

std::uint64_t count_of(const Fields& fields, std::uint16_t tag, std::uint64_t absent) {
  return as_count(number_of(fields, tag, static_cast<double>(absent)));
}

std::string_view text_of(const Fields& fields, std::uint16_t tag) {
  const auto found = fields.find(tag);
  return found == fields.end() ? std::string_view() : terminated(found->second.value);
}

Field number_field(std::uint16_t type, const std::vector<double>& numbers) {
  Field field{type};
  for (const double number : numbers) {
    const std::uint64_t bits = type == field_type::f64        ? std::bit_cast<std::uint64_t>(number)
                               : type == field_type::fraction ? fraction_bits(number)
                                                              : static_cast<std::uint64_t>(std::llround(number));
    append_number(field.value, element_bytes(type), bits, std::endian::little);
  }
  return field;
}

Field text_field(std::string_view text) {
  Field field{field_type::text, copy_of(as_bytes(text))};
  field.value.push_back(0);
  return field;
}

Bytes take_field(Fields& fields, std::uint16_t tag) {
  auto node = fields.extract(tag);
  return node ? std::move(node.mapped().value) : Bytes{};
}

bool erase_fields(Fields& fields, std::initializer_list<std::uint16_t> tags) {
  std::size_t erased = 0;
  for (const std::uint16_t tag : tags) erased += fields.erase(tag);
  return erased > 0;
}

}  // namespace texflow::io
