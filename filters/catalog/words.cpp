#include "filters/catalog/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "runtime/system/encoding.hpp"

namespace texflow::text {
namespace {

constexpr std::size_t longest_shown_word = 60;

// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  while (true) {
    const std::size_t end = text.find_first_of(separators);
    parts.push_back(trimmed(text.substr(0, end)));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string_view shortened(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && bytes < text.size() && continues_character(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

std::string in_quotes(std::string_view text) {
  std::string shown(shortened(text, longest_shown_word));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return fmt::format("\"{}{}\"", shown, text.size() > shown.size() ? "..." : "");
}

std::string as_utf8(std::string bytes, std::string_view name) { return decoded_text(std::move(bytes), name); }

std::string suggest(std::string_view word, const std::vector<std::string>& names) {
  if (names.empty()) return "it takes none";
  const std::string typed = lower_case(word.substr(0, longest_shown_word));
  const auto distance = [&](const std::string& name) {
    const bool shares_start = typed.size() >= 3 && (name.starts_with(typed) || typed.starts_with(name));
    const std::size_t edits = edit_distance(typed, name);
    return std::pair(shares_start && name.size() >= 3 ? std::min<std::size_t>(edits, 1) : edits, edits);
  };
  const std::string& nearest = *std::ranges::min_element(names, {}, distance);
  const std::size_t slips = distance(nearest).first;
  // With half of its letters changed, it is another word and no slip.
  if (slips <= 1 || 2 * slips < typed.size()) {
    return fmt::format("did you mean \"{}\"?", nearest);
  }
  return fmt::format("choose from {}", fmt::join(names, ", "));
}

}  // namespace texflow::text
