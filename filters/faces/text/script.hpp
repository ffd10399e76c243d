// Pipeline text that has been read and checked, with its includes in place.
#pragma once

#include <texflow/text.hpp>

#include "filters/faces/text/catalog.hpp"
#include "filters/faces/text/script_stage.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<OutputSettings::Strip> = "none|location|all";

struct ParsedScript {
  std::vector<ScriptStage> stages;
  OutputSettings output;
  std::vector<std::filesystem::path> files;  ///< That its stages read.
};

/// Throws for every mistake that can be found without an image.
ParsedScript read_script(std::string_view text, const std::filesystem::path& directory = {});

/// The stages on one line, without comments, includes or spare blanks.
std::string to_text(const ParsedScript& script);

/// The `output` statement, for the help.
const StageDeclaration& output_declaration();

Filter make_filter(ParsedScript script, const Treatment& treatment);

}  // namespace texflow::text
