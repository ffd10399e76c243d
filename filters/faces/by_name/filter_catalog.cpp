// Filters by their declared names and keys, for other languages.
#include <texflow/filter_catalog.hpp>

#include "filters/catalog/words.hpp"
#include "filters/faces/text/catalog.hpp"
#include "runtime/core/errors.hpp"

namespace texflow {
namespace {

const text::StageDeclaration& declared_for_graphs(std::string_view name) {
  std::vector<std::string> names;
  for (const text::StageDeclaration& stage : text::declarations()) {
    if (stage.in_graphs && stage.name == name) return stage;
    if (stage.in_graphs) names.push_back(stage.name);
  }
  fail(ErrorKind::invalid_argument, "there is no filter {}; {}", text::in_quotes(name), text::suggest(name, names));
}

void set_key(const text::StageDeclaration& stage, std::any& options, const std::string& name, const KeyValue& value) {
  const auto* written = std::get_if<std::string>(&value);
  if (const text::KeyDeclaration* key = stage.key(name)) {
    if (written != nullptr) return key->assign(options, *written, {});
    require(key->bind != nullptr, "it cannot be a parameter");
    return key->bind(options, std::get<Parameter>(value));
  }
  if (!stage.other_numbers) {
    fail(ErrorKind::invalid_argument, "there is no such key; {}", text::suggest(name, text::names_in(stage.keys)));
  }
  stage.other_numbers(options, name,
                      written != nullptr ? text::Value<Numbers>::parse(*written, {}) : std::get<Parameter>(value));
}

}  // namespace

const std::vector<FilterInfo>& filter_catalog() {
  static const auto all = [] {
    std::vector<FilterInfo> filters;
    for (const text::StageDeclaration& stage : text::declarations()) {
      if (!stage.in_graphs) continue;
      filters.push_back({stage.name, stage.summary, {}, stage.other_numbers != nullptr, stage.result});
      for (const text::KeyDeclaration& key : stage.keys) filters.back().keys.push_back({key, key.bind != nullptr});
    }
    return filters;
  }();
  return all;
}

Filter filter_named(std::string_view name, const std::map<std::string, KeyValue>& keys) {
  const text::StageDeclaration& stage = declared_for_graphs(name);
  std::any options = stage.defaults;
  for (const auto& key : keys) {
    naming([&] { return fmt::format("{}: {}: ", name, key.first); },
           [&] { set_key(stage, options, key.first, key.second); });
  }
  return stage.make(options);
}

}  // namespace texflow
