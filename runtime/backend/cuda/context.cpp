#include "runtime/backend/cuda/context.hpp"

#include "runtime/backend/cuda/compiler.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::backend::cuda {
namespace {

CUarray_format array_format(Format format) {
  return std::array{CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_SIGNED_INT16,
                    CU_AD_FORMAT_HALF, CU_AD_FORMAT_FLOAT}[static_cast<std::size_t>(depth_of(format))];
}

CUDA_RESOURCE_DESC resource_of(const View& view) {
  CUDA_RESOURCE_DESC resource{};
  if (view.memory() == Memory::cuda_array) {
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = static_cast<CUarray>(view.handle());
    return resource;
  }
  resource.resType = CU_RESOURCE_TYPE_PITCH2D;
  resource.res.pitch2D = {.devPtr = address_of(view),
                          .format = array_format(view.format()),
                          .numChannels = static_cast<unsigned>(channels_of(texel_format(view.format()))),
                          .width = static_cast<std::size_t>(view.size().width) * texels_per_pixel(view.format()),
                          .height = static_cast<std::size_t>(view.size().height),
                          .pitchInBytes = view.pitch()};
  return resource;
}

void check_array(const View& view, bool written) {
  CUDA_ARRAY3D_DESCRIPTOR array{};
  check(driver().cuArray3DGetDescriptor(&array, static_cast<CUarray>(view.handle())), "describe the array");
  const Format texel = texel_format(view.format());
  require(array.Format == array_format(texel) && static_cast<int>(array.NumChannels) == channels_of(texel),
          "the array's texels are not {}", to_string(texel));
  const std::size_t right = std::size_t{1} * (view.origin().x + view.size().width) * texels_per_pixel(view.format());
  const std::size_t bottom = view.origin().y + view.size().height;
  require(array.Depth == 0 && right <= array.Width && bottom <= array.Height,
          "the view needs {}x{} texels of a 2D array, which has {}x{}", right, bottom, array.Width, array.Height);
  require(!written || (array.Flags & CUDA_ARRAY3D_SURFACE_LDST) != 0,
          "an array that is written needs the flag cudaArraySurfaceLoadStore");
}

/// A stray access would poison CUDA for the whole process.
Inspection check_pointer(const View& view, CUdevice device) {
  CUdeviceptr start = 0;
  std::size_t size = 0;
  int owner = device;
  std::array attributes{CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  std::array<void*, 3> values{&start, &size, &owner};
  check(driver().cuPointerGetAttributes(3, attributes.data(), values.data(), address_of(view)), "describe the pointer");
  require(size != 0, "the pointer is not CUDA memory; use View::host for host memory");
  // Pinned and managed memory, and a peer's, also name another device.
  CUdeviceptr reached = 0;
  require(owner == device || driver().cuPointerGetAttribute(&reached, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                                            address_of(view)) == CUDA_SUCCESS,
          "the pointer is in the memory of cuda:{}, which cuda:{} cannot reach; use a pipeline on that device, or "
          "enable peer access",
          owner, device);
  const std::uint64_t end = address_of(view) + extent_of(view);
  require(end <= start + size, "the view ends {} bytes beyond its allocation", end - start - size);
  return {.root_offset = reinterpret_cast<std::uintptr_t>(view.handle()), .start = start, .bytes = size};
}

}  // namespace

CudaKernel::CudaKernel(CUcontext owner, const std::string& name, const std::string& cubin, std::size_t max_shared_bytes)
    : context(owner) {
  const BesideCapture scope(context);
  check(driver().cuModuleLoadData(&module, cubin.data()), "load " + name);
  CUresult result = driver().cuModuleGetFunction(&function, module, name.c_str());
  if (result == CUDA_SUCCESS) {
    result = driver().cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                         static_cast<int>(max_shared_bytes));
  }
  if (result != CUDA_SUCCESS) driver().cuModuleUnload(module);
  check(result, "load " + name);
}

CudaKernel::~CudaKernel() {
  const BesideCapture scope(context);
  driver().cuModuleUnload(module);
}

CudaContext::CudaContext(Abilities abilities, CUdevice device, CUcontext borrowed)
    : Context(std::move(abilities)), device_(device), context_(borrowed), retained_(borrowed == nullptr) {
  if (retained_) check(driver().cuDevicePrimaryCtxRetain(&context_, device), "open the device");
}

CudaContext::~CudaContext() {
  kernels().clear();
  staging_.release();
  if (retained_) driver().cuDevicePrimaryCtxRelease(device_);
}

template <class Release>
std::shared_ptr<void> CudaContext::own(void* handle, std::size_t bytes, Release release) {
  counters().bytes_held += bytes;
  return {handle, [this, alive = shared_from_this(), bytes, release](void* owned) {
            const BesideCapture scope(context_);
            release(owned);
            counters().bytes_held -= bytes;
          }};
}

Allocation CudaContext::allocate_linear(std::size_t bytes) {
  const BesideCapture scope(context_);
  CUdeviceptr pointer = 0;
  check(driver().cuMemAlloc(&pointer, bytes), fmt::format("allocate {} bytes", bytes));
  ++counters().allocations;
  return own(reinterpret_cast<void*>(pointer), bytes,  // NOLINT(performance-no-int-to-ptr)
             [](void* owned) { driver().cuMemFree(reinterpret_cast<CUdeviceptr>(owned)); });
}

