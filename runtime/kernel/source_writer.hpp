// Builds kernel text from the dialect's files.
#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "runtime/core/source.hpp"

namespace texflow::kernel {

class SourceWriter {
 public:
  /// Adds a file in which `$` stands for `prefix`, and `$$` for `subject`: the value that the file works on.
  void include(const Source& source, std::string_view prefix = {}, std::string_view subject = {});
  void append(std::string_view text) { text_ += text; }

  template <class Value>
  void define(std::string_view name, const Value& value) {
    text_ += fmt::format("#define {} {}\n", name, value);
  }

  /// Defines a macro until `end_scope`.
  template <class Value>
  void define_in_scope(std::string_view name, const Value& value) {
    define(name, value);
    scoped_.emplace_back(name.substr(0, name.find('(')));
  }
  void end_scope();

  /// A part of a kernel, for another writer to `append`.
  [[nodiscard]] const std::string& str() const { return text_; }
  /// A whole kernel. Compilers will cite a file's own line, or else that of this text.
  [[nodiscard]] std::string numbered() const;

 private:
  std::string text_;
  std::vector<std::string> scoped_;
};

/// A name as its macros spell it.
std::string capitals(std::string_view text);

/// `text` with everything but letters and digits replaced, so that users' names can stand in source.
std::string identifier(std::string_view text);

}  // namespace texflow::kernel
