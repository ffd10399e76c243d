// Throwing errors, and logging warnings.
#pragma once

#include <fmt/format.h>

#include <texflow/error.hpp>
#include <texflow/log.hpp>
#include <texflow/types.hpp>

// With these, a check that holds makes no text.
template <>
struct fmt::formatter<texflow::Size> : fmt::formatter<fmt::string_view> {
  auto format(texflow::Size size, fmt::format_context& out) const {
    return fmt::formatter<fmt::string_view>::format(to_string(size), out);
  }
};
template <>
struct fmt::formatter<texflow::Format> : fmt::formatter<fmt::string_view> {
  auto format(texflow::Format pixels, fmt::format_context& out) const {
    return fmt::formatter<fmt::string_view>::format(to_string(pixels), out);
  }
};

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

/// Calls `work`. If that fails, what `subject` then gives goes before the message.
template <class Subject, class Work>
auto naming(const Subject& subject, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    fail(error.kind(), "{}{}", subject(), error.what());
  }
}

template <class... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
  log(LogLevel::warning, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace texflow
