// One statement of pipeline text with its declaration: its keys, its options and its filter.
#pragma once

#include <memory>

#include "filters/catalog/declaration.hpp"
#include "filters/faces/text/syntax.hpp"

namespace texflow::text {

struct ScriptStage {
  const StageDeclaration* declaration;
  std::shared_ptr<const Document> document;
  Statement statement;  ///< Without `times`, and with the declared keys under their own names.
  int times = 1;
  /// A stage that reads files is made at once for each depth, so that they may then change or go.
  std::vector<Filter> made{};
};

/// Gives keys their declared names and numbers their plain form, and refuses a key that is repeated.
void settle_keys(ScriptStage& stage);
/// Stores the values that the text gives.
void assign_settings(const ScriptStage& stage, std::any& options, const ValueContext& context);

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

/// Whether alpha that weighs goes round the stage, and only follows its change of depth.
bool spares_alpha(const ScriptStage& stage);
/// Whether its result is on its depth's own scale, whatever its input's was.
bool resets_scale(const ScriptStage& stage, Depth result);
/// The value of opaque alpha in the stage's result, given that in its input.
double opaque_after(const ScriptStage& stage, Format input, Format result, double opaque);

}  // namespace texflow::text
