#include <texflow/io/gpu_jpeg.hpp>

#include "runtime/core/errors.hpp"

namespace texflow::io {
namespace {

[[noreturn]] void fail_without_nvjpeg() {
  fail(ErrorKind::unsupported, "nvJPEG was missing when texflow was built; it comes with the CUDA Toolkit");
}

}  // namespace

std::unique_ptr<GpuJpegDecoder> GpuJpegDecoder::open(const Device& /*device*/) { fail_without_nvjpeg(); }
std::unique_ptr<GpuJpegEncoder> GpuJpegEncoder::open(const Device& /*device*/) { fail_without_nvjpeg(); }

}  // namespace texflow::io
