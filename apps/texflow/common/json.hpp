// What the JSON outputs share. Within a version, fields are only added, and one that does not apply is null.
#pragma once

#include <nlohmann/json.hpp>
#include <texflow/types.hpp>

namespace texflow::command {

using Json = nlohmann::ordered_json;

/// ASCII only, so that it is safe on a terminal. Bytes that are not UTF-8 become U+FFFD. Ends with a new line.
inline std::string json_text(const Json& value, int indent = 2) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace) + '\n';
}

inline Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

inline Json image_json(Size size, Format format) {
  return {{"width", size.width}, {"height", size.height}, {"pixel", to_string(format)}};
}

}  // namespace texflow::command
