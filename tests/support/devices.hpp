// The devices that tests run on, and how much they sample.
#pragma once

#include <string>
#include <texflow/device.hpp>
#include <vector>

namespace texflow::test {

/// Those that `TEXFLOW_TEST_DEVICES` names (`cuda,opencl:1`); else every usable GPU; else every CPU device.
/// Throws if there is none. They stay open.
const std::vector<Device>& devices();

/// Whether the program was started by `oclgrind`, whose device is then the only one.
bool is_simulated();

/// Whether `TEXFLOW_TEST_FULL=1` asks for the checks that are too slow for every change.
bool is_full_run();

/// This process's part of the work, from `TEXFLOW_TEST_SHARD=index/count`.
struct Shard {
  unsigned index = 0;
  unsigned count = 1;

  [[nodiscard]] bool holds(std::size_t place) const { return place % count == index; }
};

/// Throws if the variable is malformed. The first call unsets it, for the programs that tests start.
Shard shard();

/// Empty if the variable is not set.
std::string environment(const char* name);

}  // namespace texflow::test
