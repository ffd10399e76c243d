#include "filters/faces/text/script_stage.hpp"

#include <algorithm>
#include <set>

#include "filters/catalog/spellings.hpp"
#include "filters/catalog/words.hpp"
#include "filters/common/pixel_stage.hpp"
#include "filters/faces/text/numbers.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::text {
namespace {

// The declared key that was typed, or null. The names in a user's own source are not taken for other spellings.
const KeyDeclaration* key_named(const StageDeclaration& declaration, std::string_view typed) {
  if (declaration.other_key) return declaration.key(lower_case(typed));
  const auto found = find_spelled(NameKind::key, typed, names_in(declaration.keys));
  return found ? &declaration.keys[*found] : nullptr;
}

}  // namespace

void settle_keys(ScriptStage& stage) {
  const StageDeclaration& declaration = *stage.declaration;
  std::set<std::string> seen;
  for (Setting& setting : stage.statement.settings) {
    const KeyDeclaration* key = key_named(declaration, setting.key.text);
    if (key != nullptr) setting.key.text = key->name;
    if (lower_case(setting.key.text) == "times") setting.key.text = "times";
    if (!seen.insert(setting.key.text).second) {
      fail_at(*stage.document, setting.key, fmt::format("{} is given twice", in_quotes(setting.key.text)));
    }
    setting.value.text = plain_numbers(setting.value.text, key != nullptr ? key->type : KeyType::numbers);
  }
  auto& settings = stage.statement.settings;
  const auto names_opencv = [](const Setting& one) {
    return one.key.text == "method" && is_opencv_method(one.value.text);
  };
  const auto method = std::ranges::find_if(settings, names_opencv);
  if (method != settings.end() && declaration.key("like") != nullptr && !seen.contains("like")) {
    Setting like = *method;
    like.key.text = "like";
    like.value.text = "opencv";
    settings.push_back(std::move(like));
  }
}

void assign_settings(const ScriptStage& stage, std::any& options, const ValueContext& context) {
  const StageDeclaration& declaration = *stage.declaration;
  for (const Setting& setting : stage.statement.settings) {
    const KeyDeclaration* key = declaration.key(setting.key.text);
    if (key == nullptr && !declaration.other_key) {
      auto names = names_in(declaration.keys);
      if (declaration.name != "output") names.emplace_back("times");
      fail_at(*stage.document, setting.key,
              fmt::format("{} has no key {}; {}", declaration.name, in_quotes(setting.key.text),
                          suggest(setting.key.text, names)));
    }
    blaming(*stage.document, setting.value, key != nullptr ? key->name : "", [&] {
      if (key != nullptr) return key->assign(options, setting.value.text, context);
      declaration.other_key(options, setting.key.text, setting.value.text);
    });
  }
}

std::any stage_options(const ScriptStage& stage, double unit, std::vector<std::filesystem::path>* files) {
  const ValueContext context{unit, stage.document->directory, files};
  std::any options = stage.declaration->defaults;
  for (const KeyDeclaration& key : stage.declaration->keys) {
    if (key.units != Units::plain && !key.default_value.empty()) key.assign(options, key.default_value, context);
  }
  assign_settings(stage, options, context);
  return options;
}

std::optional<std::string> given_value(const ScriptStage& stage, std::string_view key) {
  for (const Setting& setting : stage.statement.settings) {
    if (setting.key.text == key) return setting.value.text;
  }
  return std::nullopt;
}

Filter stage_for(const ScriptStage& stage, Depth depth) {
  if (!stage.made.empty()) return stage.made[static_cast<std::size_t>(depth)];
  return stage.declaration->make(stage_options(stage, full_scale(depth) / 255));
}

bool only_moves(const ScriptStage& stage) {
  if (stage.declaration->role != Role::resampling) return stage.declaration->role == Role::placement;
  const KeyDeclaration* method = stage.declaration->key("method");
  const auto antialias = given_value(stage, "antialias");
  if (method == nullptr || (antialias && Value<bool>::parse(*antialias, {}))) return false;
  const std::string value = given_value(stage, "method").value_or(method->default_value);
  return method->choices.at(parse_choice(value, method->syntax)) == "nearest";
}

bool measures(const ScriptStage& stage) {
  return stage.declaration->measures && stage.declaration->measures(stage_options(stage, 1));
}

bool spares_alpha(const ScriptStage& stage) {
  return stage.declaration->keeps_flat && !stage.declaration->keeps_flat(stage_options(stage, 1));
}

bool resets_scale(const ScriptStage& stage, Depth result) {
  const auto& rescales = stage.declaration->rescales;
  return result == Depth::u8 || result == Depth::u16 || (rescales && rescales(stage_options(stage, 1)));
}

double opaque_after(const ScriptStage& stage, Format input, Format result, double opaque) {
  const Depth depth = depth_of(result);
  const bool is_made_anew = common::has_alpha(input) ? spares_alpha(stage) && depth != depth_of(input)
                                                     : common::has_alpha(result) && stage.declaration->name == "color";
  return is_made_anew || resets_scale(stage, depth) ? full_scale(depth) : opaque;
}

bool treats_channels_apart(const ScriptStage& stage) {
  const StageDeclaration& declaration = *stage.declaration;
  const auto border = declaration.key("border_value") != nullptr ? given_value(stage, "border_value") : std::nullopt;
  if (border && Value<Numbers>::parse(*border, {}).initial().size() > 1) return false;
  if (declaration.role == Role::placement || declaration.role == Role::resampling) return true;
  return declaration.channels_apart && declaration.channels_apart(stage_options(stage, 1));
}

}  // namespace texflow::text
