#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace texflow {

/// Both are XXH3, and so the same on every machine and in every release.
std::uint64_t hash64(std::string_view bytes);
/// 128 bits, as 32 hexadecimal digits.
std::string digest(std::string_view bytes);

}  // namespace texflow
