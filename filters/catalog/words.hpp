// Small helpers for names that people type.
#pragma once

#include <string>
#include <string_view>
#include <texflow/words.hpp>
#include <vector>

namespace texflow::text {

/// ASCII only, whatever the locale.
std::string lower_case(std::string_view text);

std::string_view trimmed(std::string_view text);

/// The trimmed parts between any of the separators. There is always at least one.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// For `suggest`.
template <class Items>
std::vector<std::string> names_in(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

/// Whether the byte is not the first of its UTF-8 character.
inline bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// The whole characters among the first `bytes`.
std::string_view shortened(std::string_view text, std::size_t bytes);

}  // namespace texflow::text
