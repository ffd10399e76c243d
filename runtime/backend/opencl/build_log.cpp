#include "runtime/backend/opencl/build_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace texflow::backend::opencl {
namespace {

/// Removes a number from the front. 0 if there is none.
int take_number(std::string_view& text) {
  int number = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
  return number;
}

/// The text between the quotes, in which every escape is three octal digits.
std::string quoted_name(std::string_view text) {
  std::string name;
  for (std::size_t at = text.find('"') + 1; at + 1 < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '\\' && at + 4 < text.size())
      at = std::from_chars(&text[at + 1], &text[at + 4], byte, 8).ptr - text.data() - 1;
    name += static_cast<char>(byte);
  }
  return name;
}

std::string named_line(std::string_view source, int line) {
  constexpr std::string_view directive = "#line ";
  std::string place = fmt::format("<kernel>:{}", line);
  for (int current = 1; current < line && !source.empty(); ++current) {
    std::string_view text = source.substr(0, source.find('\n'));
    source.remove_prefix(std::min(text.size() + 1, source.size()));
    if (!text.starts_with(directive)) continue;
    text.remove_prefix(directive.size());
    const int next = take_number(text);
    place = fmt::format("{}:{}", quoted_name(text), next + line - current - 1);
  }
  return place;
}

}  // namespace

std::string with_named_lines(std::string_view log, std::string_view source) {
  constexpr std::string_view mark = "<kernel>:";
  std::string named;
  for (auto at = log.find(mark); at != std::string_view::npos; at = log.find(mark)) {
    named += log.substr(0, at);
    log.remove_prefix(at + mark.size());
    const int line = take_number(log);
    named += line == 0 ? std::string(mark) : named_line(source, line);
  }
  return named.append(log);
}

}  // namespace texflow::backend::opencl
