// nvJPEG and the few driver calls that it needs, loaded at run time.
#pragma once

#include <cuda.h>
#include <nvjpeg.h>

#include <memory>
#include <mutex>
#include <texflow/device.hpp>
#include <vector>

#include "runtime/system/shared_library.hpp"

namespace texflow::io {

// clang-format off
#define TEXFLOW_NVJPEG_DRIVER_FUNCTIONS(X) \
  X(cuInit) X(cuDriverGetVersion) X(cuGetErrorString) X(cuDeviceGet) X(cuDevicePrimaryCtxRetain) \
  X(cuDevicePrimaryCtxRelease_v2) X(cuCtxPushCurrent_v2) X(cuCtxPopCurrent_v2) X(cuEventCreate) X(cuEventRecord) \
  X(cuEventSynchronize) X(cuEventDestroy_v2) X(cuStreamIsCapturing) X(cuStreamGetCtx) X(cuPointerGetAttribute)
#define TEXFLOW_NVJPEG_FUNCTIONS(X) \
  X(nvjpegCreateEx) X(nvjpegDestroy) X(nvjpegGetImageInfo) X(nvjpegJpegStateCreate) X(nvjpegJpegStateDestroy) \
  X(nvjpegSetDeviceMemoryPadding) X(nvjpegSetPinnedMemoryPadding) X(nvjpegJpegStreamCreate) \
  X(nvjpegJpegStreamDestroy) X(nvjpegJpegStreamParseHeader) X(nvjpegDecodeBatchedSupported) \
  X(nvjpegDecodeBatchedInitialize) X(nvjpegDecodeBatched) X(nvjpegEncoderStateCreate) X(nvjpegEncoderStateDestroy) \
  X(nvjpegEncoderParamsCreate) X(nvjpegEncoderParamsDestroy) X(nvjpegEncoderParamsSetQuality) \
  X(nvjpegEncoderParamsSetSamplingFactors) X(nvjpegEncodeImage) X(nvjpegEncodeYUV) X(nvjpegEncodeRetrieveBitstream)
// clang-format on

struct NvjpegApi {
  TEXFLOW_NVJPEG_DRIVER_FUNCTIONS(TEXFLOW_DECLARE_IMPORT)
  TEXFLOW_NVJPEG_FUNCTIONS(TEXFLOW_DECLARE_IMPORT)
};

/// Throws, with the remedy, if a library is missing.
const NvjpegApi& nvjpeg_api();
/// Throws unless it is success. `action` completes "nvJPEG cannot".
void check_nvjpeg(nvjpegStatus_t status, std::string_view action);

/// One of nvJPEG's objects, which its deleter destroys with the context current.
template <class Handle>
using NvjpegObject = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// Objects that serve one thread at a time and are slow to make. One that met an error is simply not given back.
template <class Item>
class NvjpegPool {
 public:
  /// A default `Item` if none is idle.
  Item take() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return {};
    Item item = std::move(idle_.back());
    idle_.pop_back();
    return item;
  }
  void give_back(Item item) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(item));
  }

 private:
  std::mutex mutex_;
  std::vector<Item> idle_;
};

/// A device's primary context. It outlives the objects that it adopts.
class NvjpegContext {
 public:
  explicit NvjpegContext(const Device& device);
  ~NvjpegContext();
  NvjpegContext(const NvjpegContext&) = delete;
  NvjpegContext& operator=(const NvjpegContext&) = delete;

  /// Makes the context current on this thread while it lives.
  class Current {
   public:
    explicit Current(const NvjpegContext& context) { nvjpeg_api().cuCtxPushCurrent_v2(context.context_); }
    ~Current() {
      CUcontext popped = nullptr;
      nvjpeg_api().cuCtxPopCurrent_v2(&popped);
    }
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;
  };

  template <class Handle, class Destroy>
  NvjpegObject<Handle> adopt(Handle handle, Destroy destroy) const {
    return {handle, [this, destroy](Handle owned) {
              const Current current(*this);
              destroy(owned);
            }};
  }

  /// Null if the GPU lacks the backend.
  [[nodiscard]] NvjpegObject<nvjpegHandle_t> create_handle(nvjpegBackend_t backend) const;

  /// The rest need the context to be current. Throws unless the stream is of this context, and is not being captured.
  [[nodiscard]] CUstream stream_of(const Stream& stream) const;
  /// Throws unless the view is interleaved `u8x1` or `u8x3` in this device's linear memory.
  [[nodiscard]] nvjpegImage_t image_of(const View& view) const;
  /// It does not spin, since the codecs need the cores.
  void sleep_until_done(CUstream stream);

 private:
  int ordinal_ = 0;
  CUdevice device_ = 0;
  CUcontext context_ = nullptr;
  /// The driver makes or destroys an event only while no thread is in any other call, such as a batch's decoding.
  std::unique_ptr<NvjpegPool<NvjpegObject<CUevent>>> events_ = std::make_unique<NvjpegPool<NvjpegObject<CUevent>>>();
};

}  // namespace texflow::io
