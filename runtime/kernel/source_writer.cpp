#include "runtime/kernel/source_writer.hpp"

#include <algorithm>

namespace texflow::kernel {
namespace {

/// Follows each file, until `numbered` knows which line of the whole kernel comes next.
constexpr std::string_view back_to_generated = "\n#line ?\n";

}  // namespace

void SourceWriter::include(const Source& source, std::string_view prefix, std::string_view subject) {
  text_ += fmt::format("\n#line 1 \"{}\"\n", source.path);
  std::string_view rest = source.text;
  for (auto mark = rest.find('$'); mark != std::string_view::npos; mark = rest.find('$')) {
    const bool doubled = rest.substr(mark).starts_with("$$");
    text_.append(rest.substr(0, mark)).append(doubled ? subject : prefix);
    rest.remove_prefix(mark + (doubled ? 2 : 1));
  }
  text_.append(rest).append(back_to_generated);
}

std::string SourceWriter::numbered() const {
  std::string whole;
  std::string_view rest = text_;
  std::ptrdiff_t line = 1;
  for (auto at = rest.find(back_to_generated); at != std::string_view::npos; at = rest.find(back_to_generated)) {
    line += std::ranges::count(rest.substr(0, at), '\n') + 2;
    whole.append(rest.substr(0, at)).append(fmt::format("\n#line {} \"kernel\"\n", line));
    rest.remove_prefix(at + back_to_generated.size());
  }
  return whole.append(rest);
}

void SourceWriter::end_scope() {
  for (const auto& name : scoped_) text_ += "#undef " + name + '\n';
  scoped_.clear();
}

std::string capitals(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return upper;
}

std::string identifier(std::string_view text) {
  std::string name(text);
  for (char& c : name) {
    if ((c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9')) c = '_';
  }
  return name;
}

}  // namespace texflow::kernel
