// A CUDA driver for cards that are not here. It holds memory, copies it, and refuses what NVIDIA's documents say that
// a driver may refuse. Kernels are loaded and their launches checked, but they do not run.
//
//   TEXFLOW_MOCK_CARDS=75,120   the compute capability of each card
//   TEXFLOW_MOCK_DRIVER=12040   the CUDA version that it runs
//   TEXFLOW_MOCK_PEERS=1        every card can reach the others' memory
//   TEXFLOW_MOCK_START=3        what cuInit returns
#include <cuda.h>
#include <elf.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <sstream>
#include <vector>

#include "tests/mocks/mock.hpp"

struct CUctx_st {
  int ordinal;
  int capability;

  [[nodiscard]] int shared_bytes() const {
    const int kibibytes = capability == 80 ? 163 : capability == 90 || capability == 100 ? 227 : 99;
    return (capability < 80 ? 64 : kibibytes) << 10;
  }
};
struct CUstream_st {
  CUcontext context;
};
struct CUfunc_st {
  int shared_bytes = 48 << 10;
};
struct CUmod_st {
  CUfunc_st function;
};
struct CUarray_st {
  CUDA_ARRAY3D_DESCRIPTOR shape;
  std::size_t pitch;
  std::vector<char> bytes;
};

namespace {

std::vector<CUctx_st>& cards() {
  static std::vector<CUctx_st> all = [] {
    std::vector<CUctx_st> named;
    std::istringstream list(setting("TEXFLOW_MOCK_CARDS", "90"));
    for (std::string word; std::getline(list, word, ',');) {
      named.push_back({static_cast<int>(named.size()), std::stoi(word)});
    }
    return named;
  }();
  return all;
}

int driver_version() { return std::stoi(setting("TEXFLOW_MOCK_DRIVER", "13000")); }

thread_local std::vector<CUcontext> context_stack;
CUcontext current() { return context_stack.empty() ? nullptr : context_stack.back(); }

struct Block {
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
  CUcontext owner = nullptr;
};
std::mutex blocks_mutex;
std::map<CUdeviceptr, Block>& blocks() {
  static auto& by_end = *new std::map<CUdeviceptr, Block>;
  return by_end;
}

Block block_at(CUdeviceptr address) {
  const std::lock_guard lock(blocks_mutex);
  const auto found = blocks().upper_bound(address);
  return found != blocks().end() && found->second.start <= address ? found->second : Block();
}

char* bytes_at(CUdeviceptr address) { return reinterpret_cast<char*>(address); }  // NOLINT(performance-no-int-to-ptr)

template <class Value, class Given>
CUresult give(Value* result, Given value) {
  *result = static_cast<Value>(value);
  return CUDA_SUCCESS;
}

CUresult unless(bool refused, CUresult status = CUDA_ERROR_INVALID_VALUE) { return refused ? status : CUDA_SUCCESS; }

/// For CUDA_MEMCPY2D and CUDA_MEMCPY3D.
template <class Copy>
CUresult copy_rows(const Copy& copy, std::size_t rows) {
  const auto row_of = [](CUmemorytype type, const void* host, CUdeviceptr device, CUarray array, std::size_t pitch,
                         std::size_t y) {
    if (type == CU_MEMORYTYPE_ARRAY) return &array->bytes.at(y * array->pitch);
    return bytes_at(type == CU_MEMORYTYPE_HOST ? reinterpret_cast<CUdeviceptr>(host) : device) + y * pitch;
  };
  for (std::size_t y = 0; y < rows; ++y) {
    char* to = row_of(copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstArray, copy.dstPitch, copy.dstY + y);
    char* from = row_of(copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcArray, copy.srcPitch, copy.srcY + y);
    std::memcpy(to + copy.dstXInBytes, from + copy.srcXInBytes, copy.WidthInBytes);
  }
  return CUDA_SUCCESS;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CUresult cuInit(unsigned /*flags*/) { return static_cast<CUresult>(std::stoi(setting("TEXFLOW_MOCK_START", "0"))); }
CUresult cuDriverGetVersion(int* version) { return give(version, driver_version()); }
CUresult cuGetErrorName(CUresult /*error*/, const char** /*name*/) { return CUDA_ERROR_INVALID_VALUE; }
CUresult cuGetErrorString(CUresult /*error*/, const char** text) { return give(text, "a mock's refusal"); }

CUresult cuDeviceGetCount(int* count) { return give(count, cards().size()); }
CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return ordinal < std::ssize(cards()) ? give(device, ordinal) : CUDA_ERROR_INVALID_DEVICE;
}
CUresult cuDeviceTotalMem(std::size_t* bytes, CUdevice /*device*/) { return give(bytes, std::size_t{8} << 30); }
CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  std::snprintf(name, length, "Mock sm_%d", cards()[device].capability);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute name, CUdevice device) {
  const CUctx_st& card = cards()[device];
  const std::map<CUdevice_attribute, int> known{
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, card.capability / 10},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, card.capability % 10},
      {CU_DEVICE_ATTRIBUTE_INTEGRATED, 0},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 40},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, card.shared_bytes()},
      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 4 << 20},
      {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH, 131072},
      {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT, 65536},
      {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH, 131072},
      {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT, 65536},
      {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH, 131072},
      {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT, 65000},
      {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH, 2097120},
      {CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, 512},
      {CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT, 32}};
  return known.contains(name) ? give(value, known.at(name)) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) { return give(context, &cards()[device]); }
