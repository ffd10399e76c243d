// How the command's parts give up or warn. `main` turns errors into a message and the exit status.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <texflow/error.hpp>

#include "apps/texflow/common/console.hpp"

namespace texflow::command {

template <class... Values>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Values...> message, Values&&... values) {
  throw Error(kind, fmt::format(message, std::forward<Values>(values)...));
}

/// Unless it holds, the command was wrong.
template <class... Values>
void require(bool holds, fmt::format_string<Values...> message, Values&&... values) {
  if (!holds) command::fail(ErrorKind::invalid_argument, message, std::forward<Values>(values)...);
}

template <class... Values>
void warn(fmt::format_string<Values...> message, Values&&... values) {
  print_message("texflow: warning: " + printable_message(fmt::format(message, std::forward<Values>(values)...)));
}

/// Why `work` failed, or nothing.
template <class Work>
std::optional<std::string> failure_of(Work work) {
  try {
    work();
    return std::nullopt;
  } catch (const std::bad_alloc&) {
    return "out of memory";
  } catch (const std::exception& error) {
    return error.what();
  }
}

}  // namespace texflow::command
