#pragma once

#include <texflow/files.hpp>

namespace texflow::io {
using texflow::as_bytes, texflow::as_text, texflow::Bytes, texflow::ByteSpan;
}  // namespace texflow::io
