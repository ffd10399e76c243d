// Runs Catch2 and closes with a count in which a skipped test is not a passed one.
#define CATCH_CONFIG_RUNNER
#include <cstdlib>
#include <iostream>

#include "tests/support/catch.hpp"

namespace texflow::test {
namespace {

struct Tally {
  int passed = 0;
  int failed = 0;
  int skipped = 0;
  std::string skip_reason;
} tally;

#if CATCH_VERSION_MAJOR >= 3
using ListenerBase = Catch::EventListenerBase;
#else
using ListenerBase = Catch::TestEventListenerBase;
#endif

struct TallyListener : ListenerBase {
  using ListenerBase::ListenerBase;

  void testCaseEnded(const Catch::TestCaseStats& stats) override {
    if (stats.totals.assertions.failed > 0) {
      ++tally.failed;
    } else if (tally.skip_reason.empty()) {
      ++tally.passed;
    } else {
      ++tally.skipped;
      std::cout << "SKIPPED " << Catch::getResultCapture().getCurrentTestName() << ": " << tally.skip_reason << '\n';
    }
    tally.skip_reason.clear();
  }
};

}  // namespace

CATCH_REGISTER_LISTENER(TallyListener)

void note_skip(const std::string& reason) { tally.skip_reason = reason; }

}  // namespace texflow::test

int main(int argc, char** argv) {
  // Or PoCL compiles every kernel a second time, for the launch's group size.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
  const int status = Catch::Session().run(argc, argv);
  const auto& tally = texflow::test::tally;
  std::cout << tally.passed << " passed, " << tally.failed << " failed, " << tally.skipped << " skipped\n";
  return status == 0 ? 0 : 1;
}
