// A WebP file's chunks.
#pragma once

#include "runtime/io/containers/account.hpp"

namespace texflow::io {

/// Gives the frame its profile and metadata, and accounts for every other chunk and for what follows the last.
void read_webp_metadata(ByteSpan file, Frame& frame, Contents& contents);

}  // namespace texflow::io
