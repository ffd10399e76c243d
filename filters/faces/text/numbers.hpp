// Lists, matrices and sizes as people paste them from Python, MATLAB and web pages.
#pragma once

#include <string>
#include <string_view>
#include <texflow/catalog.hpp>

namespace texflow::text {

inline constexpr std::string_view minus_sign = "\xE2\x88\x92";

/// With `-` and `x` for the signs of subtraction and multiplication, and with plain spaces.
std::string in_ascii(std::string_view text);

/// The value of a key of this type, in the form that `Value` reads: `[[1 2], [3 4]]` and a row on each line both become
/// `1,2;3,4`, and the size `(640, 480)` becomes `640x480`. What has that form already is left as it is.
std::string plain_numbers(std::string_view value, KeyType type);

}  // namespace texflow::text
