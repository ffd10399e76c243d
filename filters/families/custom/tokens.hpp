// Splits a user's source into tokens. Nothing that could reach the preprocessor gets through.
#pragma once

#include <string>
#include <vector>

#include "runtime/core/source.hpp"

namespace texflow::custom {

struct Token {
  enum class Kind : std::uint8_t { name, number, symbol, end };
  Kind kind = Kind::end;
  std::string_view text;  ///< A symbol is one character.
  int line = 1;
  bool follows_gap = false;  ///< Space or a comment comes before it.
};

/// The last is of kind `end`. Every bracket among them is closed by its own kind.
std::vector<Token> read_tokens(const Source& source);

[[noreturn]] void fail_at_line(const Source& source, int line, std::string_view message);

}  // namespace texflow::custom
