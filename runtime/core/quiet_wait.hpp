#pragma once

#include "runtime/core/errors.hpp"

namespace texflow {

/// For destructors and clean-up, where the first error is the one to report.
template <class Wait>
void wait_quietly(Wait wait) {
  try {
    wait();
  } catch (const Error& error) {
    log(LogLevel::warning, error.what());
  }
}

}  // namespace texflow
