#include "apps/texflow/common/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clocale>
#include <cwctype>
#include <texflow/files.hpp>

#include "apps/texflow/common/console.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace texflow::command {

std::string folded(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  if (std::ranges::all_of(lower, [](unsigned char c) { return c < 0x80; }) || !is_utf8(lower)) return lower;
  static locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (unicode == nullptr) return lower;
  std::u32string letters = std::filesystem::path(lower).u32string();
  for (char32_t& letter : letters) letter = towlower_l(towupper_l(letter, unicode), unicode);
  return std::filesystem::path(letters).native();
}

std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
    parts.push_back(text.substr(start, text.find_first_of(separators, start) - start));
  }
  return parts;
}

std::uint64_t hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string digest_of(std::string_view bytes) {
  const auto [low, high] = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", high, low);
}

std::string digest_of_file(const std::filesystem::path& path) {
  const MappedFile file(path);
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  Bytes piece;
  for (std::size_t at = 0; at < file.bytes().size(); at += piece.size()) {
    piece.resize(std::min<std::size_t>(file.bytes().size() - at, 1 << 20));
    file.read(at, piece);
    XXH3_128bits_update(&state, piece.data(), piece.size());
  }
  const auto [low, high] = XXH3_128bits_digest(&state);
  return fmt::format("{:016x}{:016x}", high, low);
}

}  // namespace texflow::command
