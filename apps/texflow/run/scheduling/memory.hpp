// What a file takes if it is held whole, and whether it goes in strips instead.
#pragma once

#include "apps/texflow/run/scheduling/job.hpp"

namespace texflow::command {

/// Of a source or a result. Below this, setting strips up costs more than they save.
constexpr std::uint64_t least_streamed_bytes = 64 << 20;

/// Of the first frame.
Size size_to_decode(const Workshop& shop, const io::Contents& header);
/// The options that give that size.
io::DecodeOptions decoding_for(const Workshop& shop, const SourceFile& source);

/// `first` is the size at which the first frame is decoded.
std::uint64_t source_bytes(const io::Contents& header, Size first);
/// With all the copies that decoding, filtering and encoding make.
std::uint64_t whole_bytes(const io::Contents& header, Size first, std::uint64_t result_bytes);

/// Sets `target.strips` if they are needed, or are no slower. Warns if something keeps the image from staying within
/// `--max-memory`, and throws if it is then too large to try. It reads no pixel.
void choose_strips(const Workshop& shop, Job& job, Target& target, std::uint64_t result_bytes);

}  // namespace texflow::command
