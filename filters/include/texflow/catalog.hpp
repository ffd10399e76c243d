// The stages of pipeline text, as data: for help pages, completions, and bindings to other languages.
// All that these functions return lasts as long as the program, and any thread may call them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <texflow/export.hpp>
#include <vector>

namespace texflow {

/// What a stage does with positions, which decides how alpha, linear light, no-data values and masks treat it.
enum class StageRole : std::uint8_t {
  colour,      ///< Changes each pixel alone.
  spatial,     ///< Mixes neighbours and moves nothing.
  resampling,  ///< Mixes neighbours and moves them. A mask follows it, by the nearest pixel.
  placement,   ///< Moves pixels unchanged. A mask follows it.
  unknown,     ///< Such as a user's own. It sees the pixels as they are, and no mask follows it.
};

/// What a key takes.
enum class KeyType : std::uint8_t {
  boolean,
  integer,
  number,
  numbers,  ///< `1,2,1`
  rows,     ///< `1,2;3,4`
  size,     ///< `640x480`, or one number for a square.
  point,    ///< `X,Y`
  margin,   ///< One number, `X,Y` or `LEFT,TOP,RIGHT,BOTTOM`.
  choice,   ///< One of `KeyInfo::choices`.
  text,
  path,
};

/// How a key's value in text relates to the option in C++.
enum class KeyUnits : std::uint8_t {
  plain,
  pixel,          ///< On a 0-255 scale in text, whatever the depth.
  pixel_squared,  ///< Its square root is.
};

/// One `key=value` of a stage. Its name is that of the field in the filter's `Options`.
struct KeyInfo {
  std::string name;
  KeyType type = KeyType::text;
  std::vector<std::string> choices;
  std::string syntax;         ///< For people: `WxH`, `nearest|linear`.
  std::string default_value;  ///< As text. Empty where the help says it.
  std::string help;
  KeyUnits units = KeyUnits::plain;
};

/// One kind of stage.
struct StageInfo {
  std::string name;
  StageRole role = StageRole::unknown;
  std::string summary;
  std::string example;    ///< A whole stage.
  std::string reference;  ///< What its results are tested against, and the tolerance.
  std::vector<KeyInfo> keys;
  bool takes_other_keys = false;  ///< As the parameters of a user's own stage, each a list of numbers.
};

/// Every stage. One that keeps the size and the format also takes `times=N`.
TEXFLOW_API const std::vector<StageInfo>& stage_catalog();

/// The `output` statement, which has keys as a stage does, but adds none.
TEXFLOW_API const StageInfo& output_statement();

/// A pipeline that text includes as `@name`.
struct ReadyPipeline {
  std::string name;
  std::string summary;
  std::string_view text;
};

TEXFLOW_API const std::vector<ReadyPipeline>& ready_pipelines();

}  // namespace texflow
