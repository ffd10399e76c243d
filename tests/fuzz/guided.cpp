// libFuzzer's entry, which `./dev fuzz` runs. With TEXFLOW_FUZZ_PARSER set, it fuzzes that parser. Without, it writes
// each parser's seeds into NAME/corpus and its words into NAME/dictionary, under the working directory.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "runtime/system/files.hpp"
#include "tests/fuzz/parser.hpp"

namespace texflow::fuzz {
namespace {

void write_seeds_and_words(const Parser& parser) {
  for (std::size_t i = 0; i < parser.seeds.size(); ++i) {
    replace_file(fmt::format("{}/corpus/seed-{}", parser.name, i), parser.seeds[i]);
  }
  std::string dictionary;
  for (const std::string& word : parser.words) dictionary += escaped(word) + '\n';
  replace_file(parser.name + "/dictionary", dictionary);
}

bool (*chosen)(std::string_view input) = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const auto parsers = all_parsers();
  const char* name = std::getenv("TEXFLOW_FUZZ_PARSER");
  if (name == nullptr) {
    std::ranges::for_each(parsers, write_seeds_and_words);
    std::exit(0);
  }
  const auto found = std::ranges::find(parsers, std::string(name), &Parser::name);
  if (found == parsers.end()) throw std::invalid_argument(fmt::format("there is no parser {}", name));
  chosen = found->accepts;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen({reinterpret_cast<const char*>(data), size});
  return 0;
}

}  // namespace texflow::fuzz
