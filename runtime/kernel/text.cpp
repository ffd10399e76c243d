#include "runtime/kernel/text.hpp"

namespace texflow::kernel {

void KernelText::include(const Source& source, std::string_view prefix, std::string_view subject) {
  text_ += '\n';
  std::string_view rest = source.text;
  for (auto mark = rest.find('$'); mark != std::string_view::npos; mark = rest.find('$')) {
    const bool doubled = rest.substr(mark).starts_with("$$");
    text_.append(rest.substr(0, mark)).append(doubled ? subject : prefix);
    rest.remove_prefix(mark + (doubled ? 2 : 1));
  }
  text_.append(rest).append("\n");
}

void KernelText::end_scope() {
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
