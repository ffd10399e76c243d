#include "filters/faces/text/script.hpp"

#include <algorithm>

#include "data/pipelines/embedded.hpp"
#include "filters/catalog/spellings.hpp"
#include "filters/catalog/words.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/limits.hpp"
#include "runtime/system/encoding.hpp"
#include "runtime/system/files.hpp"

namespace texflow {
namespace text {
namespace {

constexpr std::size_t deepest_include = 32;

// Lets `output` declare its keys as a filter does.
struct OutputStatement : Filter {
  explicit OutputStatement(const OutputSettings& /*options*/) {}
};

template <class Item>
const Item* find_by_name(const std::vector<Item>& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  return found == items.end() ? nullptr : &*found;
}

const StageDeclaration& declaration_named(const Document& document, const Word& name) {
  if (name.text == output_declaration().name) return output_declaration();
  if (const auto* found = find_by_name(catalog(), name.text)) return *found;
  if (find_by_name(ready_pipelines(), name.text) != nullptr) {
    fail_at(document, name, fmt::format("a ready pipeline is written @{}", name.text));
  }
  auto names = names_in(catalog());
  if (const auto found = find_spelled(NameKind::stage, name.text, names)) return catalog()[*found];
  names.push_back(output_declaration().name);
  fail_at(document, name, fmt::format("there is no stage {}; {}", in_quotes(name.text), suggest(name.text, names)));
}

bool has_pixel_values(const ScriptStage& stage) {
  return std::ranges::any_of(stage.declaration->keys, [&](const KeyDeclaration& key) {
    return key.units != Units::plain && (!key.default_value.empty() || given_value(stage, key.name));
  });
}

class ScriptReader {
 public:
  ParsedScript script;

  void read(Document text) {  // NOLINT(misc-no-recursion): bounded by deepest_include
    bytes_ += text.text.size();
    if (bytes_ > limits::text_bytes) {
      fail(ErrorKind::limit, "the pipeline text is beyond the limit of {} bytes", limits::text_bytes);
    }
    text.text = decoded_text(std::move(text.text), text.name);
    const auto document = std::make_shared<const Document>(std::move(text));
    for (Statement& statement : read_statements(*document)) {
      if (statement.is_include) {
        include(*document, statement.name);
      } else {
        add({nullptr, document, std::move(statement)});
      }
    }
  }

  [[nodiscard]] bool saw_anything() const { return !script.stages.empty() || saw_output_; }

 private:
  void count(const Document& document, const Word& word, int stages) {
    if (++statements_ > limits::distinct_stages) {
      fail_at(document, word, fmt::format("beyond the limit of {} stages", limits::distinct_stages), ErrorKind::limit);
    }
    stages_ += stages;
    if (stages_ > limits::stages) {
      fail_at(document, word, fmt::format("beyond the limit of {} stages, counting repeats", limits::stages),
              ErrorKind::limit);
    }
  }

  void count_file(const std::filesystem::path& path) {
    std::error_code error;  // Reading it says what is wrong.
    const std::uintmax_t bytes = std::filesystem::file_size(path, error);
    file_bytes_ += error ? 0 : bytes;
    if (file_bytes_ > limits::stage_file_bytes) {
      fail(ErrorKind::limit, "the stages' files are beyond the limit of {} bytes in all", limits::stage_file_bytes);
    }
  }

  void include(const Document& document, const Word& name) {  // NOLINT(misc-no-recursion)
    count(document, name, 1);
    if (const auto* ready = find_by_name(ready_pipelines(), lower_case(name.text))) {
      return read({'@' + ready->name, std::string(ready->text), {}});
    }
    const auto path = document.directory / name.text;
    std::error_code error;
    if (!std::filesystem::exists(path, error) && !error) {
      const auto stem = std::filesystem::path(name.text).stem().string();
      fail_at(document, name,
              fmt::format("there is no file {}; for a ready pipeline, {}", in_quotes(path.string()),
                          suggest(stem, names_in(ready_pipelines()))),
              ErrorKind::file);
    }
    const auto is_same = [&](const auto& open) { return std::filesystem::equivalent(open, path, error); };
    if (std::ranges::any_of(open_files_, is_same)) {
      fail_at(document, name, fmt::format("{} includes itself", in_quotes(name.text)));
    }
    if (open_files_.size() == deepest_include) {
      fail_at(document, name, fmt::format("beyond the limit of {} files within files", deepest_include),
              ErrorKind::limit);
    }
    auto text = blaming(document, name, "", [&] { return read_file(path, limits::text_bytes); });
    open_files_.push_back(path);
    read({path.string(), std::move(text), path.parent_path()});
    open_files_.pop_back();
  }

