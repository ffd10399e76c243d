#include "runtime/tuning/records.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cmath>

#include "runtime/system/files.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/described_device.hpp"
#include "tests/tuning/fixtures.hpp"

namespace texflow::test {
namespace {

planner::Records some_records() {
  return {{"u8x3@21 gaussian(5x5) u8x3@21", {{{"tiled"}, 12.345}, {{"tiled", Storage::pitch, Storage::array}, 1e-3}}},
          {"a \"name\" with \\, \n and \xC3\xA9", {{{"{}", Storage::texel, Storage::image}, HUGE_VAL}}}};
}

std::string with_replaced(std::string text, std::string_view part, std::string_view replacement) {
  return text.replace(text.find(part), part.size(), replacement);
}

}  // namespace

TEST_CASE("records read back as they were written", "[records]") {
  auto card = cuda_card();
  card.info.name = GENERATE("plain", "not UTF-8: \xFF \"");
  CHECK(tuning::parse_records(tuning::records_text(some_records(), card), card) == some_records());
  CHECK(tuning::parse_records(tuning::records_text({}, card), card).empty());
}

TEST_CASE("damaged and foreign records are refused with the cause", "[records]") {
  const auto card = cuda_card();
  const std::string text = tuning::records_text(some_records(), card);
  const auto parse = [&](std::string_view part, std::string_view replacement) {
    return tuning::parse_records(with_replaced(text, part, replacement), card);
  };
  CHECK_REFUSED(parse("\"version\": 1", "\"version\": 2"), "its version is not 1");
  CHECK_REFUSED(parse("described", "different"), "another device");
  CHECK_REFUSED(parse("\"pitch\"", "\"tape\""), "unknown storage");
  CHECK_REFUSED(parse("\"variant\"", "\"other\""), "damaged");
  CHECK_REFUSED(parse("12.345", "1e999"), "damaged");
  for (const char* time : {"0", "-1", "1e300", "\"fast\"", "true", "[1]"}) {
    CHECK_REFUSED(parse("12.345", time), "impossible time");
  }
  CHECK_REFUSED(tuning::parse_records(text.substr(0, text.size() / 2), card), "not JSON");
  CHECK_REFUSED(tuning::parse_records(std::string(100000, '[') + std::string(100000, ']'), card), "damaged");
}

TEST_CASE("each device and driver has its own records", "[records]") {
  OwnRecords own;
  const auto card = cuda_card();
  auto updated = card;
  updated.info.driver = "newer";
  auto renumbered = card;
  renumbered.info.id = "cuda:3";
  tuning::save_records(some_records(), card);
  CHECK(*tuning::load_records(renumbered) == some_records());
  CHECK(tuning::load_records(updated)->empty());
  CHECK(own.take_warnings().empty());

  std::filesystem::copy_file(tuning::records_path(card), tuning::records_path(updated));
  CHECK(tuning::load_records(updated)->empty());
  CHECK_HAS(own.take_warnings(), "another device, driver");
}

TEST_CASE("a damaged file is warned of once, and the next tuning replaces it", "[records]") {
  OwnRecords own;
  const auto card = cuda_card();
  replace_file(tuning::records_path(card), "{\"version\": 1, \"dev");
  CHECK(tuning::load_records(card)->empty());
  CHECK_HAS(own.take_warnings(), tuning::records_path(card).string() + " are ignored");
  tuning::save_records(some_records(), card);
  CHECK(*tuning::load_records(card) == some_records());
  CHECK(own.take_warnings().empty());
}

TEST_CASE("records that cannot be kept are warned of", "[records]") {
  OwnRecords own;
  replace_file(tuning::records_path(cuda_card()).parent_path(), "a file where the folder should be");
  tuning::save_records(some_records(), cuda_card());
  CHECK_HAS(own.take_warnings(), "tuning records are not being kept");
}

TEST_CASE("processes that save at once lose nothing", "[records]") {
  OwnRecords own;
  constexpr int processes = 4;
  constexpr int saves = 15;
  std::vector<pid_t> children;
  for (int process = 0; process < processes; ++process) {
    children.push_back(fork());
    REQUIRE(children.back() >= 0);
    if (children.back() != 0) continue;
    for (int save = 0; save < saves; ++save) {
      tuning::save_records({{"job", {{{fmt::format("{} {}", process, save)}, 1.0}}}}, cuda_card());
    }
    _exit(own.take_warnings().empty() ? 0 : 1);
  }
  for (const pid_t child : children) {
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
  }
  CHECK(tuning::load_records(cuda_card())->at("job").size() == processes * saves);
}

}  // namespace texflow::test
