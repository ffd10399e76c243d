// Tries each parser on the same few thousand mutations of its seeds every time.
#include <fmt/format.h>

#include <random>

#include "tests/fuzz/parser.hpp"

namespace texflow::fuzz {
namespace {

std::string mutant_of(const Parser& parser, std::mt19937& random) {
  const auto any_of = [&](const auto& items) { return items[random() % items.size()]; };
  std::string mutant = any_of(parser.seeds);
  for (auto edits = 1 + random() % 3; edits > 0 && !mutant.empty(); --edits) {
    const std::size_t at = random() % mutant.size();
    const std::size_t removed = random() % 3;
    const auto kind = random() % 16;
    if (kind == 0) {
      mutant.resize(at);
    } else if (kind < 3) {
      mutant.erase(at, removed);
    } else if (kind < 6) {
      mutant[at] = static_cast<char>(random());
    } else if (kind < 9) {
      mutant[at] = any_of(mutant);
    } else {
      mutant.replace(at, removed, any_of(parser.words));
    }
  }
  return mutant;
}

bool passes(const Parser& parser) {
  std::string input;
  const auto accepts = [&](const std::string& bytes) {
    input = bytes;
    const std::vector<char> exact(bytes.begin(), bytes.end());  // So that AddressSanitizer sees a read past the end.
    return parser.accepts({exact.data(), exact.size()});
  };
  try {
    for (const std::string& seed : parser.seeds) promise(accepts(seed), "the seeds are accepted");
    std::mt19937 random(7);
    int accepted = 0;
    for (int round = 0; round < parser.seeded_rounds; ++round) accepted += accepts(mutant_of(parser, random)) ? 1 : 0;
    fmt::print("{}: {} of {} mutants accepted\n", parser.name, accepted, parser.seeded_rounds);
    promise(accepted > parser.seeded_rounds / 50 && accepted < parser.seeded_rounds, "mutants go both ways");
    return true;
  } catch (const std::exception& error) {
    fmt::print("FAILED {}: {}\nThe last input: {}\n", parser.name, error.what(), escaped(input));
    return false;
  }
}

}  // namespace
}  // namespace texflow::fuzz

int main() {
  int passed = 0;
  int failed = 0;
  for (const auto& parser : texflow::fuzz::all_parsers()) ++(texflow::fuzz::passes(parser) ? passed : failed);
  fmt::print("{} passed, {} failed, 0 skipped\n", passed, failed);
  return failed == 0 ? 0 : 1;
}
