#pragma once

#include <nlohmann/json.hpp>

namespace texflow::command {

using Json = nlohmann::ordered_json;

/// ASCII only, so that it is safe on a terminal. Bytes that are not UTF-8 become U+FFFD. Ends with a new line.
inline std::string json_text(const Json& value, int indent = 2) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace texflow::command
