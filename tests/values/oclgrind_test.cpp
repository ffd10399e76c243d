// The kernels of values in Oclgrind. It runs only when named: see docs/testing.md.
#include "tests/support/oclgrind.hpp"

#include "tests/values/everything.hpp"

namespace texflow::test::values {
namespace {

TEST_CASE("The kernels that measure or connect are clean in Oclgrind, alone and in batches", "[.][oclgrind]") {
  if (!is_simulated()) SKIP_TEST(simulation::not_simulated);
  simulation::set_up_oclgrind();
  setenv("OCLGRIND_BUILD_OPTIONS", "-Drestrict= -cl-opt-disable", 1);  // It cannot run all that its optimiser makes.
  const simulation::Findings findings;
  const Pipeline pipeline = everything(true).compile(simulation::open_oclgrind(DeviceKind::discrete_gpu));
  check_batch_against_items(pipeline, {{131, 37}, {3, 2}});
  CHECK(findings.text() == "");
}

}  // namespace
}  // namespace texflow::test::values
