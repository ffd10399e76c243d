// The public Device: finding, opening and using one.
#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>

#include "runtime/backend/discovery.hpp"
#include "runtime/backend/transfer.hpp"
#include "runtime/core/checks.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/core/quiet_wait.hpp"
#include "runtime/system/forks.hpp"

namespace texflow {
namespace {

std::vector<DeviceInfo> best_first(Api api) {
  refuse_if_forked();
  auto devices = api == Api::cuda ? backend::cuda::list_devices() : backend::opencl::list_devices();
  std::stable_sort(devices.begin(), devices.end(), [](const auto& a, const auto& b) { return a.kind < b.kind; });
  return devices;
}

/// An open device stays open, with its kernels. Drivers may be gone before static objects are destroyed.
Device open_listed(const DeviceInfo& info) {
  static std::mutex mutex;
  static auto& contexts = *new std::map<std::string, std::shared_ptr<backend::Context>>;
  const std::lock_guard lock(mutex);
  auto& context = contexts[info.id];
  if (!context) {
    const int index = std::stoi(info.id.substr(info.id.find(':') + 1));
    context = info.api == Api::cuda ? backend::cuda::open_device(index) : backend::opencl::open_device(index);
  }
  return Internals::device(context);
}

void warn_once_of_passing_over(const DeviceInfo& info) {
  static std::mutex mutex;
  static std::set<std::string> warned_of;
  std::unique_lock lock(mutex);
  if (!warned_of.insert(info.id).second) return;
  lock.unlock();
  warn("passing over {} ({}): {}", info.id, info.name, info.problem);
}

/// An empty `id` takes any device.
bool is_named(const DeviceInfo& info, std::string_view id) {
  if (id == "gpu" || id == "cpu") return (info.kind == DeviceKind::cpu) == (id == "cpu");
  return id.empty() || id == info.id || id == (info.api == Api::cuda ? "cuda" : "opencl");
}

std::string what_to_install() {
  const std::string loader = backend::opencl::loader_problem();
  return "there is no CUDA or OpenCL device. To run on the CPU, install PoCL (the package pocl-opencl-icd, or pocl in "
         "conda). For a GPU, install NVIDIA's driver, AMD's ROCm or Intel's intel-opencl-icd" +
         (loader.empty() ? "" : ". Also, " + loader);
}

// Each driver takes a while to start, so one that cannot have the device is not asked.
Device open_best(std::string_view id) {
  std::vector<DeviceInfo> unusable;
  for (const Api api : {Api::cuda, Api::opencl}) {
    if (api == Api::cuda ? id == "cpu" || id.starts_with("opencl") : id.starts_with("cuda")) continue;
    for (const DeviceInfo& info : best_first(api)) {
      if (!is_named(info, id)) continue;
      if (!info.problem.empty()) {
        unusable.push_back(info);
        continue;
      }
      std::for_each(unusable.begin(), unusable.end(), warn_once_of_passing_over);
      return open_listed(info);
    }
  }
  if (!unusable.empty()) fail(ErrorKind::device, "{} cannot be used: {}", unusable[0].id, unusable[0].problem);

  std::string present;
  for (const DeviceInfo& info : Device::list()) {
    present += fmt::format("{}{} ({})", present.empty() ? "" : ", ", info.id, info.name);
  }
  if (!present.empty()) {
    const bool could_exist = id == "gpu" || id == "cpu" || id.starts_with("cuda") || id.starts_with("opencl");
    fail(could_exist ? ErrorKind::device : ErrorKind::invalid_argument,
         "there is no device \"{}\"; this machine has {}", id, present);
  }
  throw Error(ErrorKind::device, what_to_install());
}

}  // namespace

std::vector<DeviceInfo> Device::list() {
  std::vector<DeviceInfo> devices = best_first(Api::cuda);
  for (DeviceInfo& info : best_first(Api::opencl)) devices.push_back(std::move(info));
  return devices;
}

Device Device::open(std::string_view id) {
  require(!id.empty(), "a device is cuda:N, opencl:N, cuda, opencl, gpu or cpu, not an empty name");
  return open_best(id);
}

Device Device::best() {
  const char* chosen = std::getenv("TEXFLOW_DEVICE");  // NOLINT(concurrency-mt-unsafe)
  if (chosen == nullptr || *chosen == '\0') return open_best({});
  return naming([] { return "TEXFLOW_DEVICE: "; }, [&] { return open_best(chosen); });
}

Device Device::adopt(CUctx_st* context) {
  require(context != nullptr, "the CUDA context is null");
  refuse_if_forked();
  return Device(backend::cuda::adopt(context));
}

Device Device::adopt(_cl_command_queue* queue) {
  require(queue != nullptr, "the OpenCL queue is null");
  refuse_if_forked();
  return Device(backend::opencl::adopt(queue));
}

const DeviceInfo& Device::info() const { return context_->abilities().info; }

bool Device::supports(Storage storage, Format format, Size size) const {
  check_format(format, "supports");
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > limits::side) return false;
  const backend::Abilities& device = context_->abilities();
  return device.obstacle(storage, format, size).empty() &&
         backend::aligned_pitch(size, format) * size.height <= device.max_allocation;
}

