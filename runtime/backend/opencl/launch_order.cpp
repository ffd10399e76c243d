#include "runtime/backend/opencl/launch_order.hpp"

#include <algorithm>

namespace texflow::backend::opencl {

std::vector<cl_event> LaunchOrder::predecessors(std::size_t width) {
  std::erase_if(unfinished_, [](const Launch& launch) { return has_ended(launch.done.get()); });
  std::vector<cl_event> events;
  for (const Launch& launch : unfinished_) {
    if (launch.widened || width > widest_) events.push_back(launch.done.get());
  }
  return events;
}

void LaunchOrder::add(cl_command_queue queue, std::size_t width, Owned<cl_event> done) {
  // Whatever follows this launch also follows those that it does.
  const bool widened = width > widest_;
  std::erase_if(unfinished_,
                [&](const Launch& launch) { return widened || (launch.queue == queue && !launch.widened); });
  unfinished_.push_back({queue, widened, std::move(done)});
  widest_ = std::max(widest_, width);
}

}  // namespace texflow::backend::opencl
