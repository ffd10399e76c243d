// The kernels of values in Oclgrind. It runs only when named: see docs/testing.md.
#include "tests/support/oclgrind.hpp"

#include <sstream>

#include "tests/values/everything.hpp"

namespace texflow::test::values {
namespace {

/// A line for each kind of finding. The union-find races by design: any ancestor that a thread reads is a true one.
std::string unintended(const std::string& findings) {
  std::string found;
  std::istringstream lines(findings);
  for (std::string line, kernel; std::getline(lines, line);) {
    if (line.empty() || line.starts_with('\t')) continue;
    std::getline(lines, kernel);
    const bool in_forest =
        kernel.find("forest_join") != std::string::npos || kernel.find("forest_flatten") != std::string::npos;
    if (in_forest && line.find("data race at global memory") != std::string::npos) continue;
    const std::string kind = line.substr(0, line.find(" 0x")) + kernel + '\n';
    if (found.find(kind) == std::string::npos) found += kind;
  }
  return found;
}

TEST_CASE("The kernels that measure or connect are clean in Oclgrind, alone and in batches", "[.][oclgrind]") {
  if (!is_simulated()) SKIP_TEST(simulation::not_simulated);
  simulation::set_up_oclgrind();
  setenv("OCLGRIND_BUILD_OPTIONS", "-Drestrict=", 1);
  const simulation::Findings findings(SIZE_MAX);
  const Pipeline pipeline = everything(true).compile(simulation::open_oclgrind(DeviceKind::discrete_gpu));
  check_batch_against_items(pipeline, {{131, 37}, {3, 2}});
  CHECK(unintended(findings.text()) == "");
}

}  // namespace
}  // namespace texflow::test::values
