#pragma once

#include <vector>

#include "runtime/backend/opencl/api.hpp"

namespace texflow::backend::opencl {

/// PoCL (3.1 and later) loads a kernel anew for each grid that is wider than any before. Launches that are still
/// running then release the new copy in place of their own, and it aborts the process. So such a launch follows the
/// kernel's launches on other queues, and theirs follow it. No thread waits.
class LaunchOrder {
 public:
  /// What a launch must follow. `width` is its grid's longest side, in work-items.
  std::vector<cl_event> predecessors(std::size_t width);
  void add(cl_command_queue queue, std::size_t width, Owned<cl_event> done);

 private:
  struct Launch {
    cl_command_queue queue;
    bool widened;
    Owned<cl_event> done;
  };

  std::size_t widest_ = 0;
  std::vector<Launch> unfinished_;
};

}  // namespace texflow::backend::opencl
