#pragma once

#include <memory>
#include <string>
#include <texflow/image.hpp>
#include <vector>

struct CUctx_st;
struct CUstream_st;
struct _cl_command_queue;  // NOLINT(bugprone-reserved-identifier)

namespace texflow {

namespace backend {
class Context;
class Queue;
}  // namespace backend

enum class Api : std::uint8_t { cuda, opencl };
enum class DeviceKind : std::uint8_t { discrete_gpu, integrated_gpu, cpu };

struct DeviceInfo {
  std::string id;  ///< `cuda:0`, `opencl:1`: what `Device::open` takes.
  std::string name;
  std::string driver;
  Api api = Api::opencl;
  DeviceKind kind = DeviceKind::cpu;
  std::uint64_t memory_bytes = 0;
  std::vector<Storage> storages;  ///< Those that it offers for at least one format.
  std::string problem;            ///< Why it cannot be used, and the remedy. Empty if it can.
};

/// What texflow has asked of a device so far.
struct Counters {
  std::uint64_t launches = 0;
  std::uint64_t uploads = 0;    ///< Of images, from the host.
  std::uint64_t downloads = 0;  ///< Of images, to the host.
  std::uint64_t copies = 0;     ///< Of images, from one place on the device to another.
  std::uint64_t allocations = 0;
  std::uint64_t bytes_held = 0;  ///< Allocated and not yet freed.
  std::uint64_t compilations = 0;
  std::uint64_t textures = 0;  ///< Texture and surface objects, and images over buffers.
  std::uint64_t waits = 0;
};

/// A CUDA stream or an in-order OpenCL queue. Copies refer to the same one.
class TEXFLOW_API Stream {
 public:
  /// Borrows the caller's stream, which must exist while work is queued through it. Null is the default stream.
  Stream(CUstream_st* stream) : api_(Api::cuda), handle_(stream) {}
  /// Borrows the caller's queue; a runner retains it.
  Stream(_cl_command_queue* queue) : api_(Api::opencl), handle_(queue) {}

  [[nodiscard]] Api api() const { return api_; }
  /// The `cudaStream_t` or `cl_command_queue`.
  [[nodiscard]] void* handle() const { return handle_; }

 private:
  friend struct Internals;
  Api api_;
  void* handle_;
  std::shared_ptr<backend::Queue> owned_;
};

/// Pixels on a device. Copies share them. It must outlive the work queued on its views.
class TEXFLOW_API DeviceImage {
 public:
  [[nodiscard]] Size size() const { return view_.size(); }
  [[nodiscard]] Format format() const { return view_.format(); }
  [[nodiscard]] const View& view() const { return view_; }
  operator View() const { return view_; }

 private:
  friend class Device;
  DeviceImage(const View& view, std::shared_ptr<void> memory) : view_(view), memory_(std::move(memory)) {}
  View view_;
  std::shared_ptr<void> memory_;
};

/// An open device, with its compiled kernels. Copies refer to the same one, and any thread may use it.
class TEXFLOW_API Device {
 public:
  /// Every device found, best first, including those that cannot be used.
  static std::vector<DeviceInfo> list();
  /// `cuda:N`, `opencl:N`, or `cuda`, `opencl`, `gpu` or `cpu` for the best of that kind.
  static Device open(std::string_view id);
  /// `TEXFLOW_DEVICE` if set; else the first of CUDA, a discrete OpenCL GPU, an integrated one and a CPU.
  static Device best();
  /// Works in the caller's context, which must outlive the device. `open` uses the primary context.
  static Device adopt(CUctx_st* context);
  /// Works in the context and on the device of the caller's queue.
  static Device adopt(_cl_command_queue* queue);

  [[nodiscard]] const DeviceInfo& info() const;
  [[nodiscard]] bool supports(Storage storage, Format format, Size size = {1, 1}) const;
  [[nodiscard]] Counters counters() const;

  [[nodiscard]] Stream create_stream() const;
  /// Returns when everything queued on the stream is done.
  void wait(const Stream& stream) const;

  /// The pixels start undefined.
  [[nodiscard]] DeviceImage allocate(Size size, Format format, Storage storage = Storage::buffer) const;
  /// Page-locked host memory, which transfers faster and without blocking.
  [[nodiscard]] Image allocate_pinned(Size size, Format format) const;
  /// Copies between views of one size and format, at least one of them on this device, and waits.
  void copy(const View& from, const View& to) const;
  /// Queues the copy and returns.
  void copy(const View& from, const View& to, const Stream& stream) const;

  friend bool operator==(const Device&, const Device&) = default;

 private:
  friend struct Internals;
  explicit Device(std::shared_ptr<backend::Context> context) : context_(std::move(context)) {}
  std::shared_ptr<backend::Context> context_;
};

}  // namespace texflow
