#include "tests/support/devices.hpp"

#include <cstdlib>
#include <sstream>

namespace texflow::test {
namespace {

std::vector<Device> open_test_devices() {
  std::vector<Device> opened;
  std::istringstream named(environment("TEXFLOW_TEST_DEVICES"));
  for (std::string id; std::getline(named, id, ',');) opened.push_back(Device::open(id));
  for (const bool cpu : {false, true}) {
    if (!opened.empty()) return opened;
    for (const DeviceInfo& info : Device::list()) {
      if (info.problem.empty() && (info.kind == DeviceKind::cpu) == cpu) opened.push_back(Device::open(info.id));
    }
  }
  if (opened.empty()) opened.push_back(Device::best());  // Throws, and says what to install.
  return opened;
}

}  // namespace

const std::vector<Device>& devices() {
  static const std::vector<Device> opened = open_test_devices();
  return opened;
}

bool is_full_run() { return environment("TEXFLOW_TEST_FULL") == "1"; }

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace texflow::test
