#pragma once

#include <functional>
#include <string_view>
#include <texflow/export.hpp>

namespace texflow {

enum class LogLevel { debug, info, warning };

using LogHandler = std::function<void(LogLevel, std::string_view message)>;

/// Receives the library's messages, such as a GPU passed over or a damaged cache entry; without a handler they are
/// dropped. It is called from any thread, one call at a time. Returns the previous handler.
TEXFLOW_API LogHandler set_log_handler(LogHandler handler);

/// Gives a message to the handler, if one is set.
TEXFLOW_API void log(LogLevel level, std::string_view message);

}  // namespace texflow
