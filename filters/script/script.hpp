// Pipeline text that has been read and checked, with its includes in place.
#pragma once

#include <memory>

#include "filters/script/catalog.hpp"
#include "filters/script/syntax.hpp"

namespace texflow::text {

enum class Strip : std::uint8_t { none, location, all };
template <>
inline constexpr std::string_view enum_names<Strip> = "none|location|all";

/// What the `output` statement asks of a program that reads and writes files. It adds no stage.
struct FileOptions {
  Strip strip = Strip::none;
  bool srgb = false;
};

struct ScriptStage {
  const StageDeclaration* declaration;
  std::shared_ptr<const Document> document;
  Statement statement;  ///< Without `times`, and with the declared keys in lower case.
  int times = 1;
  /// A stage that reads files is made at once for each depth, so that they may then change or go.
  std::vector<Filter> made{};
};

struct Script {
  std::vector<ScriptStage> stages;
  FileOptions file_options;
  std::vector<std::filesystem::path> files;  ///< That its stages read.
};

/// Throws for every mistake that can be found without an image.
Script read_script(std::string_view text, const std::filesystem::path& directory = {});

/// The stage's options for images on which 1 of text's 0-255 scale is `unit`.
std::any stage_options(const ScriptStage& stage, double unit, std::vector<std::filesystem::path>* files = nullptr);

/// The stage, once, for pictures of this depth.
Filter stage_for(const ScriptStage& stage, Depth depth);

/// The stages on one line, without comments, includes or spare blanks.
std::string to_text(const Script& script);

/// The `output` statement, for the help.
const StageDeclaration& output_declaration();

struct ReadyPipeline {
  std::string name;
  std::string summary;  ///< Its first comment.
  std::string_view text;
};

const std::vector<ReadyPipeline>& ready_pipelines();

/// What a script is applied to.
struct Treatment {
  bool alpha = false;   ///< See `TextOptions::alpha`.
  bool linear = false;  ///< Stages that mix 8-bit or 16-bit pixels do so in linear light.
  bool mask = false;    ///< Labels: only the geometry runs, and no value changes.
};

Filter make_filter(Script script, const Treatment& treatment);

}  // namespace texflow::text
