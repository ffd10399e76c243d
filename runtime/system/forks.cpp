#include "runtime/system/forks.hpp"

#include <pthread.h>

#include <atomic>

namespace texflow {
namespace {

std::atomic<bool> is_forked_child = false;

}  // namespace

void note_driver_started() {
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { is_forked_child = true; });
}

bool forked_from_devices() noexcept { return is_forked_child.load(std::memory_order_relaxed); }

}  // namespace texflow
