#include "filters/families/custom/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "filters/catalog/words.hpp"
#include "filters/families/custom/embedded.hpp"

namespace texflow::custom {

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(text::split(words, " "), word) > 0;
}

bool is_type(std::string_view word) { return is_among(word, "void bool int uint float Pixel Image"); }

std::string spell_name(std::string_view name) {
  static const std::map<std::string_view, std::string> special{
      {"Image", "CustomImage"},           {"WIDTH", "DST_WIDTH"},
      {"HEIGHT", "$whole_height"},        {"CHANNELS", "DST_CHANNELS"},
      {"WHITE", "FULL_SCALE(DST_DEPTH)"}, {"INPUT_WHITE", "FULL_SCALE(IN0_DEPTH)"}};
  if (const auto found = special.find(name); found != special.end()) return found->second;
  const bool kept = is_type(name) ||
                    is_among(name, "if else for while do break continue return switch case default const true false");
  return std::string(name) + (kept ? "" : "_");
}

// Real numbers are floats: a double would be slow on one device and refused by another.
std::string spell_number(std::string_view number) {
  const bool real =
      number.find_first_of(".eE") != std::string_view::npos && number.find_first_of("xXfF") == std::string_view::npos;
  return std::string(number) + (real ? "f" : "");
}

// The two files are the list.
Callables built_in_calls() {
  Callables calls;
  const auto collect = [&](std::string_view file, std::string_view mark, std::string_view context) {
    for (std::size_t at = file.find(mark); at != std::string_view::npos; at = file.find(mark, at + 1)) {
      const std::string_view head = file.substr(at, file.find(')', at) - at);
      const std::string_view name = head.substr(0, head.find('('));
      calls.emplace(name.substr(mark.size()), Callable{fmt::format("{}({}", name, context),
                                                       std::ranges::count(head, ',') + (context.empty() ? 1 : 0)});
    }
  };
  collect(embedded::custom_functions.text, "offered_", "");
  collect(embedded::custom_images.text, "$offered_", "CONTEXT, ");
  return calls;
}

std::string line_directive(int line, std::string_view path) {
  std::string name;
  for (const char c : path) {
    const bool plain = c >= ' ' && c <= '~' && std::string_view("\"\\$?").find(c) == std::string_view::npos;
    name += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return fmt::format("\n#line {} \"{}\"\n", line, name);
}

}  // namespace texflow::custom
