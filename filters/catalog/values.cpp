#include "filters/catalog/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "filters/catalog/spellings.hpp"
#include "filters/catalog/words.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::text {
namespace {

using NumberRows = std::vector<std::vector<double>>;

template <class Type>
std::optional<Type> read_exactly(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  Type value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  require(error != std::errc::result_out_of_range, "{} is out of range", in_quotes(text));
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::vector<int> read_integers(std::string_view text, std::string_view separators, std::string_view expected) {
  std::vector<int> values;
  for (const auto part : split(text, separators)) {
    const auto value = read_exactly<int>(part);
    if (!value) fail(ErrorKind::invalid_argument, "expected {}, not {}", expected, in_quotes(text));
    values.push_back(*value);
  }
  return values;
}

// A decimal number, or a fraction such as 1/16.
double read_real(std::string_view text, const ValueContext& context) {
  const std::size_t slash = text.find('/');
  const auto numerator = read_exactly<double>(trimmed(text.substr(0, slash)));
  const auto denominator =
      slash == std::string_view::npos ? 1.0 : read_exactly<double>(trimmed(text.substr(slash + 1)));
  if (!numerator || !denominator || !std::isfinite(*denominator) || !std::isfinite(*numerator / *denominator)) {
    fail(ErrorKind::invalid_argument, "expected a number{}, not {}",
         text.find(',') == std::string_view::npos ? "" : " (with a point for decimals)", in_quotes(text));
  }
  return *numerator / *denominator * context.unit;
}

std::vector<double> read_reals(std::string_view text, std::string_view separators, const ValueContext& context) {
  std::vector<double> values;
  for (const auto part : split(text, separators)) values.push_back(read_real(part, context));
  return values;
}

std::string show_reals(const std::vector<double>& values) { return fmt::format("{}", fmt::join(values, ",")); }

}  // namespace

std::vector<std::string> split_choices(std::string_view names) {
  const auto parts = split(names, "|");
  return {parts.begin(), parts.end()};
}

int parse_choice(std::string_view value, std::string_view names) {
  const auto choices = split_choices(names);
  const auto found = find_spelled(NameKind::choice, value, choices);
  if (!found) {
    fail(ErrorKind::invalid_argument, "{} is not a choice; {}", in_quotes(value), suggest(value, choices));
  }
  return static_cast<int>(*found);
}

template <class Type>
Type Value<Type>::parse(std::string_view text, const ValueContext& context) {
  if constexpr (std::is_same_v<Type, bool>) {
    return parse_choice(text, "false|true|no|yes|off|on|0|1") % 2 == 1;
  } else if constexpr (std::is_same_v<Type, int>) {
    return read_integers(text, "", "a whole number").front();
  } else if constexpr (std::is_same_v<Type, double> || std::is_same_v<Type, Number>) {
    return read_real(text, context);
  } else if constexpr (std::is_same_v<Type, Numbers>) {
    return read_reals(text, ",;", context);
  } else if constexpr (std::is_same_v<Type, std::vector<int>>) {
    return read_integers(text, ",", "whole numbers");
  } else if constexpr (std::is_same_v<Type, NumberRows>) {
    if (text.ends_with(';')) text.remove_suffix(1);
    NumberRows rows;
    for (const auto row : split(text, ";")) rows.push_back(read_reals(row, ",", context));
    return rows;
  } else if constexpr (std::is_same_v<Type, Size>) {
    constexpr std::string_view expected = "a size such as 640x480, or one number for a square";
    const auto sides = read_integers(text, "xX", expected);
    require(sides.size() <= 2, "expected {}, not {}", expected, in_quotes(text));
    return {sides.front(), sides.back()};
  } else if constexpr (std::is_same_v<Type, Point>) {
    const auto place = read_integers(text, ",", "X,Y");
    require(place.size() == 2, "expected X,Y, not {}", in_quotes(text));
    return {place[0], place[1]};
  } else if constexpr (std::is_same_v<Type, Margin>) {
    constexpr std::string_view expected = "one number, X,Y or LEFT,TOP,RIGHT,BOTTOM";
    const auto sides = read_integers(text, ",", expected);
    const std::size_t count = sides.size();
    require(count <= 2 || count == 4, "expected {}, not {}", expected, in_quotes(text));
    return {sides[0], sides[1 % count], sides[2 % count], sides[3 % count]};
  } else if constexpr (std::is_same_v<Type, std::filesystem::path>) {
    require(!text.empty(), "expected the path of a file");
    auto path = context.directory / text;
    if (context.files != nullptr) context.files->push_back(path);
    return path;
  } else {
    return std::string(text);
  }
}

template <class Type>
KeyType Value<Type>::type() {
  if (std::is_same_v<Type, bool>) return KeyType::boolean;
  if (std::is_same_v<Type, int>) return KeyType::integer;
  if (std::is_same_v<Type, double> || std::is_same_v<Type, Number>) return KeyType::number;
  if (std::is_same_v<Type, Numbers> || std::is_same_v<Type, std::vector<int>>) return KeyType::numbers;
  if (std::is_same_v<Type, NumberRows>) return KeyType::rows;
  if (std::is_same_v<Type, Size>) return KeyType::size;
  if (std::is_same_v<Type, Point>) return KeyType::point;
  if (std::is_same_v<Type, Margin>) return KeyType::margin;
  return std::is_same_v<Type, std::filesystem::path> ? KeyType::path : KeyType::text;
}

template <class Type>
std::string Value<Type>::syntax() {
  constexpr std::array by_type{
      "true|false", "N",    "NUMBER", "A,B,...", "A,B,...;C,D,...", "WxH", "X,Y", "LEFT,TOP,RIGHT,BOTTOM",
      "",           "TEXT", "PATH"};
  return by_type.at(static_cast<std::size_t>(type()));
}

template <class Type>
std::string Value<Type>::show(const Type& value) {
  if constexpr (std::is_same_v<Type, Number>) {
    return Value<double>::show(value.initial());
  } else if constexpr (std::is_same_v<Type, Numbers>) {
    return show_reals(value.initial());
  } else if constexpr (std::is_same_v<Type, std::vector<int>>) {
    return show_reals({value.begin(), value.end()});
  } else if constexpr (std::is_same_v<Type, NumberRows>) {
    std::string rows;
    for (const auto& row : value) rows += (rows.empty() ? "" : ";") + show_reals(row);
    return rows;
  } else if constexpr (std::is_same_v<Type, Size>) {
    return value == Size{} ? "" : to_string(value);
  } else if constexpr (std::is_same_v<Type, Point>) {
    return fmt::format("{},{}", value.x, value.y);
  } else if constexpr (std::is_same_v<Type, Margin>) {
    return value == Margin{} ? "" : fmt::format("{},{},{},{}", value.left, value.top, value.right, value.bottom);
  } else if constexpr (std::is_same_v<Type, std::filesystem::path>) {
    return value.string();
  } else {
    return fmt::format("{}", value);
  }
}

template struct Value<bool>;
template struct Value<int>;
template struct Value<double>;
template struct Value<Number>;
template struct Value<Numbers>;
template struct Value<std::vector<int>>;
template struct Value<NumberRows>;
template struct Value<Size>;
template struct Value<Point>;
template struct Value<Margin>;
template struct Value<std::string>;
template struct Value<std::filesystem::path>;

int parse_integer(std::string_view value) { return Value<int>::parse(value, {}); }
double parse_number(std::string_view value) { return Value<double>::parse(value, {}); }
Size parse_size(std::string_view value) { return Value<Size>::parse(value, {}); }

}  // namespace texflow::text
