// How the words of a user's source are written in the kernel dialect.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace texflow::custom {

struct Callable {
  std::string start;  ///< How a call is spelt, up to its first argument.
  std::ptrdiff_t arguments = 0;
};
using Callables = std::map<std::string, Callable, std::less<>>;

/// Whether `word` is one of `words`, which have spaces between them.
bool is_among(std::string_view word, std::string_view words);
bool is_type(std::string_view word);

std::string spell_name(std::string_view name);
std::string spell_number(std::string_view number);
/// The path stays text, whatever it holds.
std::string line_directive(int line, std::string_view path);

Callables built_in_calls();

}  // namespace texflow::custom
