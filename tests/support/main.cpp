// Runs Catch2 and closes with a count in which a skipped test is not a passed one.
#define CATCH_CONFIG_RUNNER
#include <cstdlib>
#include <iostream>
#include <regex>
#include <texflow/image_reader.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"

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

/// Some drivers compile one kernel at a time in a process, so shards are processes. A lone test divides its own work.
void keep_shard(Catch::Session& session, Shard part) {
  if (part.count == 1) return;
  const Catch::Config& config = session.config();
  const auto tests = Catch::filterTests(Catch::getAllTestCasesSorted(config), config.testSpec(), config);
  if (tests.size() == 1) return;
  Catch::ConfigData data = session.configData();
#if CATCH_VERSION_MAJOR >= 3
  data.shardIndex = part.index;
  data.shardCount = part.count;
#else
  std::string names;
  for (std::size_t place = 0; const auto& test : tests) {
    if (!part.holds(place++)) continue;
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
  // Stages' examples name image files, and most of these programs have no codec.
  texflow::set_image_reader([](const std::filesystem::path& /*file*/) {
    texflow::Image image({40, 30}, texflow::Format::u8x4);
    for (std::size_t i = 0; i < image.byte_count(); ++i) image.data()[i] = std::byte(i * 37 % 251);
    return image;
  });
  Catch::Session session;
  if (session.applyCommandLine(argc, argv) != 0) return 1;
  try {
    texflow::test::keep_shard(session, texflow::test::shard());
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  const int status = session.run();
  const auto& tally = texflow::test::tally;
  std::cout << tally.passed << " passed, " << tally.failed << " failed, " << tally.skipped << " skipped\n";
  return status == 0 ? 0 : 1;
}
