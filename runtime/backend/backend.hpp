// What a backend supplies: memory, compilation and launches. Arguments are validated above it.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "runtime/backend/abilities.hpp"
#include "runtime/backend/kernel_cache.hpp"
#include "runtime/core/volume.hpp"

namespace texflow::backend {

/// Owns a device pointer, array, buffer or image. `get()` is the API's own handle.
using Allocation = std::shared_ptr<void>;

/// How a kernel reaches an image.
enum class Access : std::uint8_t { read, read_filtered, write };

/// What a kernel is passed for one image: a pointer, a texture or surface object, or a `cl_mem`.
struct Bound {
  std::uint64_t handle = 0;
  Storage storage = Storage::buffer;  ///< What the backend really bound.
  std::shared_ptr<void> object;       ///< Owns `handle` if it had to be created.
};

/// What only the driver knows about a caller's memory.
struct Inspection {
  bool normalized = false;  ///< An image whose integers are read and written as fractions.
  /// Names the underlying memory, so that overlaps show: sub-buffers resolve to their parent.
  const void* root = nullptr;
  std::uint64_t root_offset = 0;
  std::uintptr_t start = 0;         ///< Of a CUDA allocation.
  std::uint64_t bytes = 0;          ///< Of that, or of an OpenCL buffer.
  std::uintptr_t host_address = 0;  ///< Of an OpenCL buffer over host memory, which may be poorly aligned.
};

struct Grid {
  int threads = 1;
  Size groups;
  std::size_t shared_bytes = 0;
  /// False for a kernel whose tables the one before it writes, since it may read those as soon as it starts.
  bool may_start_early = true;
};

/// Drivers limit a grid's height, so taller ones are folded into its third dimension.
inline constexpr int max_grid_height = 65535;

/// The most images and tables that one kernel takes.
inline constexpr std::size_t max_handles = 32;

/// Whether a new CUDA stream keeps order with the default stream, as `cudaStreamCreate` does.
enum class Ordering : std::uint8_t { with_default_stream, independent };

/// A loaded kernel. Any thread may launch it.
class Kernel {
 public:
  virtual ~Kernel() = default;
};

/// An in-order stream of work.
class Queue {
 public:
  virtual ~Queue() = default;
  [[nodiscard]] virtual void* handle() const = 0;

  /// Views have one size and format, and interleaved channels.
  virtual void copy(const View& from, const View& to) = 0;
  /// `bytes` may change as soon as it returns.
  virtual void write(void* buffer, std::size_t offset, std::span<const std::byte> bytes) = 0;
  /// A kernel's parameters are `arguments` by value, then one for each handle.
  virtual void launch(const Kernel& kernel, const Grid& grid, std::span<const std::byte> arguments,
                      std::span<const std::uint64_t> handles) = 0;

  /// Submits what is queued and remembers the point, for `wait_for_mark`.
  virtual void mark() = 0;
  /// Works even after the caller has destroyed a borrowed stream.
  virtual void wait_for_mark() = 0;
  virtual void wait() = 0;
  /// Whether work is being recorded into a CUDA graph.
  [[nodiscard]] virtual bool capturing() = 0;
  /// Microseconds that the device spends on what `work` queues. Only for a queue that texflow made.
  virtual double time(const std::function<void()>& work) = 0;
};

struct AtomicCounters {
  std::atomic<std::uint64_t> launches, uploads, downloads, copies, allocations, bytes_held, compilations, textures,
      waits;

  void count_copy(const View& from, const View& to) {
    ++(from.memory() == Memory::host ? uploads : to.memory() == Memory::host ? downloads : copies);
  }
};

/// An open device. Any thread may use it. What it returns keeps it alive, except kernels, which it owns.
class Context : public std::enable_shared_from_this<Context> {
 public:
  explicit Context(Abilities abilities) : abilities_(std::move(abilities)) {}
  virtual ~Context() = default;

  [[nodiscard]] const Abilities& abilities() const { return abilities_; }
  [[nodiscard]] AtomicCounters& counters() { return counters_; }
  /// Backends clear it before they release their own context.
  [[nodiscard]] KernelCache& kernels() { return kernels_; }

  virtual Allocation allocate_linear(std::size_t bytes) = 0;
  /// An array or an image.
  virtual Allocation allocate_tiled(Size texels, Format texel) = 0;
  virtual std::shared_ptr<std::byte> allocate_pinned(std::size_t bytes) = 0;

  /// Throws if the view is not within memory that this context can use in this way.
  virtual Inspection inspect(const View& view, bool written) = 0;
  virtual Bound bind(const View& view, Storage storage, Access access) = 0;
  /// Uploads it as a 3D texture, and waits. Only for a device with `has_volumes`.
  virtual Bound bind_volume(const Volume& volume);

  /// Names everything besides the source that a binary depends on.
  [[nodiscard]] virtual std::string compiler_identity() = 0;
  /// Also gives the binary that `load` takes, if the driver has one.
  virtual std::unique_ptr<Kernel> compile(const std::string& name, const std::string& source, std::string& binary) = 0;
  virtual std::unique_ptr<Kernel> load(const std::string& name, const std::string& binary) = 0;

  virtual std::shared_ptr<Queue> create_queue(Ordering ordering) = 0;
  virtual std::shared_ptr<Queue> borrow_queue(void* handle) = 0;

 private:
  Abilities abilities_;
  AtomicCounters counters_{};
  KernelCache kernels_{*this};
};

}  // namespace texflow::backend