CUresult cuCtxGetCurrent(CUcontext* context) { return give(context, current()); }
CUresult cuCtxGetDevice(CUdevice* device) { return give(device, current()->ordinal); }
CUresult cuCtxPushCurrent(CUcontext context) { return give(&context_stack.emplace_back(), context); }
CUresult cuCtxPopCurrent(CUcontext* context) {
  *context = current();
  context_stack.pop_back();
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* pointer, std::size_t bytes) {
  if (current() == nullptr) return CUDA_ERROR_INVALID_CONTEXT;
  void* memory = nullptr;
  if (posix_memalign(&memory, 512, bytes) != 0) return CUDA_ERROR_OUT_OF_MEMORY;
  *pointer = reinterpret_cast<CUdeviceptr>(std::memset(memory, 0, bytes));
  const std::lock_guard lock(blocks_mutex);
  return give(&blocks()[*pointer + bytes], Block{*pointer, bytes, current()});
}
CUresult cuMemFree(CUdeviceptr pointer) {
  const std::lock_guard lock(blocks_mutex);
  blocks().erase(blocks().upper_bound(pointer));
  std::free(bytes_at(pointer));
  return CUDA_SUCCESS;
}
CUresult cuMemHostAlloc(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return unless(posix_memalign(pointer, 4096, bytes) != 0, CUDA_ERROR_OUT_OF_MEMORY);
}
CUresult cuMemFreeHost(void* pointer) {
  std::free(pointer);
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute name, CUdeviceptr pointer) {
  const Block block = block_at(pointer);
  if (block.owner == nullptr) return CUDA_ERROR_INVALID_VALUE;
  if (name == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR) return give(static_cast<CUdeviceptr*>(value), block.start);
  if (name == CU_POINTER_ATTRIBUTE_RANGE_SIZE) return give(static_cast<std::size_t*>(value), block.bytes);
  if (name == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) return give(static_cast<int*>(value), block.owner->ordinal);
  const bool reachable = block.owner == current() || setting("TEXFLOW_MOCK_PEERS", "") == "1";
  if (name == CU_POINTER_ATTRIBUTE_DEVICE_POINTER && reachable) return give(static_cast<CUdeviceptr*>(value), pointer);
  return CUDA_ERROR_INVALID_VALUE;
}
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* names, void** values, CUdeviceptr pointer) {
  for (unsigned index = 0; index < count; ++index) cuPointerGetAttribute(values[index], names[index], pointer);
  return CUDA_SUCCESS;
}

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  const std::size_t sample = shape->Format == CU_AD_FORMAT_UNSIGNED_INT8 ? 1
                             : shape->Format == CU_AD_FORMAT_FLOAT       ? 4
                                                                         : 2;
  const std::size_t pitch = shape->Width * shape->NumChannels * sample;
  const std::size_t rows = shape->Height * std::max<std::size_t>(shape->Depth, 1);
  return give(array, new CUarray_st{*shape, pitch, std::vector<char>(pitch * rows)});
}
CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array) { return give(shape, array->shape); }
CUresult cuArrayDestroy(CUarray array) {
  delete array;
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, std::size_t bytes, CUstream /*stream*/) {
  std::memcpy(bytes_at(to), from, bytes);
  return CUDA_SUCCESS;
}
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  return cuMemcpyHtoDAsync(to, bytes_at(from), bytes, stream);
}
// Within the device, it is promised to work only for the pitches of cuMemAllocPitch.
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream /*stream*/) {
  const bool within = copy->srcMemoryType != CU_MEMORYTYPE_HOST && copy->dstMemoryType != CU_MEMORYTYPE_HOST;
  if (within && (copy->srcPitch % 512 != 0 || copy->dstPitch % 512 != 0)) return CUDA_ERROR_INVALID_VALUE;
  return copy_rows(*copy, copy->Height);
}
CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream /*stream*/) {
  return copy_rows(*copy, copy->Height * copy->Depth);
}

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
                           const CUDA_TEXTURE_DESC* /*sampling*/, const CUDA_RESOURCE_VIEW_DESC* /*view*/) {
  *texture = 1;
  const auto& rows = resource->res.pitch2D;
  return unless(resource->resType == CU_RESOURCE_TYPE_PITCH2D &&
                (rows.devPtr % 512 != 0 || rows.pitchInBytes % 32 != 0));
}
CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource) {
  *surface = 1;
  return unless(resource->resType != CU_RESOURCE_TYPE_ARRAY);
}