Allocation CudaContext::allocate_tiled(Size texels, Format texel) {
  const BesideCapture scope(context_);
  const CUDA_ARRAY3D_DESCRIPTOR shape{.Width = static_cast<std::size_t>(texels.width),
                                      .Height = static_cast<std::size_t>(texels.height),
                                      .Depth = 0,
                                      .Format = array_format(texel),
                                      .NumChannels = static_cast<unsigned>(channels_of(texel)),
                                      .Flags = CUDA_ARRAY3D_SURFACE_LDST};
  CUarray array = nullptr;
  check(driver().cuArray3DCreate(&array, &shape), fmt::format("allocate a {} array", to_string(texels)));
  ++counters().allocations;
  return own(array, pixel_count(texels) * pixel_bytes(texel),
             [](void* owned) { driver().cuArrayDestroy(static_cast<CUarray>(owned)); });
}

std::shared_ptr<std::byte> CudaContext::allocate_pinned(std::size_t bytes) {
  const BesideCapture scope(context_);
  void* pointer = nullptr;
  check(driver().cuMemHostAlloc(&pointer, bytes, CU_MEMHOSTALLOC_PORTABLE), fmt::format("pin {} bytes", bytes));
  ++counters().allocations;
  return std::static_pointer_cast<std::byte>(own(pointer, bytes, [](void* owned) { driver().cuMemFreeHost(owned); }));
}

std::shared_ptr<std::byte> CudaContext::pin_for_staging(std::size_t bytes) {
  const BesideCapture scope(context_);
  void* pointer = nullptr;
  check(driver().cuMemHostAlloc(&pointer, bytes, 0), fmt::format("pin {} bytes", bytes));
  return {static_cast<std::byte*>(pointer), [context = context_](void* owned) {
            const BesideCapture freeing(context);
            driver().cuMemFreeHost(owned);
          }};
}

Inspection CudaContext::inspect(const View& view, bool written) {
  const Current current(context_);
  if (view.memory() == Memory::cuda_array) {
    check_array(view, written);
    return {.root = view.handle()};
  }
  return check_pointer(view, device_);
}

Bound CudaContext::bind(const View& view, Storage storage, Access access) {
  if (storage == Storage::buffer || (storage == Storage::pitch && access == Access::write)) {
    return {reinterpret_cast<std::uintptr_t>(view.handle()), storage};
  }
  const BesideCapture scope(context_);
  const CUDA_RESOURCE_DESC resource = resource_of(view);
  const Storage bound = resource.resType == CU_RESOURCE_TYPE_ARRAY ? Storage::array : Storage::pitch;
  ++counters().textures;
  if (access == Access::write) {
    CUsurfObject surface = 0;
    check(driver().cuSurfObjectCreate(&surface, &resource), "create a surface");
    return {surface, bound, own(view.handle(), 0, [surface](void*) { driver().cuSurfObjectDestroy(surface); })};
  }
  CUDA_TEXTURE_DESC sampling{};
  sampling.addressMode[0] = sampling.addressMode[1] = CU_TR_ADDRESS_MODE_CLAMP;
  if (access == Access::read_filtered) {
    sampling.filterMode = CU_TR_FILTER_MODE_LINEAR;
  } else if (!is_float(depth_of(view.format()))) {
    sampling.flags = CU_TRSF_READ_AS_INTEGER;
  }
  CUtexObject texture = 0;
  check(driver().cuTexObjectCreate(&texture, &resource, &sampling, nullptr), "create a texture");
  return {texture, bound, own(view.handle(), 0, [texture](void*) { driver().cuTexObjectDestroy(texture); })};
}

Bound CudaContext::bind_volume(const Volume& volume) {
  const BesideCapture scope(context_);
  const auto side = static_cast<std::size_t>(volume.side);
  const std::size_t row = side * pixel_bytes(Format::u16x4);
  const CUDA_ARRAY3D_DESCRIPTOR shape{side, side, side, CU_AD_FORMAT_UNSIGNED_INT16, 4, 0};
  CUarray array = nullptr;
  check(driver().cuArray3DCreate(&array, &shape), "allocate a 3D texture");
  ++counters().allocations;
  const Allocation memory =
      own(array, row * side * side, [](void* owned) { driver().cuArrayDestroy(static_cast<CUarray>(owned)); });

  const CUDA_MEMCPY3D upload{.srcMemoryType = CU_MEMORYTYPE_HOST,
                             .srcHost = volume.nodes.data(),
                             .srcPitch = row,
                             .srcHeight = side,
                             .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                             .dstArray = array,
                             .WidthInBytes = row,
                             .Height = side,
                             .Depth = side};
  const auto queue = create_queue(Ordering::independent);
  check(driver().cuMemcpy3DAsync(&upload, static_cast<CUstream>(queue->handle())), "upload a 3D texture");
  queue->wait();

  CUDA_RESOURCE_DESC resource{.resType = CU_RESOURCE_TYPE_ARRAY};
  resource.res.array.hArray = array;
  const CUDA_TEXTURE_DESC sampling{
      .addressMode = {CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP},
      .filterMode = CU_TR_FILTER_MODE_LINEAR};
  CUtexObject texture = 0;
  check(driver().cuTexObjectCreate(&texture, &resource, &sampling, nullptr), "create a 3D texture");
  ++counters().textures;
  return {texture, Storage::array, own(array, 0, [texture, memory](void*) { driver().cuTexObjectDestroy(texture); })};
}

std::string CudaContext::compiler_identity() {
  return fmt::format("cuda sm_{} nvrtc {} driver {}", abilities().compute_capability,
                     compiler_version(abilities().compute_capability), abilities().info.driver);
}

std::unique_ptr<Kernel> CudaContext::compile(const std::string& name, const std::string& source, std::string& binary) {
  binary = compile_cubin(name, source, abilities().compute_capability);
  return load(name, binary);
}

std::unique_ptr<Kernel> CudaContext::load(const std::string& name, const std::string& binary) {
  return std::make_unique<CudaKernel>(context_, name, binary, abilities().max_shared_bytes);
}

}  // namespace texflow::backend::cuda
