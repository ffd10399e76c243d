#include <future>

#include "runtime/backend/abilities.hpp"
#include "tests/guest/application.hpp"
#include "tests/guest/cuda/calls.hpp"
#include "tests/support/pictures.hpp"

namespace texflow::test {
namespace {

/// Its context is current only during its own calls, so texflow has to find it for itself.
class CudaApplication final : public Application {
 public:
  explicit CudaApplication(const Device& like)
      : context_(create_context(ordinal_of(like.info().id))), device_(Device::adopt(context_)) {}

  [[nodiscard]] const Device& device() const override { return device_; }
  [[nodiscard]] Storage linear_texture() const override { return Storage::pitch; }

  OwnStream create_stream() override {
    const Current current(context_);
    CUstream stream = nullptr;
    CUDA_CALL(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
    return {stream, {stream, [](CUstream owned) { CUDA_CALL(cuStreamDestroy, owned); }}};
  }

  // The time limit turns a call that wrongly waits into a failure instead of a hang.
  std::shared_ptr<void> hold(const Stream& stream) override {
    const Current current(context_);
    auto gate = std::make_shared<std::promise<void>>();
    const CUhostFn wait = [](void* data) {
      std::unique_ptr<std::future<void>>(static_cast<std::future<void>*>(data))->wait_for(std::chrono::seconds(5));
    };
    CUDA_CALL(cuLaunchHostFunc, static_cast<CUstream>(stream.handle()), wait, new std::future(gate->get_future()));
    return gate;
  }

  Surface linear(const cv::Mat& pixels) override {
    const Current current(context_);
    CUdeviceptr address = 0;
    CUDA_CALL(cuMemAlloc, &address, pixels.total() * pixels.elemSize());
    void* pointer = reinterpret_cast<void*>(address);
    return filled({View::cuda(pointer, size_of(pixels), format_of(pixels)),
                   {pointer,
                    [context = context_, address](void*) {
                      const Current owner(context);
                      CUDA_CALL(cuMemFree, address);
                    }}},
                  pixels);
  }

  Surface tiled(const cv::Mat& pixels) override {
    const Current current(context_);
    const Format format = format_of(pixels);
    const CUDA_ARRAY3D_DESCRIPTOR shape{
        .Width = static_cast<std::size_t>(pixels.cols) * backend::texels_per_pixel(format),
        .Height = static_cast<std::size_t>(pixels.rows),
        .Format = pixels.depth() == CV_8U    ? CU_AD_FORMAT_UNSIGNED_INT8
                  : pixels.depth() == CV_16U ? CU_AD_FORMAT_UNSIGNED_INT16
                                             : CU_AD_FORMAT_FLOAT,
        .NumChannels = static_cast<unsigned>(channels_of(backend::texel_format(format))),
        .Flags = CUDA_ARRAY3D_SURFACE_LDST};
    CUarray array = nullptr;
    CUDA_CALL(cuArray3DCreate, &array, &shape);
    return filled({View::cuda_array(array, size_of(pixels), format),
                   {array,
                    [context = context_](CUarray owned) {
                      const Current owner(context);
                      CUDA_CALL(cuArrayDestroy, owned);
                    }}},
                  pixels);
  }

  cv::Mat read(const Surface& surface) override {
    const Current current(context_);
    const View& view = surface.view;
    cv::Mat pixels(view.size().height, view.size().width, cv_type(view.format()));
    const CUDA_MEMCPY2D copy{.srcMemoryType = memory_type(view),
                             .srcDevice = reinterpret_cast<CUdeviceptr>(view.handle()),
                             .srcArray = static_cast<CUarray>(view.handle()),
                             .srcPitch = view.pitch(),
                             .dstMemoryType = CU_MEMORYTYPE_HOST,
                             .dstHost = pixels.data,
                             .dstPitch = pixels.step,
                             .WidthInBytes = view.pitch(),
                             .Height = static_cast<std::size_t>(pixels.rows)};
    CUDA_CALL(cuMemcpy2DUnaligned, &copy);
    return pixels;
  }

 private:
  using Current = backend::cuda::Current;

  static CUmemorytype memory_type(const View& view) {
    return view.memory() == Memory::cuda_array ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_DEVICE;
  }

  static Surface filled(Surface surface, const cv::Mat& pixels) {
    const View& view = surface.view;
    const CUDA_MEMCPY2D copy{.srcMemoryType = CU_MEMORYTYPE_HOST,
                             .srcHost = pixels.data,
                             .srcPitch = pixels.step,
                             .dstMemoryType = memory_type(view),
                             .dstDevice = reinterpret_cast<CUdeviceptr>(view.handle()),
                             .dstArray = static_cast<CUarray>(view.handle()),
                             .dstPitch = view.pitch(),
                             .WidthInBytes = view.pitch(),
                             .Height = static_cast<std::size_t>(pixels.rows)};
    CUDA_CALL(cuMemcpy2DUnaligned, &copy);
    CUDA_CALL(cuStreamSynchronize, CUstream{});  // The copy may return when it has only staged the pixels.
    return surface;
  }

  CUcontext context_;
  Device device_;
};

}  // namespace

std::unique_ptr<Application> cuda_application(const Device& like) { return std::make_unique<CudaApplication>(like); }

}  // namespace texflow::test
