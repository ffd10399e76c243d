// The parsers that the project wrote, each with what it promises for any input.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <texflow/error.hpp>
#include <vector>

namespace texflow::fuzz {

struct Parser {
  std::string name;
  /// Whether the input is accepted. It throws only if a promise is broken.
  bool (*accepts)(std::string_view input);
  std::vector<std::string> seeds;  ///< All are accepted.
  std::vector<std::string> words;  ///< For mutations to insert.
  int seeded_rounds = 3000;
};

Parser pipeline_text();
Parser stage_options();
Parser custom_source();
Parser cube_file();
Parser tuning_records();
Parser journal();
Parser metadata();
Parser image_file();
Parser container();
Parser name_list();

inline std::vector<Parser> all_parsers() {
  return {pipeline_text(), stage_options(), custom_source(), cube_file(), tuning_records(),
          journal(),       metadata(),      image_file(),    container(), name_list()};
}

inline void promise(bool kept, const char* rule) {
  if (!kept) throw std::logic_error(std::string("a broken promise: ") + rule);
}

/// In double quotes, as C and libFuzzer's dictionaries write bytes.
inline std::string escaped(std::string_view bytes) {
  std::string text = "\"";
  for (const char c : bytes) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
    text += plain ? std::string(1, c) : fmt::format("\\x{:02X}", static_cast<unsigned char>(c));
  }
  return text + '"';
}

/// False if `action` throws an `Error`, which is the only way to refuse.
template <class Action>
bool succeeds(Action action) {
  try {
    action();
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace texflow::fuzz
