// Files that people write in an editor or a shell, which may save them with a byte order mark or as UTF-16.
#pragma once

#include <string>
#include <string_view>

namespace texflow {

/// Without a byte order mark, and as UTF-8 if the mark said UTF-16. Other bytes stay, since paths may hold any.
std::string decoded_text(std::string bytes, std::string_view name);

}  // namespace texflow
