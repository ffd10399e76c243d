// Comparing names, and taking text apart.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace texflow::command {

/// In lower case, in any script. Bytes that are not UTF-8 stay.
std::string folded(std::string_view text);

/// What lies between any of the separators. There is always at least one part.
std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators);

/// Both are XXH3, and so the same on every machine and in every release: journals and shards depend on that.
std::uint64_t hash_of(std::string_view bytes);
/// 128 bits, as 32 hexadecimal digits.
std::string digest_of(std::string_view bytes);
/// The same for a file of any size.
std::string digest_of_file(const std::filesystem::path& path);

}  // namespace texflow::command
