// Pipeline text that has been read and checked, with its includes in place.
#pragma once

#include <memory>
#include <texflow/text.hpp>

#include "filters/faces/text/catalog.hpp"
#include "filters/faces/text/syntax.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<OutputSettings::Strip> = "none|location|all";

struct ScriptStage {
  const StageDeclaration* declaration;
  std::shared_ptr<const Document> document;
  Statement statement;  ///< Without `times`, and with the declared keys under their own names.
  int times = 1;
  /// A stage that reads files is made at once for each depth, so that they may then change or go.
  std::vector<Filter> made{};
};

struct ParsedScript {
  std::vector<ScriptStage> stages;
  OutputSettings output;
  std::vector<std::filesystem::path> files;  ///< That its stages read.
};

/// Throws for every mistake that can be found without an image.
ParsedScript read_script(std::string_view text, const std::filesystem::path& directory = {});

/// The stage's options for images on which 1 of text's 0-255 scale is `unit`.
std::any stage_options(const ScriptStage& stage, double unit, std::vector<std::filesystem::path>* files = nullptr);

/// The stage, once, for pictures of this depth.
Filter stage_for(const ScriptStage& stage, Depth depth);

/// The filter as often as the stage's `times` says.
inline Filter repeated(const ScriptStage& stage, const Filter& filter) {
  return stage.times == 1 ? filter : filter.times(stage.times);
}

/// Nothing if the text leaves the key at its default.
std::optional<std::string> given_value(const ScriptStage& stage, std::string_view key);

/// See `Script::Step`.
bool only_moves(const ScriptStage& stage);
bool treats_channels_apart(const ScriptStage& stage);
bool measures(const ScriptStage& stage);

/// The stages on one line, without comments, includes or spare blanks.
std::string to_text(const ParsedScript& script);

/// The `output` statement, for the help.
const StageDeclaration& output_declaration();

Filter make_filter(ParsedScript script, const Treatment& treatment);

}  // namespace texflow::text
