// For builds without nvJPEG; the rest is in gpu/.
#if !TEXFLOW_HAS_NVJPEG

#include "runtime/io/gpu_jpeg.hpp"

#include "runtime/core/report.hpp"

namespace texflow::io {
namespace {

[[noreturn]] void fail_without_nvjpeg() {
  fail(ErrorKind::unsupported, "nvJPEG was missing when texflow was built; it comes with the CUDA Toolkit");
}

}  // namespace

std::unique_ptr<GpuJpegDecoder> GpuJpegDecoder::open(int /*ordinal*/) { fail_without_nvjpeg(); }
std::unique_ptr<GpuJpegEncoder> GpuJpegEncoder::open(int /*ordinal*/) { fail_without_nvjpeg(); }

}  // namespace texflow::io

#endif
