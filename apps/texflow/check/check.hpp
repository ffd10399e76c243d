// A short conformance test of the user's own device.
#pragma once

#include <functional>
#include <string>
#include <texflow/device.hpp>

namespace texflow::command {

struct CheckResult {
  std::string pipeline;
  Size size;
  Format format;
  std::string route;  ///< Each kernel's variant and storages.
  std::string fault;  ///< Empty if it passed.
};

/// Runs each case alone on buffers, and as a batch on one of the device's other storages.
void check_device(const Device& device, const std::function<void(const CheckResult&)>& report);

}  // namespace texflow::command
