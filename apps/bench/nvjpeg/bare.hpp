// nvJPEG's batched call, with nothing around it.
#pragma once

#include <functional>
#include <texflow/device.hpp>
#include <texflow/files.hpp>

namespace texflow::bench::nvjpeg {

constexpr bool available = TEXFLOW_BENCH_NVJPEG;

/// Decodes the files into the `u8x3` views, and waits.
using Decode = std::function<void(std::span<const ByteSpan> files, std::span<const View> pixels)>;

/// For as many threads, each with a state and a stream of its own, and for batches of `count`. They use the JPEG
/// engines if the GPU has any.
std::vector<Decode> bare_decoders(const Device& device, int threads, int count);

}  // namespace texflow::bench::nvjpeg
