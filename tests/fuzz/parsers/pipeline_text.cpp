#include <algorithm>
#include <array>
#include <texflow/graph.hpp>

#include "filters/catalog/words.hpp"
#include "filters/faces/text/script.hpp"
#include "runtime/core/hash.hpp"
#include "tests/fuzz/parser.hpp"
#include "tests/support/described_device.hpp"

namespace texflow::fuzz {
namespace {

// Text may name files. Relative paths lead nowhere from here, and absolute ones are not tried.
text::ParsedScript script_without_files(std::string_view input) {
  for (const text::Statement& statement : text::read_statements({"pipeline", std::string(input)})) {
    bool absolute = statement.name.text.starts_with('/');
    for (const text::Setting& setting : statement.settings) absolute = absolute || setting.value.text.starts_with('/');
    if (absolute) throw Error(ErrorKind::file, "an absolute path");
  }
  return text::read_script(input, "/dev/null");
}

bool accepts_pipeline_text(std::string_view input) {
  std::string written;
  if (!succeeds([&] { written = text::to_text(script_without_files(input)); })) return false;
  promise(written.empty() || text::to_text(script_without_files(written)) == written, "it reads back as written");
  return true;
}

// Goes on from text to a plan, so that each filter's arithmetic on the host meets odd options.
bool accepts_stage_options(std::string_view input) {
  static const std::array devices{test::described_device(test::cuda_card()),
                                  test::described_device(test::minimal_opencl_gpu())};
  constexpr std::array formats{Format::u8x3, Format::u8x4, Format::u8x1, Format::u16x4, Format::f32x3, Format::u8x2};
  constexpr std::array sizes{Size{67, 45}, Size{1, 1}, Size{1920, 1080}};
  // These come from the length, which most mutations of an option leave alone.
  const std::uint64_t choice = hash64(std::to_string(input.size()));
  const Format format = formats[choice % formats.size()];
  const Treatment treatment{.alpha = (choice & 0x100) != 0 ? Alpha::weighs : Alpha::apart,
                            .linear = (choice & 0x600) == 0};
  bool accepted = false;
  succeeds([&] {
    const text::ParsedScript script = script_without_files(input);
    accepted = true;
    int stages = 0;
    for (const text::ScriptStage& stage : script.stages) stages += stage.times;
    if (stages > 4) return;
    const Pipeline pipeline = compile(text::make_filter(script, treatment), format, devices[(choice >> 16) % 2],
                                      {.use_records = false, .max_pixels = 1 << 22});
    const Size size = sizes[(choice >> 24) % sizes.size()];
    promise(pipeline.explain({size}).output_sizes.at(0) == pipeline.output_size(size), "a plan makes the size told");
  });
  return accepted;
}

std::vector<std::string> stage_examples() {
  std::vector<std::string> examples;
  for (const text::StageDeclaration& stage : text::catalog()) {
    if (stage.example.find("file=") == std::string::npos) examples.push_back(stage.example);
  }
  return examples;
}

std::vector<std::string> stage_words() {
  std::vector<std::string> words{"0",          "1",           "-1",    "3",     "255",   "65535",
                                 "1e9",        "1e38",        "1e-9",  "1e-45", "1e300", "1e-300",
                                 "2147483647", "-2147483648", "1,2,1", ",0",    ";",     "x"};
  for (const text::StageDeclaration& stage : text::catalog()) {
    words.push_back('|' + stage.name + ' ');
    for (const text::KeyDeclaration& key : stage.keys) {
      const bool is_choice = key.syntax.find('|') != std::string::npos;
      for (const auto value : text::split(is_choice ? std::string_view(key.syntax) : "3", "|")) {
        words.push_back(fmt::format(" {}={} ", key.name, value));
      }
    }
  }
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

}  // namespace

Parser pipeline_text() {
  Parser parser{"text", accepts_pipeline_text, stage_examples(), stage_words()};
  parser.seeds.insert(parser.seeds.end(),
                      {"version 1\n@web # \"x\"\r\n", "gaussian sigma = \"1\" times=2 | output srgb=on",
                       R"(custom source="Pixel stage(Pixel p, float K) { return p; } // \"\\" K=1/2)"});
  parser.words.insert(parser.words.end(), {" ", "\t", "\f", "\n", "\r", "|", "=", "\"", "\\", "#", "@", "/", "\xC2\xA0",
                                           "\xE2\x80\x8B", "\xEF\xBB\xBF", " times=", "version", "@denoise"});
  return parser;
}

Parser stage_options() { return {"options", accepts_stage_options, stage_examples(), stage_words()}; }

}  // namespace texflow::fuzz