// Version 8 of the cubin's header came with Blackwell, and CUDA 13 gives it to every card.
CUresult cuModuleLoadData(CUmodule* module, const void* cubin) {
  Elf64_Ehdr header;
  std::memcpy(&header, cubin, sizeof header);
  if (header.e_machine != EM_CUDA) return CUDA_ERROR_INVALID_IMAGE;
  const bool is_new = header.e_ident[EI_ABIVERSION] >= 8;
  const int target = static_cast<int>(header.e_flags >> (is_new ? 8 : 0) & 255);
  if (is_new && target < 100 && driver_version() < 13000) return CUDA_ERROR_INVALID_IMAGE;
  if (target / 10 != current()->capability / 10 || target > current()->capability) return CUDA_ERROR_NO_BINARY_FOR_GPU;
  return give(module, new CUmod_st);
}
CUresult cuModuleUnload(CUmodule module) {
  delete module;
  return CUDA_SUCCESS;
}
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* /*name*/) {
  return give(function, &module->function);
}
CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute name, int value) {
  const bool valid = name == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value <= current()->shared_bytes();
  return valid ? give(&function->shared_bytes, value) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** /*parameters*/, void** /*extra*/) {
  if (config->numAttrs > 0 && (current()->capability < 90 || driver_version() < 12030)) return CUDA_ERROR_NOT_SUPPORTED;
  return unless(config->blockDimX > 1024 || config->gridDimX == 0 || config->gridDimY > 65535 ||
                config->gridDimZ > 65535 || static_cast<int>(config->sharedMemBytes) > function->shared_bytes);
}

CUresult cuStreamCreate(CUstream* stream, unsigned /*flags*/) { return give(stream, new CUstream_st{current()}); }
CUresult cuStreamDestroy(CUstream stream) {
  delete stream;
  return CUDA_SUCCESS;
}
CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return give(context, stream == nullptr ? current() : stream->context);
}
CUresult cuStreamIsCapturing(CUstream /*stream*/, CUstreamCaptureStatus* status) {
  return give(status, CU_STREAM_CAPTURE_STATUS_NONE);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#undef cuEventElapsedTime
MOCK_STATUS(cuGetExportTable, CUDA_ERROR_NOT_SUPPORTED)  // NVRTC asks for it.
MOCK_STATUS(cuDevicePrimaryCtxRelease, CUDA_SUCCESS)
MOCK_STATUS(cuTexObjectDestroy, CUDA_SUCCESS)
MOCK_STATUS(cuSurfObjectDestroy, CUDA_SUCCESS)
MOCK_STATUS(cuStreamSynchronize, CUDA_SUCCESS)
MOCK_STATUS(cuThreadExchangeStreamCaptureMode, CUDA_SUCCESS)
MOCK_STATUS(cuEventCreate, CUDA_SUCCESS)
MOCK_STATUS(cuEventDestroy, CUDA_SUCCESS)
MOCK_STATUS(cuEventRecord, CUDA_SUCCESS)
MOCK_STATUS(cuEventSynchronize, CUDA_SUCCESS)
MOCK_STATUS(cuEventElapsedTime, CUDA_ERROR_NOT_SUPPORTED)
MOCK_STATUS(cuStreamBeginCapture, CUDA_ERROR_NOT_SUPPORTED)
MOCK_STATUS(cuStreamEndCapture, CUDA_ERROR_NOT_SUPPORTED)
MOCK_STATUS(cuGraphInstantiateWithFlags, CUDA_ERROR_NOT_SUPPORTED)
MOCK_STATUS(cuGraphLaunch, CUDA_ERROR_NOT_SUPPORTED)
MOCK_STATUS(cuGraphDestroy, CUDA_ERROR_NOT_SUPPORTED)
MOCK_STATUS(cuGraphExecDestroy, CUDA_ERROR_NOT_SUPPORTED)
