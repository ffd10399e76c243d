#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <texflow/image.hpp>
#include <vector>

// The handle types of CUDA and OpenCL, declared as their own headers do.
struct CUctx_st;
struct CUstream_st;
struct _cl_command_queue;  // NOLINT(bugprone-reserved-identifier)

namespace texflow {

namespace backend {
class Context;
class Queue;
}  // namespace backend

/// How a device is driven.
enum class Api : std::uint8_t { cuda, opencl };
/// An integrated GPU shares the host's memory.
enum class DeviceKind : std::uint8_t { discrete_gpu, integrated_gpu, cpu };

/// What is known of a device. The wording of `name`, `driver` and `problem` may change.
struct DeviceInfo {
  std::string id;      ///< `cuda:0`, `opencl:1`: what `Device::open` takes.
  std::string name;    ///< As its driver gives it.
  std::string driver;  ///< The driver's version.
  Api api = Api::opencl;
  DeviceKind kind = DeviceKind::cpu;
  std::uint64_t memory_bytes = 0;  ///< All of its memory, free or not.
  std::vector<Storage> storages;   ///< Those that it offers for at least one format.
  std::string problem;             ///< Why it cannot be used, and the remedy. Empty if it can.
};

/// What texflow has asked of a device so far, from all threads. How much a given run asks may change between releases.
struct Counters {
  std::uint64_t launches = 0;      ///< Of kernels.
  std::uint64_t uploads = 0;       ///< Of images, from the host.
  std::uint64_t downloads = 0;     ///< Of images, to the host.
  std::uint64_t copies = 0;        ///< Of images, from one place on the device to another.
  std::uint64_t allocations = 0;   ///< Of memory.
  std::uint64_t bytes_held = 0;    ///< Allocated and not yet freed.
  std::uint64_t compilations = 0;  ///< Of kernels that no cache held.
  std::uint64_t textures = 0;      ///< Texture and surface objects, and images over buffers.
  std::uint64_t waits = 0;         ///< Of the host, for the device.
};

/// A CUDA stream or an in-order OpenCL queue. Copies refer to the same one, and threads may share it.
/// One from `Device::create_stream` is destroyed with its last copy.
class TEXFLOW_API Stream {
 public:
  /// Borrows the caller's stream, which must exist while work is queued through it.
  /// `cudaStream_t{}` is the default stream.
  Stream(CUstream_st* stream) : api_(Api::cuda), handle_(stream) {}
  /// Borrows the caller's queue, which must exist when the stream is given to a call. A runner retains it.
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

/// A handle to pixels on a device, from `Device::allocate`. Copies share them and the last frees them, so one must
/// outlive the work queued on its views. The handle never changes, so threads may share it, and even a `const` one may
/// be an output.
class TEXFLOW_API DeviceImage {
 public:
  [[nodiscard]] Size size() const { return view_.size(); }
  [[nodiscard]] Format format() const { return view_.format(); }
  [[nodiscard]] View view() const { return view_; }
  operator View() const { return view_; }

 private:
  friend class Device;
  DeviceImage(const View& view, std::shared_ptr<void> memory) : view_(view), memory_(std::move(memory)) {}
  View view_;
  std::shared_ptr<void> memory_;
};

/// An open device, with its compiled kernels. Copies refer to the same one, and any thread may use it.
/// Pipelines, streams and images keep their device open. One from `open` or `best` stays open until the process ends.
class TEXFLOW_API Device {
 public:
  /// Every device found, best first, including those that cannot be used.
  static std::vector<DeviceInfo> list();
  /// `cuda:N`, `opencl:N`, or `cuda`, `opencl`, `gpu` or `cpu` for the best of that kind.
  static Device open(std::string_view id);
  /// `TEXFLOW_DEVICE` if set; else the first of CUDA, a discrete OpenCL GPU, an integrated one and a CPU.
  static Device best();
  /// Works in the caller's context, which must outlive the device and all that is made from it. `open` uses the
  /// primary context.
  static Device adopt(CUctx_st* context);
  /// Works in the context and on the device of the caller's queue, and retains that context.
  static Device adopt(_cl_command_queue* queue);

  /// It lasts as long as the device is open.
  [[nodiscard]] const DeviceInfo& info() const;
  /// Whether `allocate` takes such an image, if there is memory for it.
  [[nodiscard]] bool supports(Storage storage, Format format, Size size = {1, 1}) const;
  [[nodiscard]] Counters counters() const;

  /// On CUDA it keeps order with the default stream, as one from `cudaStreamCreate` does.
  [[nodiscard]] Stream create_stream() const;
  /// Returns when everything queued on the stream is done.
  void wait(const Stream& stream) const;

  /// The pixels start undefined. Rows may be padded: ask the view for its pitch.
  [[nodiscard]] DeviceImage allocate(Size size, Format format, Storage storage = Storage::buffer) const;
  /// Page-locked host memory, which transfers faster and without blocking.
  [[nodiscard]] Image allocate_pinned(Size size, Format format) const;
  /// Copies between views of one size and format, at least one of them on this device, and waits.
  void copy(const View& from, const View& to) const;
  /// Queues the copy and returns. Both memories must stay as they are until the stream is waited for.
  void copy(const View& from, const View& to, const Stream& stream) const;

  /// Whether both refer to one open device.
  friend bool operator==(const Device&, const Device&) = default;

 private:
  friend struct Internals;
  explicit Device(std::shared_ptr<backend::Context> context) : context_(std::move(context)) {}
  std::shared_ptr<backend::Context> context_;
};

}  // namespace texflow
