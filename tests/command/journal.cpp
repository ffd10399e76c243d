#include "apps/texflow/run/files/journal.hpp"

#include "tests/support/catch.hpp"

namespace texflow::test {
namespace {

const std::vector<command::JournalEntry> journal_sample{{1, {2, 3}, 4, 8, {5, 6}, 7, false},
                                                        {UINT64_MAX, {0, 1ULL << 63}, 0xabc, 0, {9, 10}, 11, true}};

std::string journal_sample_text() {
  return "texflow journal 1" + command::journal_line(journal_sample[0]) + command::journal_line(journal_sample[1]);
}

}  // namespace

TEST_CASE("a journal of version 1 stays readable") {
  CHECK(command::parse_journal(
            "texflow journal 1\n1 2 3 4 8 5 6 7 0\nffffffffffffffff 0 8000000000000000 abc 0 9 a b 1") ==
        journal_sample);
}

TEST_CASE("a journal that is cut anywhere gives only entries that were written") {
  const std::string whole = journal_sample_text();
  for (std::size_t length = 0; length < whole.size(); ++length) {
    INFO(whole.substr(0, length));
    const auto entries = command::parse_journal(std::string_view(whole).substr(0, length));
    REQUIRE(entries.size() < journal_sample.size());
    CHECK(std::equal(entries.begin(), entries.end(), journal_sample.begin()));
  }
}

}  // namespace texflow::test