Counters Device::counters() const {
  const backend::AtomicCounters& now = context_->counters();
  return {now.launches,   now.uploads,      now.downloads, now.copies, now.allocations,
          now.bytes_held, now.compilations, now.textures,  now.waits};
}

Stream Device::create_stream() const {
  auto queue = context_->create_queue(backend::Ordering::with_default_stream);
  void* handle = queue->handle();
  return Internals::stream(info().api, handle, std::move(queue));
}

void Device::wait(const Stream& stream) const { backend::queue_of(*context_, stream)->wait(); }

DeviceImage Device::allocate(Size size, Format format, Storage storage) const {
  check_size(size, "device image");
  check_format(format, "device image");
  if (const auto obstacle = context_->abilities().obstacle(storage, format, size); !obstacle.empty()) {
    fail(ErrorKind::unsupported, "a {} {} image cannot have {} storage: {}", to_string(size), to_string(format),
         to_string(storage), obstacle);
  }
  auto [view, memory] = backend::allocate_image(*context_, size, format, storage);
  return {view, std::move(memory)};
}

Image Device::allocate_pinned(Size size, Format format) const {
  check_size(size, "pinned image");
  return {size, format, context_->allocate_pinned(pixel_count(size) * pixel_bytes(format))};
}

void Device::copy(const View& from, const View& to) const {
  const auto queue = context_->create_queue(backend::Ordering::with_default_stream);
  try {
    copy(from, to, Internals::stream(info().api, queue->handle(), queue));
  } catch (const Error&) {
    wait_quietly([&] { queue->wait(); });  // Earlier planes may still be on their way.
    throw;
  }
  queue->wait();
}

void Device::copy(const View& from, const View& to, const Stream& stream) const {
  require(from.size() == to.size() && from.format() == to.format(), "copy: the views differ: {} {} and {} {}",
          to_string(from.size()), to_string(from.format()), to_string(to.size()), to_string(to.format()));
  require((from.plane_pitch() == 0) == (to.plane_pitch() == 0), "copy: only one of the views is planar");
  require(to.writable(), "copy: the target is read-only");
  require(from.memory() != Memory::host || to.memory() != Memory::host, "copy: neither view is on the device");
  const auto inspect = [this](const View& view, std::string_view what) {
    return naming([&] { return fmt::format("copy: {}: ", what); },
                  [&] { return backend::inspect(*context_, view, false); });
  };
  const backend::Inspection source = inspect(from, "the source");
  const backend::Inspection target = inspect(to, "the target");
  require(!backend::overlap(from, source, to, target), "copy: the views overlap");
  backend::copy_planes(*backend::queue_of(*context_, stream), from, to);
}

}  // namespace texflow
