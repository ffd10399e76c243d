// Runs Catch2 and closes with a count in which a skipped test is not a passed one.
#define CATCH_CONFIG_RUNNER
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <regex>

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

/// Keeps every `count`-th test. Some drivers compile one kernel at a time in a process, so shards are processes.
void keep_shard(Catch::Session& session, unsigned index, unsigned count) {
  Catch::ConfigData data = session.configData();
#if CATCH_VERSION_MAJOR >= 3
  data.shardIndex = index;
  data.shardCount = count;
#else
  const Catch::Config& config = session.config();
  std::string names;
  unsigned place = 0;
  for (const auto& test : Catch::filterTests(Catch::getAllTestCasesSorted(config), config.testSpec(), config)) {
    if (place++ % count != index) continue;
    if (!names.empty()) names += ',';
    names += std::regex_replace(test.name, std::regex(R"([,[\]"~\\])"), R"(\$&)");
  }
  data.testsOrTags = {names.empty() ? "[an empty shard]" : names};
#endif
  session.useConfigData(data);
}

}  // namespace

CATCH_REGISTER_LISTENER(TallyListener)

void note_skip(const std::string& reason) { tally.skip_reason = reason; }

}  // namespace texflow::test

int main(int argc, char** argv) {
  // Or PoCL compiles every kernel a second time, for the launch's group size.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
  Catch::Session session;
  if (session.applyCommandLine(argc, argv) != 0) return 1;
  if (const char* shard = std::getenv("TEXFLOW_TEST_SHARD")) {
    unsigned index = 0;
    unsigned count = 0;
    if (std::sscanf(shard, "%u/%u", &index, &count) != 2 || index >= count) {
      std::cerr << "TEXFLOW_TEST_SHARD is such as 0/4, not " << shard << '\n';
      return 1;
    }
    texflow::test::keep_shard(session, index, count);
    unsetenv("TEXFLOW_TEST_SHARD");  // Not for the programs that tests start.
  }
  const int status = session.run();
  const auto& tally = texflow::test::tally;
  std::cout << tally.passed << " passed, " << tally.failed << " failed, " << tally.skipped << " skipped\n";
  return status == 0 ? 0 : 1;
}
