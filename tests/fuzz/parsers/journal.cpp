#include "apps/texflow/run/files/journal.hpp"

#include "tests/fuzz/parser.hpp"

namespace texflow::fuzz {
namespace {

bool accepts_journal(std::string_view input) {
  std::vector<command::JournalEntry> entries;
  if (!succeeds([&] { entries = command::parse_journal(input); })) return false;
  entries.push_back(entries.empty() ? command::JournalEntry{.output_name = input.size()} : entries.front());
  promise(command::parse_journal(std::string(input) + command::journal_line(entries.back())) == entries,
          "an appended entry is read back, and changes none before it");
  return true;
}

}  // namespace

Parser journal() {
  const command::JournalEntry entry{.output_name = UINT64_MAX, .output = {0xabc, 1ULL << 63}, .replaced_input = true};
  return {"journal",
          accepts_journal,
          {"texflow journal 1" + command::journal_line({}) + command::journal_line(entry)},
          {" ", "\n", "\r", "-", "0", "1", "f", "x"}};
}

}  // namespace texflow::fuzz
