#include "runtime/core/errors.hpp"

#include <mutex>
#include <utility>

namespace texflow {
namespace {

struct LogSink {
  std::recursive_mutex mutex;  // A handler may call the library, which may log.
  LogHandler handler;
};

LogSink& log_sink() {
  static auto* sink = new LogSink;  // Never destroyed: static objects may log as they go.
  return *sink;
}

}  // namespace

LogHandler set_log_handler(LogHandler handler) {
  const std::lock_guard lock(log_sink().mutex);
  return std::exchange(log_sink().handler, std::move(handler));
}

void log(LogLevel level, std::string_view message) {
  const std::lock_guard lock(log_sink().mutex);
  if (log_sink().handler) log_sink().handler(level, message);
}

}  // namespace texflow
