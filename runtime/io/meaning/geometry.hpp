#pragma once

#include "runtime/io/containers/account.hpp"
#include "runtime/io/meaning/mapping.hpp"

namespace texflow::io {

/// Makes all that describes geometry follow the movement, or removes and names it.
void move_metadata(Metadata& metadata, const Movement& movement, Losses& losses);

}  // namespace texflow::io
