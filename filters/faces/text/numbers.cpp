#include "filters/faces/text/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "filters/catalog/words.hpp"

namespace texflow::text {
namespace {

// Blanks separate the numbers of a row that has no comma.
std::string plain_row(std::string_view row, std::string_view separator) {
  while (row.starts_with(',')) row = trimmed(row.substr(1));
  if (row.ends_with(',')) row = trimmed(row.substr(0, row.size() - 1));
  const bool has_commas = row.find(',') != std::string_view::npos;
  auto numbers = split(row, has_commas ? "," : " \t");
  if (!has_commas) std::erase(numbers, "");
  return fmt::format("{}", fmt::join(numbers, separator));
}

}  // namespace

std::string in_ascii(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    std::size_t length = 1;
    char next = text.front();
    for (const auto& [sign, ascii] : {std::pair(minus_sign, '-'), {"\xC3\x97", 'x'}, {"\xC2\xA0", ' '}}) {
      if (!text.starts_with(sign)) continue;
      length = sign.size();
      next = ascii;
    }
    plain += next;
    text.remove_prefix(length);
  }
  return plain;
}

std::string plain_numbers(std::string_view value, KeyType type) {
  if (type == KeyType::text || type == KeyType::path) return std::string(value);
  std::string text = in_ascii(value);
  const bool is_list = type == KeyType::numbers || type == KeyType::rows;
  const bool has_brackets = text.starts_with('[') || text.starts_with('(');
  const bool has_lines = text.find('\n') != std::string::npos;
  const bool has_spaced_rows = is_list && text.find(';') != std::string::npos &&
                               text.find_first_of(",/") == std::string::npos && text.find(' ') != std::string::npos;
  if (!has_brackets && !(is_list && has_lines) && !has_spaced_rows) return text;

  // Within inner brackets, a row may be wrapped.
  int open = 0;
  for (char& c : text) {
    open += c == '[' || c == '(' ? 1 : c == ']' || c == ')' ? -1 : 0;
    if (open > 1 && (c == '\n' || c == '\r')) c = ' ';
  }
  std::vector<std::string> rows;
  for (const std::string_view row : split(text, "[]();\r\n")) {
    if (std::string plain = plain_row(row, type == KeyType::size ? "x" : ","); !plain.empty()) rows.push_back(plain);
  }
  return fmt::format("{}", fmt::join(rows, is_list ? ";" : ","));
}

}  // namespace texflow::text
