// What the JPEG codec shares with the GPU's.
#pragma once

#include "runtime/io/encode.hpp"

namespace texflow::io {

/// Puts the metadata into a JPEG file that has none. What is too large for JPEG draws a warning.
void add_jpeg_metadata(Encoded& jpeg, const Metadata& metadata);

/// Whether the file is baseline, grey or YCbCr, in one scan whose codes make exactly the blocks that it should have.
/// GPU decoders fill in for missing data without a word, so this walks every code, though it computes no pixel.
bool is_whole_baseline_jpeg(ByteSpan file);

}  // namespace texflow::io
