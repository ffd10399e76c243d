// Everything that the command prints. Any thread may call these.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace texflow::command {

/// With control characters, direction overrides and bytes that are not UTF-8 written as `\n` or `\xNN`.
std::string printable(std::string_view text);
/// The same, but new lines and tabs stay.
std::string printable_lines(std::string_view text);
/// The same, but later lines are indented, so that none can pass for another message.
std::string printable_message(std::string_view text);
bool is_utf8(std::string_view text);

/// To standard output, as it is.
void print(std::string_view text);
/// A line on standard error, as it is.
void print_message(std::string_view line);

/// Draws a bar on standard error, if that is a terminal, below all that is printed until `hide_progress`.
void show_progress(double fraction, std::string_view caption);
void hide_progress();
bool shows_progress();

/// Sends the library's warnings to standard error, and with `verbose` its other messages too.
void print_library_messages(bool verbose);
/// A message that only `verbose` shows.
void print_detail(std::string_view message);

/// `1 file`, `2 files`.
std::string counted(std::uint64_t count, std::string_view noun);
/// `1.5 GiB`.
std::string bytes_text(std::uint64_t bytes);
/// `0.25 s`, `3 min 20 s`.
std::string duration_text(double seconds);

}  // namespace texflow::command
