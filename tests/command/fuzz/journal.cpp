// libFuzzer's entry for the journal. The tests run it on seeded mutations.
#include "apps/texflow/batch/journal.hpp"

#include <stdexcept>

// Whatever a journal holds, an entry that is appended is read back, and changes none before it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT(*-identifier-naming)
  namespace command = texflow::command;
  const std::string text(texflow::io::as_text({data, size}));
  std::vector<command::JournalEntry> entries;
  try {
    entries = command::parse_journal(text);
  } catch (const texflow::Error&) {
    return 0;
  }
  entries.push_back(entries.empty() ? command::JournalEntry{.output_name = size} : entries.front());
  if (command::parse_journal(text + command::journal_line(entries.back())) != entries) {
    throw std::logic_error("an appended entry was misread");
  }
  return 0;
}
