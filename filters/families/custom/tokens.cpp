#include "filters/families/custom/tokens.hpp"

#include <algorithm>

#include "runtime/core/errors.hpp"

namespace texflow::custom {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_name(char c) { return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// The bytes of space or comment at the front.
std::size_t gap_length(std::string_view rest, const Source& source, int line) {
  if (rest.starts_with("//")) return std::min(rest.find_first_of("\r\n"), rest.size());
  if (!rest.starts_with("/*")) return std::min(rest.find_first_not_of(" \t\r\n\f\v"), rest.size());
  const std::size_t end = rest.find("*/", 2);
  if (end == std::string_view::npos) fail_at_line(source, line, "this comment never ends");
  return end + 2;
}

Token front_token(std::string_view rest, const Source& source, int line) {
  const char first = rest.front();
  if (is_digit(first) || (first == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    std::size_t end = 1;
    const auto is_exponent_sign = [&] {
      return (rest[end] == '+' || rest[end] == '-') && (rest[end - 1] == 'e' || rest[end - 1] == 'E');
    };
    while (end < rest.size() && (is_in_name(rest[end]) || rest[end] == '.' || is_exponent_sign())) ++end;
    return {Token::Kind::number, rest.substr(0, end), line};
  }
  if (first == '_') fail_at_line(source, line, "a name must start with a letter");
  if (is_in_name(first)) {
    return {Token::Kind::name, {rest.begin(), std::ranges::find_if_not(rest, is_in_name)}, line};
  }
  if (first == '#') fail_at_line(source, line, "there is no preprocessor here; use a constant or a function");
  // C's other spellings of `#` and of brackets.
  for (const std::string_view pair : {"%:", "<%", "%>", "<:", ":>", "??"}) {
    if (rest.starts_with(pair)) fail_at_line(source, line, fmt::format("{} has no meaning here", pair));
  }
  if (std::string_view("()[]{},;.+-*/%<>=!&|^~?:").find(first) == std::string_view::npos) {
    fail_at_line(source, line,
                 first > ' ' && first <= '~'
                     ? fmt::format("{} may stand only in a comment", first)
                     : fmt::format("the byte {:#04x} may stand only in a comment; is a dash or a space here pasted?",
                                   static_cast<unsigned char>(first)));
  }
  return {Token::Kind::symbol, rest.substr(0, 1), line};
}

void check_brackets(const std::vector<Token>& tokens, const Source& source) {
  constexpr std::string_view openers = "([{";
  constexpr std::string_view closers = ")]}";
  std::vector<Token> open;
  for (const Token& token : tokens) {
    if (openers.find(token.text) != std::string_view::npos) open.push_back(token);
    const std::size_t kind = closers.find(token.text);
    if (kind == std::string_view::npos) continue;
    if (open.empty()) fail_at_line(source, token.line, fmt::format("this {} closes nothing", token.text));
    if (open.back().text.front() != openers[kind]) {
      fail_at_line(source, token.line,
                   fmt::format("this {} meets the open {} of line {}", token.text, open.back().text, open.back().line));
    }
    open.pop_back();
  }
  if (!open.empty()) fail_at_line(source, open.back().line, fmt::format("this {} is never closed", open.back().text));
}

}  // namespace

std::vector<Token> read_tokens(const Source& source) {
  std::string_view rest = source.text;
  std::vector<Token> tokens;
  int line = 1;
  bool follows_gap = false;
  while (!rest.empty()) {
    const std::string_view gap = rest.substr(0, gap_length(rest, source, line));
    if (gap.empty()) tokens.emplace_back(front_token(rest, source, line)).follows_gap = follows_gap;
    follows_gap = !gap.empty();
    line += static_cast<int>(std::max(std::ranges::count(gap, '\n'), std::ranges::count(gap, '\r')));
    rest.remove_prefix(follows_gap ? gap.size() : tokens.back().text.size());
  }
  check_brackets(tokens, source);
  tokens.push_back({.line = tokens.empty() ? 1 : tokens.back().line});
  return tokens;
}

void fail_at_line(const Source& source, int line, std::string_view message) {
  fail(ErrorKind::invalid_argument, "custom: {}:{}: {}", source.path, line, message);
}

}  // namespace texflow::custom
