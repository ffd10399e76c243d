#include "tests/support/devices.hpp"

#include <cstdlib>
#include <sstream>
#include <stdexcept>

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

Shard take_shard() {
  const std::string text = environment("TEXFLOW_TEST_SHARD");
  unsetenv("TEXFLOW_TEST_SHARD");
  Shard part;
  char slash = 0;
  std::istringstream words(text);
  if (text.empty() || (words >> part.index >> slash >> part.count && slash == '/' && part.index < part.count)) {
    return part;
  }
  throw std::invalid_argument("TEXFLOW_TEST_SHARD is such as 0/4, not " + text);
}

}  // namespace

const std::vector<Device>& devices() {
  static const std::vector<Device> opened = open_test_devices();
  return opened;
}

bool is_simulated() { return environment("LD_PRELOAD").find("oclgrind") != std::string::npos; }

bool is_full_run() { return environment("TEXFLOW_TEST_FULL") == "1"; }

Shard shard() {
  static const Shard part = take_shard();
  return part;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace texflow::test
