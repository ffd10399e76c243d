#include "runtime/io/gpu/nvjpeg.hpp"

#include <array>

#include "runtime/core/errors.hpp"
#include "runtime/system/cuda_libraries.hpp"

namespace texflow::io {
namespace {

NvjpegApi load_driver_for_nvjpeg() {
  SharedLibrary library("libcuda.so.1");
  NvjpegApi api;
  TEXFLOW_NVJPEG_DRIVER_FUNCTIONS(TEXFLOW_FIND_IMPORT)
  if (!library.missing().empty()) fail(ErrorKind::device, "nvJPEG needs an NVIDIA GPU and driver 525 or later");
  return api;
}

// The functions that are used here are the same in CUDA 12 and 13, so either serves, whichever the headers are from.
NvjpegApi load_nvjpeg() {
  NvjpegApi api = load_driver_for_nvjpeg();
  int driver_version = 0;
  api.cuDriverGetVersion(&driver_version);
  const bool found = first_cuda_library("nvjpeg", driver_version, [&](SharedLibrary& library) {
    TEXFLOW_NVJPEG_FUNCTIONS(TEXFLOW_FIND_IMPORT)
    return library.missing().empty();
  });
  if (!found) {
    fail(ErrorKind::unsupported, "no nvJPEG (libnvjpeg.so) was found that the driver can run; {}",
         cuda_library_remedy(driver_version));
  }
  return api;
}

void check_driver_for_nvjpeg(CUresult result, std::string_view action) {
  if (result == CUDA_SUCCESS) return;
  refuse_if_forked();
  const char* text = nullptr;
  nvjpeg_api().cuGetErrorString(result, &text);
  fail(ErrorKind::device, "nvJPEG cannot {}: {}", action, text != nullptr ? text : "an unknown CUDA error");
}

}  // namespace

const NvjpegApi& nvjpeg_api() {
  static const NvjpegApi api = load_nvjpeg();
  return api;
}

void check_nvjpeg(nvjpegStatus_t status, std::string_view action) {
  if (status == NVJPEG_STATUS_SUCCESS) return;
  refuse_if_forked();
  constexpr std::array causes = {"unknown error",      "not initialised", "invalid parameter",   "bad JPEG",
                                 "JPEG not supported", "out of memory",   "execution failed",    "not on this GPU",
                                 "internal error",     "not implemented", "incomplete bitstream"};
  const auto index = static_cast<std::size_t>(status);
  fail(status == NVJPEG_STATUS_ALLOCATOR_FAILURE ? ErrorKind::out_of_memory : ErrorKind::device, "nvJPEG cannot {}: {}",
       action, causes[index < causes.size() ? index : 0]);
}

NvjpegContext::NvjpegContext(const Device& device) {
  const std::string& id = device.info().id;
  if (device.info().api != Api::cuda) fail(ErrorKind::unsupported, "nvJPEG needs a CUDA device, not {}", id);
  ordinal_ = std::stoi(id.substr(id.find(':') + 1));
  const NvjpegApi& api = nvjpeg_api();
  check_driver_for_nvjpeg(api.cuInit(0), "start CUDA");
  check_driver_for_nvjpeg(api.cuDeviceGet(&device_, ordinal_), "find the device");
  check_driver_for_nvjpeg(api.cuDevicePrimaryCtxRetain(&context_, device_), "open the device");
}

NvjpegContext::~NvjpegContext() {
  events_.reset();
  nvjpeg_api().cuDevicePrimaryCtxRelease_v2(device_);
}

NvjpegObject<nvjpegHandle_t> NvjpegContext::create_handle(nvjpegBackend_t backend) const {
  const NvjpegApi& api = nvjpeg_api();
  const Current current(*this);
  nvjpegHandle_t handle = nullptr;
  const nvjpegStatus_t status =
      api.nvjpegCreateEx(backend, nullptr, nullptr, NVJPEG_FLAGS_UPSAMPLING_WITH_INTERPOLATION, &handle);
  if (backend == NVJPEG_BACKEND_HARDWARE && status != NVJPEG_STATUS_SUCCESS) return nullptr;
  check_nvjpeg(status, "start");
  // Its buffers are reallocated whenever a file is larger than any before, and that stalls the whole device.
  constexpr std::size_t padding = 4 << 20;
  api.nvjpegSetDeviceMemoryPadding(padding, handle);
  api.nvjpegSetPinnedMemoryPadding(padding, handle);
  return adopt(handle, api.nvjpegDestroy);
}

CUstream NvjpegContext::stream_of(const Stream& stream) const {
  require(stream.api() == Api::cuda, "nvJPEG needs a CUDA stream");
  auto* handle = static_cast<CUstream>(stream.handle());
  CUstreamCaptureStatus capture{};
  check_driver_for_nvjpeg(nvjpeg_api().cuStreamIsCapturing(handle, &capture), "use the stream");
  require(capture == CU_STREAM_CAPTURE_STATUS_NONE, "nvJPEG cannot work on a stream that is being captured");
  CUcontext owner = nullptr;
  check_driver_for_nvjpeg(nvjpeg_api().cuStreamGetCtx(handle, &owner), "use the stream");
  require(owner == context_, "nvJPEG needs a stream of the primary context of cuda:{}", ordinal_);
  return handle;
}

void NvjpegContext::sleep_until_done(CUstream stream) {
  const NvjpegApi& api = nvjpeg_api();
  NvjpegObject<CUevent> event = events_->take();
  if (!event) {
    CUevent made = nullptr;
    check_driver_for_nvjpeg(api.cuEventCreate(&made, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING), "wait");
    event = adopt(made, api.cuEventDestroy_v2);
  }
  check_driver_for_nvjpeg(api.cuEventRecord(event.get(), stream), "finish");
  check_driver_for_nvjpeg(api.cuEventSynchronize(event.get()), "finish");
  events_->give_back(std::move(event));
}

nvjpegImage_t NvjpegContext::image_of(const View& view) const {
  require(view.memory() == Memory::cuda_pointer && view.plane_pitch() == 0 &&
              (view.format() == Format::u8x1 || view.format() == Format::u8x3),
          "nvJPEG needs interleaved u8x1 or u8x3 pixels in CUDA linear memory");
  int owner = -1;
  nvjpeg_api().cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                     reinterpret_cast<CUdeviceptr>(view.handle()));
  require(owner == ordinal_, "nvJPEG needs pixels in the memory of cuda:{}", ordinal_);
  nvjpegImage_t image{};
  image.channel[0] = static_cast<unsigned char*>(view.handle()) + view.offset();
  image.pitch[0] = view.pitch();
  return image;
}

}  // namespace texflow::io
