// Reads what people type as pipeline text does, for programs that take options beside it.
// A mistake throws an `invalid_argument` error that quotes it. Any thread may call these functions.
#pragma once

#include <string>
#include <string_view>
#include <texflow/types.hpp>
#include <vector>

namespace texflow::text {

TEXFLOW_API int parse_integer(std::string_view value);
/// A decimal number, or a fraction such as `1/16`.
TEXFLOW_API double parse_number(std::string_view value);
/// `640x480`, or one number for a square.
TEXFLOW_API Size parse_size(std::string_view value);
/// The place of `value` among the names, which are separated by `|`. It may be in any letter case, and spelled as
/// OpenCV or Pillow does.
TEXFLOW_API int parse_choice(std::string_view value, std::string_view names);

/// In double quotes for a message: shortened, and on one line.
TEXFLOW_API std::string in_quotes(std::string_view text);
/// `did you mean "sigma"?` if a name is close to `word`, and otherwise the whole list.
TEXFLOW_API std::string suggest(std::string_view word, const std::vector<std::string>& names);

/// A text file's content without its byte order mark, and as UTF-8 if the mark said UTF-16. `name` is for errors.
TEXFLOW_API std::string as_utf8(std::string bytes, std::string_view name);

}  // namespace texflow::text