  void add(ScriptStage stage) {
    const Document& document = *stage.document;
    const Word& name = stage.statement.name;
    stage.declaration = &declaration_named(document, name);
    settle_keys(stage);
    if (stage.declaration == &output_declaration()) {
      std::any options = script.output;
      assign_settings(stage, options, {});
      script.output = std::any_cast<OutputSettings>(options);
      saw_output_ = true;
      return;
    }
    take_times(stage);
    count(document, name, stage.times);
    const std::size_t files = script.files.size();
    const std::any options = stage_options(stage, 1, &script.files);
    blaming(document, name, "", [&] {
      for (std::size_t file = files; file < script.files.size(); ++file) count_file(script.files[file]);
      const Filter filter = stage.declaration->make(options);
      if (script.files.size() == files) return;
      std::vector made{filter};
      for (const Depth depth : {Depth::u16, Depth::s16, Depth::f16, Depth::f32, Depth::bf16, Depth::s32}) {
        made.push_back(has_pixel_values(stage) ? stage_for(stage, depth) : filter);
      }
      stage.made = std::move(made);
    });
    script.stages.push_back(std::move(stage));
  }

  static void take_times(ScriptStage& stage) {
    auto& settings = stage.statement.settings;
    const auto times = std::ranges::find_if(settings, [](const Setting& one) { return one.key.text == "times"; });
    if (times == settings.end()) return;
    blaming(*stage.document, times->value, "times", [&] {
      stage.times = Value<int>::parse(times->value.text, {});
      require(stage.times >= 1, "it must be at least 1, not {}", stage.times);
    });
    settings.erase(times);
  }

  std::vector<std::filesystem::path> open_files_;
  std::size_t bytes_ = 0;
  std::uintmax_t file_bytes_ = 0;
  int statements_ = 0;
  std::int64_t stages_ = 0;
  bool saw_output_ = false;
};

std::string value_as_text(std::string_view value) {
  const auto is_plain = [](char c) { return c > ' ' && c <= '~' && c != '|' && c != '"' && c != '#' && c != '='; };
  if (!value.empty() && value.front() != '\'' && std::ranges::all_of(value, is_plain)) return std::string(value);
  std::string text = "\"";
  for (const char c : value) {
    if (c == '"' || c == '\\') text += '\\';
    text += c;
  }
  return text + '"';
}

}  // namespace

ParsedScript read_script(std::string_view text, const std::filesystem::path& directory) {
  ScriptReader reader;
  reader.read({"pipeline", std::string(text.substr(0, limits::text_bytes + 1)), directory});
  require(reader.saw_anything(), "the pipeline has no stage");
  return std::move(reader.script);
}

std::string to_text(const ParsedScript& script) {
  std::string text;
  for (const ScriptStage& stage : script.stages) {
    text += (text.empty() ? "" : " | ") + stage.declaration->name;
    for (const Setting& setting : stage.statement.settings) {
      text += fmt::format(" {}={}", setting.key.text, value_as_text(setting.value.text));
    }
    if (stage.times > 1) text += fmt::format(" times={}", stage.times);
  }
  return text;
}

const StageDeclaration& output_declaration() {
  static const auto declarations = [] {
    std::vector<StageDeclaration> one;
    Declare<OutputStatement, OutputSettings>(one, "output", Role::colour,
                                             "Tells the command how to write files. It adds no stage, and "
                                             "parse_pipeline ignores it.")
        .key("strip", &OutputSettings::strip, "The metadata to leave out. --strip overrides it.")
        .key("srgb", &OutputSettings::srgb, "Converts colours from the file's profile to sRGB.")
        .example("output strip=location srgb=true");
    return one;
  }();
  return declarations.front();
}

}  // namespace text

const std::vector<ReadyPipeline>& ready_pipelines() {
  static const auto all = [] {
    std::vector<ReadyPipeline> pipelines;
    for (const Source& source : embedded::data_pipelines) {
      const auto summary = text::trimmed(source.text.substr(1, source.text.find('\n') - 1));
      pipelines.push_back({std::filesystem::path(source.path).stem().string(), std::string(summary), source.text});
    }
    return pipelines;
  }();
  return all;
}

}  // namespace texflow
