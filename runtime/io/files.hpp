#pragma once

#include "runtime/io/bytes.hpp"

namespace texflow::io {
using texflow::read_bytes, texflow::StagedFile, texflow::temporary_owner, texflow::write_file, texflow::WriteOptions;
}  // namespace texflow::io
