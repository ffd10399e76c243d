// How the library reports: by exception or by log message.
#pragma once

#include <fmt/core.h>

#include <texflow/error.hpp>
#include <texflow/log.hpp>
#include <texflow/types.hpp>

namespace texflow {

/// Gives a message to the handler, if one is set. It is exported for our other libraries alone.
TEXFLOW_API void log(LogLevel level, std::string_view message);

template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(kind, fmt::format(format, std::forward<Args>(args)...));
}

/// Throws an `invalid_argument` error unless the condition holds.
template <class... Args>
void require(bool condition, fmt::format_string<Args...> format, Args&&... args) {
  if (!condition) fail(ErrorKind::invalid_argument, format, std::forward<Args>(args)...);
}

template <class... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
  log(LogLevel::warning, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace texflow
