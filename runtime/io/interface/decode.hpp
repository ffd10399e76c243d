// The steps of `decode`, which reading by rows shares.
#pragma once

#include "runtime/io/codecs/codec.hpp"

namespace texflow::io {

/// With the frames as the caller gets them. The options must outlive it.
std::unique_ptr<Reader> open_upright(ByteSpan file, const DecodeOptions& options);
int shrink_for(const Reader& reader, const Frame& frame, const DecodeOptions& options);
/// Its size after its `shrink`.
Size decoded_size(const Frame& frame);
/// Gives it its pixels. It is called for each in turn.
void read_frame(Reader& reader, std::size_t index, const DecodeOptions& options);

}  // namespace texflow::io
