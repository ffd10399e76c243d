// The public face of a script.
#include <algorithm>

#include "filters/faces/text/script.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace {

StageInfo info_of(const text::StageDeclaration& stage) {
  return {stage.name,
          stage.role,
          stage.summary,
          stage.example,
          stage.reference,
          {stage.keys.begin(), stage.keys.end()},
          static_cast<bool>(stage.other_key)};
}

std::vector<Script::Step> steps_of(const text::ParsedScript& script) {
  std::vector<Script::Step> steps;
  steps.reserve(script.stages.size());
  for (const text::ScriptStage& stage : script.stages) {
    steps.push_back({.stage = &stage_catalog().at(stage.declaration - text::catalog().data()),
                     .times = stage.times,
                     .only_moves = text::only_moves(stage),
                     .has_border = stage.declaration->key("border_value") != nullptr,
                     .colours_border = text::given_value(stage, "border_value").has_value(),
                     .channels_apart = text::treats_channels_apart(stage),
                     .measures = text::measures(stage)});
  }
  return steps;
}

}  // namespace

const std::vector<StageInfo>& stage_catalog() {
  static const auto all = [] {
    std::vector<StageInfo> stages;
    std::ranges::transform(text::catalog(), std::back_inserter(stages), info_of);
    return stages;
  }();
  return all;
}

const StageInfo& output_statement() {
  static const StageInfo info = info_of(text::output_declaration());
  return info;
}

Script::Script() : parsed_(std::make_shared<text::ParsedScript>()), steps_(std::make_shared<std::vector<Step>>()) {}

Script::Script(std::string_view text, const std::filesystem::path& directory)
    : parsed_(std::make_shared<text::ParsedScript>(text::read_script(text, directory))),
      steps_(std::make_shared<std::vector<Step>>(steps_of(*parsed_))) {}

Filter Script::filter(const Treatment& treatment) const { return text::make_filter(*parsed_, treatment); }

const std::vector<Script::Step>& Script::steps() const { return *steps_; }

Filter Script::step_filter(std::size_t step, const Treatment& treatment) const {
  text::ParsedScript alone{.stages = {parsed_->stages.at(step)}};
  alone.stages.front().times = 1;
  return text::make_filter(std::move(alone), treatment);
}

std::optional<Script::Mapping> Script::step_mapping(std::size_t step, Size from, Size to) const {
  const text::ScriptStage& stage = parsed_->stages.at(step);
  const text::StageDeclaration& declaration = *stage.declaration;
  if (declaration.mapping) return declaration.mapping(text::stage_options(stage, 1), from, to);
  const bool stays = declaration.role == StageRole::colour || declaration.role == StageRole::spatial;
  return stays && from == to ? std::optional(Mapping{1, 0, 0, 0, 1, 0}) : std::nullopt;
}

double Script::white_after(Format input, double white) const {
  if (white == 0) white = full_scale(depth_of(input));
  Node node = Graph().input(input);
  for (const text::ScriptStage& stage : parsed_->stages) {
    node = node | text::stage_for(stage, depth_of(node.format()));
    const Depth depth = depth_of(node.format());
    if (text::resets_scale(stage, depth)) white = full_scale(depth);
  }
  return white;
}

double Script::opaque_after(Format input, double white) const {
  double opaque = white != 0 ? white : full_scale(depth_of(input));
  Node node = Graph().input(input);
  for (const text::ScriptStage& stage : parsed_->stages) {
    const Format before = node.format();
    node = node | text::stage_for(stage, depth_of(before));
    opaque = text::opaque_after(stage, before, node.format(), opaque);
  }
  return opaque;
}

std::string Script::text() const { return text::to_text(*parsed_); }
const OutputSettings& Script::output() const { return parsed_->output; }
const std::vector<std::filesystem::path>& Script::files() const { return parsed_->files; }

Filter parse_pipeline(std::string_view text, const TextOptions& options) {
  return text::make_filter(text::read_script(text, options.directory),
                           {.alpha = options.alpha ? Alpha::weighs : Alpha::apart});
}

}  // namespace texflow
