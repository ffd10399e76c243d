#include "apps/texflow/common/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <texflow/log.hpp>

namespace texflow::command {
namespace {

std::mutex console_mutex;
bool prints_details = false;  // Set before any thread starts.
std::string progress_line;    // What is on the terminal's last line.
constexpr std::string_view erase_line = "\r\x1b[K";

struct Character {
  char32_t code = 0;
  std::size_t length = 0;  // 0 if the bytes are not UTF-8.
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead, 1};
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return {};
  char32_t code = lead & (0x7F >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return {};
    code = code << 6 | (byte & 0x3F);
  }
  const char32_t least = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0x80;
  if (code < least || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return {};
  return {code, length};
}

bool steers_terminal(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string escape_for_terminal(std::string_view text, std::string_view new_line, std::string_view tab) {
  std::string shown;
  while (!text.empty()) {
    const Character character = first_character(text);
    const auto bytes = text.substr(0, std::max<std::size_t>(character.length, 1));
    if (character.code == '\n' || character.code == '\t') {
      shown += character.code == '\n' ? new_line : tab;
    } else if (character.length == 0 || steers_terminal(character.code)) {
      for (const unsigned char byte : bytes) shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += bytes;
    }
    text.remove_prefix(bytes.size());
  }
  return shown;
}

void put(std::FILE* stream, std::string_view text) {
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

void print_above_progress(std::FILE* stream, std::string_view text) {
  const std::lock_guard lock(console_mutex);
  if (!progress_line.empty()) put(stderr, erase_line);
  put(stream, text);
  put(stderr, progress_line);
}

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string printable(std::string_view text) { return escape_for_terminal(text, "\\n", "\\t"); }
std::string printable_lines(std::string_view text) { return escape_for_terminal(text, "\n", "\t"); }
std::string printable_message(std::string_view text) {
  return escape_for_terminal(text.substr(0, text.find_last_not_of('\n') + 1), "\n  ", "\t");
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = first_character(text).length;
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

void print(std::string_view text) { print_above_progress(stdout, text); }
void print_message(std::string_view line) { print_above_progress(stderr, fmt::format("{}\n", line)); }

bool shows_progress() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void show_progress(double fraction, std::string_view caption) {
  if (!shows_progress()) return;
  constexpr std::size_t width = 24;
  const auto filled = static_cast<std::size_t>(std::clamp(fraction, 0.0, 1.0) * width);
  const auto line = fmt::format("[{:-<{}}] {}", std::string(filled, '#'), width, caption);
  const std::lock_guard lock(console_mutex);
  progress_line = line.substr(0, terminal_columns() - 1);
  put(stderr, fmt::format("{}{}", erase_line, progress_line));
}

void hide_progress() {
  const std::lock_guard lock(console_mutex);
  if (!progress_line.empty()) put(stderr, erase_line);
  progress_line.clear();
}

void print_library_messages(bool verbose) {
  prints_details = verbose;
  set_log_handler([](LogLevel level, std::string_view message) {
    if (level != LogLevel::warning) return print_detail(message);
    print_message("texflow: warning: " + printable_message(message));
  });
}

void print_detail(std::string_view message) {
  if (prints_details) print_message("texflow: " + printable_message(message));
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string bytes_text(std::uint64_t bytes) {
  if (bytes < 1024) return counted(bytes, "byte");
  auto amount = static_cast<double>(bytes) / 1024;
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
  return fmt::format("{:.1f} {}", amount, units.at(unit));
}

std::string duration_text(double seconds) {
  if (seconds < 60) return fmt::format("{:.{}f} s", seconds, seconds < 10 ? 2 : 0);
  const auto whole = static_cast<std::uint64_t>(seconds);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace texflow::command
