#include "runtime/backend/opencl/context.hpp"

#include <sys/resource.h>

#include "runtime/backend/opencl/build_log.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::backend::opencl {
namespace {

/// Whether the image's integers are normalised.
bool check_image(const View& view) {
  auto* image = static_cast<cl_mem>(view.handle());
  const Format texel = texel_format(view.format());
  const auto format = query<cl_image_format>(driver().clGetImageInfo, image, CL_IMAGE_FORMAT);
  const bool plain = same_format(format, image_format(texel));
  require(plain || same_format(format, image_format(texel, true)),
          "the image's texels are not {} in the order R, RG or RGBA", to_string(texel));
  const std::size_t right = std::size_t{1} * (view.origin().x + view.size().width) * texels_per_pixel(view.format());
  const std::size_t bottom = view.origin().y + view.size().height;
  const auto width = query<std::size_t>(driver().clGetImageInfo, image, CL_IMAGE_WIDTH);
  const auto height = query<std::size_t>(driver().clGetImageInfo, image, CL_IMAGE_HEIGHT);
  require(right <= width && bottom <= height, "the view needs {}x{} texels of an image that has {}x{}", right, bottom,
          width, height);
  return !plain;
}

/// Buffers over host memory are placed by their address, since two of them may share it.
Inspection place_of_buffer(cl_mem buffer) {
  const auto bytes = query<std::size_t>(driver().clGetMemObjectInfo, buffer, CL_MEM_SIZE);
  if ((query<cl_mem_flags>(driver().clGetMemObjectInfo, buffer, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) != 0) {
    const auto address = query<std::uintptr_t>(driver().clGetMemObjectInfo, buffer, CL_MEM_HOST_PTR);
    if (address != 0) return {.root_offset = address, .bytes = bytes, .host_address = address};
  }
  auto* parent = query<cl_mem>(driver().clGetMemObjectInfo, buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
  if (parent == nullptr) return {.root = buffer, .bytes = bytes};
  return {.root = parent,
          .root_offset = query<std::size_t>(driver().clGetMemObjectInfo, buffer, CL_MEM_OFFSET),
          .bytes = bytes};
}

/// A program has a binary for each device of its context.
std::string binary_of(cl_program program, cl_device_id device) {
  const auto count = query<cl_uint>(driver().clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES);
  if (count != 1 || query<cl_device_id>(driver().clGetProgramInfo, program, CL_PROGRAM_DEVICES) != device) return {};
  std::string binary(query<std::size_t>(driver().clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
  char* target = binary.data();
  check(driver().clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof target, &target, nullptr),
        "give a kernel's binary");
  return binary;
}

/// Without this, a division may be 2.5 units in the last place off. PoCL divides as the CPU does in any case.
const char* exact_division(cl_device_id device) {
  const auto offered = query<cl_device_fp_config>(driver().clGetDeviceInfo, device, CL_DEVICE_SINGLE_FP_CONFIG);
  return (offered & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) == 0 || is_pocl(device)
             ? ""
             : " -cl-fp32-correctly-rounded-divide-sqrt";
}

/// Some drivers compile through files, and say nothing when they cannot write one.
std::string likely_cause_of_silence() {
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    return fmt::format("this process may write no file beyond {} bytes (ulimit -f)", limit.rlim_cur);
  }
  return "the disk that holds the driver's cache or temporary files may be full or read-only";
}

}  // namespace

Allocation OpenclContext::own(cl_mem memory, std::size_t bytes) {
  counters().bytes_held += bytes;
  return {memory, [alive = shared_from_this(), bytes](cl_mem owned) {
            driver().clReleaseMemObject(owned);
            alive->counters().bytes_held -= bytes;
          }};
}

Allocation OpenclContext::create_buffer(cl_mem_flags flags, std::size_t bytes) {
  cl_int status = CL_SUCCESS;
  cl_mem buffer = driver().clCreateBuffer(context_.get(), flags, bytes, nullptr, &status);
  check(status, fmt::format("allocate {} bytes", bytes));
  ++counters().allocations;
  return own(buffer, bytes);
}

Allocation OpenclContext::allocate_linear(std::size_t bytes) { return create_buffer(CL_MEM_READ_WRITE, bytes); }

Allocation OpenclContext::allocate_tiled(Size texels, Format texel) {
  const cl_image_format format = image_format(texel);
  const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D,
                            .image_width = static_cast<std::size_t>(texels.width),
                            .image_height = static_cast<std::size_t>(texels.height)};
  cl_int status = CL_SUCCESS;
  cl_mem image = driver().clCreateImage(context_.get(), CL_MEM_READ_WRITE, &format, &shape, nullptr, &status);
  check(status, fmt::format("allocate a {} image", to_string(texels)));
  ++counters().allocations;
  return own(image, pixel_count(texels) * pixel_bytes(texel));
}

// OpenCL pins memory only behind a mapped buffer.
std::shared_ptr<std::byte> OpenclContext::allocate_pinned(std::size_t bytes) {
  const Allocation buffer = create_buffer(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
  const auto queue = create_queue(Ordering::independent);
  auto* raw_queue = static_cast<cl_command_queue>(queue->handle());
  cl_int status = CL_SUCCESS;
  void* mapped = driver().clEnqueueMapBuffer(raw_queue, static_cast<cl_mem>(buffer.get()), CL_TRUE,
                                             CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, &status);
  check(status, fmt::format("pin {} bytes", bytes));
  return {static_cast<std::byte*>(mapped), [buffer, queue, raw_queue](std::byte* owned) {
            driver().clEnqueueUnmapMemObject(raw_queue, static_cast<cl_mem>(buffer.get()), owned, 0, nullptr, nullptr);
            driver().clFinish(raw_queue);
          }};
}

Inspection OpenclContext::inspect(const View& view, bool written) {
  auto* memory = static_cast<cl_mem>(view.handle());
  require(query<cl_context>(driver().clGetMemObjectInfo, memory, CL_MEM_CONTEXT) == context_.get(),
          "the memory belongs to another OpenCL context than {}; see Device::adopt", abilities().info.id);
  const auto flags = query<cl_mem_flags>(driver().clGetMemObjectInfo, memory, CL_MEM_FLAGS);
  require((flags & (written ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) == 0, "the memory was created {}-only",
          written ? "read" : "write");
  const auto type = query<cl_mem_object_type>(driver().clGetMemObjectInfo, memory, CL_MEM_TYPE);
  if (view.memory() == Memory::opencl_image) {
    require(type == CL_MEM_OBJECT_IMAGE2D, "the memory is not a 2D image");
    if (depth_of(view.format()) == Depth::f16) {
      const std::string obstacle = abilities().obstacle(Storage::image, view.format(), {1, 1});
      if (!obstacle.empty()) fail(ErrorKind::unsupported, "{}; use a buffer", obstacle);
    }
    auto* buffer = query<cl_mem>(driver().clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    Inspection place = buffer == nullptr ? Inspection{.root = memory} : place_of_buffer(buffer);
    place.normalized = check_image(view);
    return place;
  }
  require(type == CL_MEM_OBJECT_BUFFER, "the memory is not a buffer");
  const Inspection place = place_of_buffer(memory);
  const std::uint64_t size = place.bytes;
  require(view.offset() <= size && extent_of(view) <= size - view.offset(),
          "the view needs {} bytes from offset {} of a buffer that has {}", extent_of(view), view.offset(), size);
  return place;
}

Bound OpenclContext::bind(const View& view, Storage storage, Access access) {
  auto* memory = static_cast<cl_mem>(view.handle());
  const auto own_handle = reinterpret_cast<std::uintptr_t>(memory);
  if (view.memory() == Memory::opencl_image) return {own_handle, Storage::image};
  if (storage == Storage::buffer || (storage == Storage::texel && access == Access::write))
    return {own_handle, storage};

  const Format texel = texel_format(view.format());
  const cl_image_format format = image_format(texel);
  cl_image_desc shape{};
  shape.buffer = memory;
  if (storage == Storage::texel) {
    shape.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER;
    shape.image_width = (view.offset() + extent_of(view)) / pixel_bytes(texel);
  } else {
    shape.image_type = CL_MEM_OBJECT_IMAGE2D;
    shape.image_width = static_cast<std::size_t>(view.size().width) * texels_per_pixel(view.format());
    shape.image_height = view.size().height;
    shape.image_row_pitch = view.pitch();
  }
  cl_int status = CL_SUCCESS;
  cl_mem image = driver().clCreateImage(context_.get(), access == Access::write ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY,
                                        &format, &shape, nullptr, &status);
  check(status, "create an image over a buffer");
  ++counters().textures;
  // Holding the buffer keeps its handle from being given to another while the image is cached.
  driver().clRetainMemObject(memory);
  const Allocation buffer = own(memory, 0);
  return {reinterpret_cast<std::uintptr_t>(image), storage,
          Allocation(image, [buffer](cl_mem owned) { driver().clReleaseMemObject(owned); })};
}

std::string OpenclContext::compiler_identity() {
  auto* platform = query<cl_platform_id>(driver().clGetDeviceInfo, device_, CL_DEVICE_PLATFORM);
  return fmt::format("opencl {} {} {}{}", query<std::string>(driver().clGetPlatformInfo, platform, CL_PLATFORM_VERSION),
                     abilities().info.name, abilities().info.driver, exact_division(device_));
}

std::unique_ptr<OpenclKernel> OpenclContext::build(const std::string& name, Owned<cl_program> program) {
  const std::string options = std::string("-w") + exact_division(device_);
  const cl_int built = driver().clBuildProgram(program.get(), 1, &device_, options.c_str(), nullptr, nullptr);
  if (built == CL_BUILD_PROGRAM_FAILURE) {
    const auto get_log = [this](cl_program of, cl_uint what, std::size_t size, void* value, std::size_t* needed) {
      return driver().clGetProgramBuildInfo(of, device_, what, size, value, needed);
    };
    const auto said = query<std::string>(get_log, program.get(), CL_PROGRAM_BUILD_LOG);
    if (said.find("rror") == std::string::npos) {
      fail(ErrorKind::compilation, "{} did not compile, and the driver names no error in it; {}:\n{}", name,
           likely_cause_of_silence(), said);
    }
    fail(ErrorKind::compilation, "{} did not compile:\n{}", name,
         with_named_lines(said, query<std::string>(driver().clGetProgramInfo, program.get(), CL_PROGRAM_SOURCE)));
  }
  check(built, "build " + name);
  auto kernel = std::make_unique<OpenclKernel>();
  cl_int status = CL_SUCCESS;
  kernel->kernel.reset(driver().clCreateKernel(program.get(), name.c_str(), &status));
  check(status, "load " + name);
  kernel->program = std::move(program);
  if (is_pocl(device_)) kernel->order.emplace();
  return kernel;
}

std::unique_ptr<Kernel> OpenclContext::compile(const std::string& name, const std::string& source,
                                               std::string& binary) {
  const char* text = source.c_str();
  cl_int status = CL_SUCCESS;
  Owned<cl_program> program(driver().clCreateProgramWithSource(context_.get(), 1, &text, nullptr, &status));
  check(status, "take the source of " + name);
  auto kernel = build(name, std::move(program));
  binary = binary_of(kernel->program.get(), device_);
  return kernel;
}

std::unique_ptr<Kernel> OpenclContext::load(const std::string& name, const std::string& binary) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t size = binary.size();
  cl_int status = CL_SUCCESS;
  Owned<cl_program> program(
      driver().clCreateProgramWithBinary(context_.get(), 1, &device_, &size, &bytes, nullptr, &status));
  check(status, "load " + name);
  return build(name, std::move(program));
}

}  // namespace texflow::backend::opencl
