// The devices that tests run on, and how much they sample.
#pragma once

#include <string>
#include <texflow/device.hpp>
#include <vector>

namespace texflow::test {

/// Those that `TEXFLOW_TEST_DEVICES` names (`cuda,opencl:1`); else every usable GPU; else every CPU device.
/// Throws if there is none. They stay open.
const std::vector<Device>& devices();

/// Whether `TEXFLOW_TEST_FULL=1` asks for every combination.
bool is_full_run();

/// Empty if the variable is not set.
std::string environment(const char* name);

}  // namespace texflow::test
