#include <unistd.h>

#include <fstream>
#include <list>
#include <texflow/graph.hpp>

#include "runtime/core/internals.hpp"
#include "runtime/system/files.hpp"
#include "runtime/system/parallel.hpp"
#include "tests/runtime/failing_device.hpp"
#include "tests/runtime/surroundings.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/tolerance.hpp"

namespace texflow::test {
namespace {

Device card_with_driver(const std::string& driver) {
  backend::Abilities card = cuda_card();
  card.info.driver = driver;
  return described_device(card, [](const std::string&, const std::string& source) { return "binary of\n" + source; });
}

/// The compilations that a newly started program needs for these kernels.
std::uint64_t compilations_at_start(const std::string& driver = "1.0",
                                    const std::vector<std::string>& sources = {"a"}) {
  const Device card = card_with_driver(driver);
  parallel_for(sources.size(), [&](std::size_t index) { Internals::context(card).kernels().get("k", sources[index]); });
  return card.counters().compilations;
}

/// The same for a real kernel, whose pixels it checks.
std::uint64_t compilations_for_a_copy(const Device& device) {
  const cv::Mat input = picture({33, 9}, Format::u8x3);
  CHECK(mismatch(to_mat(apply(view_of(input), Filter(), device)), input, identical()).empty());
  return device.counters().compilations;
}

TEST_CASE("A kernel is compiled once, whichever threads and programs ask", "[cache]") {
  const EmptyCache cache;
  CHECK(compilations_at_start("1.0", {"a", "a", "b", "a", "b", "a"}) == 2);
  CHECK(compilations_at_start("1.0", {"a", "b", "c"}) == 1);
  CHECK(cache.entries().size() == 3);
}

TEST_CASE("A new driver never meets an old binary", "[cache]") {
  const EmptyCache cache;
  CHECK(compilations_at_start("1.0") == 1);
  CHECK(compilations_at_start("1.1") == 1);
  CHECK(compilations_at_start("1.0") + compilations_at_start("1.1") == 0);
}

TEST_CASE("A damaged entry is reported and replaced", "[cache]") {
  const EmptyCache cache;
  compilations_at_start("1.0", {"b"});
  const std::string another_kernel = read_file(cache.entries().front(), 1000);
  std::filesystem::remove(cache.entries().front());
  compilations_at_start();
  const std::filesystem::path entry = cache.entries().front();
  const std::string whole = read_file(entry, 1000);

  std::vector<std::string> damaged{whole + '\0', another_kernel};
  for (std::size_t at = 0; at < whole.size(); ++at) {
    damaged.push_back(whole.substr(0, at));
    damaged.emplace_back(whole)[at] ^= 1;
  }
  for (const std::string& content : damaged) {
    INFO(content);
    std::ofstream(entry, std::ios::binary) << content;
    const CapturedWarnings warnings;
    CHECK(compilations_at_start() == 1);
    REQUIRE(warnings.messages.size() == 1);
    CHECK_HAS(warnings.messages[0], entry.string());
    CHECK(read_file(entry, 1000) == whole);
  }
}

TEST_CASE("A full cache loses the kernels that were used longest ago, and nothing else", "[cache]") {
  const EmptyCache cache;
  const auto days_ago = [](int days) {
    return std::filesystem::file_time_type::clock::now() - std::chrono::days(days);
  };
  compilations_at_start("1.0", {"old, but in use"});
  last_write_time(cache.entries().front(), days_ago(100));
  const auto put = [&](const std::string& name, int age) {
    std::filesystem::path path = cache.folder / "kernels" / name;
    std::ofstream(path) << ' ';
    resize_file(path, 300 << 20);  // It is sparse.
    last_write_time(path, days_ago(age));
    return path;
  };
  const std::vector kept{put("notes.txt", 200), put(std::string(32, 'a'), 1), put(std::string(32, 'c'), 2)};
  const std::filesystem::path older = put(std::string(32, 'b'), 3);
  CHECK(compilations_at_start("1.0", {"old, but in use", "new"}) == 1);
  CHECK(exists(older));
  const std::filesystem::path oldest = put(std::string(32, 'd'), 4);
  CHECK(compilations_at_start("1.0", {"newer"}) == 1);
  CHECK_FALSE((exists(older) || exists(oldest)));
  CHECK(std::ranges::all_of(kept, [](const auto& path) { return exists(path); }));
  CHECK(compilations_at_start("1.0", {"old, but in use", "new", "newer"}) == 0);
}

TEST_CASE("A cache that cannot be written is reported once, and kernels still build", "[cache]") {
  const EmptyCache cache;
  std::filesystem::permissions(cache.folder, std::filesystem::perms::owner_read | std::filesystem::perms::owner_exec);
  // Permissions do not stop root, but a file in the folder's place does.
  if (access(cache.folder.c_str(), W_OK) == 0) std::ofstream(cache.folder / "kernels") << "in the way";
  const CapturedWarnings warnings;
  CHECK(compilations_at_start("1.0", {"a", "b", "a"}) == 2);
  REQUIRE(warnings.messages.size() == 1);
  CHECK_HAS(warnings.messages[0], "TEXFLOW_CACHE_DIR");
}

TEST_CASE("A child fills the cache", "[.][cache-child]") {
  if (!ChildTest::is_running()) SKIP_TEST("another test starts it");
  const CapturedWarnings warnings;
  compilations_for_a_copy(devices().front());
  std::vector<std::string> sources;
  for (char letter = 'a'; letter <= 'z'; ++letter) sources.emplace_back(100'000, letter);
  compilations_at_start("1.0", sources);
  CHECK(warnings.messages.empty());
}

TEST_CASE("Programs that start together share one cache, whose binaries run", "[cache]") {
  const EmptyCache cache;
  std::list<ChildTest> children;
  for (int child = 0; child < 3; ++child) children.emplace_back("[cache-child]");
  for (ChildTest& child : children) child.check_passed();
  CHECK(cache.entries().size() == 27);
  const CapturedWarnings warnings;
  CHECK(compilations_for_a_copy(failing_device(devices().front())) == 0);
  CHECK(warnings.messages.empty());

  const auto refusal = std::make_shared<PlannedFault>();
  refusal->call = "load";
  refusal->calls_before = 0;
  CHECK(compilations_for_a_copy(failing_device(devices().front(), refusal)) == 1);
  REQUIRE(warnings.messages.size() == 1);
  CHECK_HAS(warnings.messages[0], "a planned fault in load");
}

}  // namespace
}  // namespace texflow::test
