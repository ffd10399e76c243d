#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <texflow/export.hpp>

namespace texflow {

/// In order of weight, so levels may be compared.
enum class LogLevel : std::uint8_t {
  debug,    ///< Details for those who work on texflow.
  info,     ///< Worth knowing, though nothing is wrong.
  warning,  ///< The work goes on, but not in the best way.
};

/// The message lasts only for the call, and its wording may change. A handler must not throw.
using LogHandler = std::function<void(LogLevel, std::string_view message)>;

/// Receives the library's messages, such as a GPU passed over or a damaged cache entry; without a handler they are
/// dropped. The process has one handler, which any thread may set. It is called from any thread, one call at a time.
/// Returns the previous handler.
TEXFLOW_API LogHandler set_log_handler(LogHandler handler);

}  // namespace texflow
