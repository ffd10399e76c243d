// Splits pipeline text into statements, knowing nothing of filters.
#pragma once

#include <filesystem>
#include <string>
#include <texflow/error.hpp>
#include <vector>

#include "runtime/core/errors.hpp"

namespace texflow::text {

struct Document {
  std::string name;  ///< For messages.
  std::string text;
  std::filesystem::path directory;  ///< Where its relative paths start.
};

/// A piece of a document, with its quotes removed.
struct Word {
  std::string text;
  std::size_t offset = 0;
  std::size_t length = 0;
};

struct Setting {
  Word key;
  Word value;
};

/// `name key=value ...` or `@name`.
struct Statement {
  bool is_include = false;
  Word name;  ///< A stage's is in lower case.
  std::vector<Setting> settings;
};

/// The newest `version N` line that is understood.
inline constexpr int text_version = 1;

std::vector<Statement> read_statements(const Document& document);

/// Throws the message with the word's line and column, followed by its line with the word underlined.
[[noreturn]] void fail_at(const Document& document, const Word& word, std::string_view message,
                          ErrorKind kind = ErrorKind::invalid_argument);

/// Runs `action`, and points any error from it at the word.
template <class Action>
auto blaming(const Document& document, const Word& word, std::string_view subject, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    fail_at(document, word, fmt::format("{}{}{}", subject, subject.empty() ? "" : ": ", error.what()), error.kind());
  }
}

}  // namespace texflow::text
