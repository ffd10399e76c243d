// For callers that have pixels alone, and so hear through the log of what is lost.
#pragma once

#include <texflow/io/codecs.hpp>

namespace texflow::io {

/// Of those that change the picture. `doing` is, for example, "a.tif: loading".
void warn_of_losses(const std::vector<Loss>& losses, std::string_view doing);

/// Throws for 32-bit integers in any format but TIFF. Lost bits count as content if `lossless` was asked for.
Encoded encode_plain(const Image& image, const EncodeOptions& options);

}  // namespace texflow::io
