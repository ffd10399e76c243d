// A driver's threads and locks do not come along into a forked child, where a call into it would hang.
#pragma once

#include <texflow/drivers.hpp>
#include <texflow/error.hpp>

namespace texflow {

inline constexpr const char* fork_remedy =
    "start a new process instead (in Python, the start method \"spawn\" or \"forkserver\"), or fork before any device "
    "is listed or opened";

/// From now on, a child of this process is `forked_from_devices`.
void note_driver_started();

/// Call it before taking a lock, which one of the parent's other threads may have held.
inline void refuse_if_forked() {
  if (!forked_from_devices()) return;
  throw Error(
      ErrorKind::device,
      std::string("this process was forked from one that had used a device, and so can use none; ") + fork_remedy);
}

}  // namespace texflow
