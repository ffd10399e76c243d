#include "runtime/backend/transfer.hpp"

#include <climits>

#include "runtime/core/errors.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::backend {
namespace {

const char* title_of(Api api) { return api == Api::cuda ? "CUDA" : "OpenCL"; }

bool ranges_meet(std::uint64_t first, std::uint64_t first_length, std::uint64_t second, std::uint64_t second_length) {
  return first < second + second_length && second < first + first_length;
}

/// Whether the second view's rows follow the first's in the same allocation.
bool continues(const View& first, const View& second) {
  return !is_tiled(first.memory()) && first.handle() == second.handle() && first.plane_pitch() == 0 &&
         first.size().width == second.size().width && first.pitch() == second.pitch() &&
         first.offset() + first.pitch() * first.size().height == second.offset() &&
         first.size().height < INT_MAX - second.size().height;
}

}  // namespace

Bound Context::bind_volume(const Volume& /*volume*/) {
  fail(ErrorKind::unsupported, "{} has no 3D textures", abilities().info.id);
}

Allocation allocate_bytes(Context& context, std::size_t bytes) {
  const Abilities& device = context.abilities();
  if (bytes > device.max_allocation) {
    fail(ErrorKind::out_of_memory, "{} cannot allocate {} bytes; its limit is {} at once", device.info.id, bytes,
         device.max_allocation);
  }
  return context.allocate_linear(bytes);
}

View linear_view(Api api, void* memory, Size size, Format format, std::size_t pitch) {
  return api == Api::cuda ? View::cuda(memory, size, format, pitch)
                          : View::opencl_buffer(static_cast<_cl_mem*>(memory), size, format, pitch);
}

OwnedImage allocate_image(Context& context, Size size, Format format, Storage storage) {
  if (is_tiled(storage)) {
    Allocation memory =
        context.allocate_tiled({size.width * texels_per_pixel(format), size.height}, texel_format(format));
    return {storage == Storage::array ? View::cuda_array(static_cast<CUarray_st*>(memory.get()), size, format)
                                      : View::opencl_image(static_cast<_cl_mem*>(memory.get()), size, format),
            memory};
  }
  const std::size_t pitch = aligned_pitch(size, format);
  Allocation memory = allocate_bytes(context, pitch * size.height);
  return {linear_view(context.abilities().info.api, memory.get(), size, format, pitch), memory};
}

Inspection inspect(Context& context, const View& view, bool written) {
  if (view.memory() == Memory::host) return {.root_offset = reinterpret_cast<std::uintptr_t>(view.handle())};
  const DeviceInfo& device = context.abilities().info;
  const Api api =
      view.memory() == Memory::cuda_pointer || view.memory() == Memory::cuda_array ? Api::cuda : Api::opencl;
  require(api == device.api, "it is {} memory, but the device is {}", title_of(api), device.id);
  if (view.pitch() > INT_MAX) fail(ErrorKind::limit, "its pitch is beyond the limit of {} bytes", INT_MAX);
  return context.inspect(Internals::outer(view), written);
}

bool inspect_beside(const View& view, const View& other, const Inspection& of_other, Inspection& found) {
  if (view.memory() != other.memory() || view.margin() != Margin{} || view.pitch() > INT_MAX) return false;
  const bool is_pointer = view.memory() == Memory::cuda_pointer;
  if (!is_pointer && (view.memory() != Memory::opencl_buffer || view.handle() != other.handle())) return false;
  const std::uint64_t offset = is_pointer ? address_of(view) - of_other.start : view.offset();
  if (offset > of_other.bytes || extent_of(view) > of_other.bytes - offset) return false;
  found = of_other;
  if (is_pointer) found.root_offset = reinterpret_cast<std::uintptr_t>(view.handle());
  return true;
}

bool overlap(const View& first, const Inspection& of_first, const View& second, const Inspection& of_second) {
  const bool one_on_host = (first.memory() == Memory::host) != (second.memory() == Memory::host);
  if (one_on_host || of_first.root != of_second.root) return false;
  if (is_tiled(first.memory()) && first.handle() == second.handle()) {
    return ranges_meet(first.origin().x, first.size().width, second.origin().x, second.size().width) &&
           ranges_meet(first.origin().y, first.size().height, second.origin().y, second.size().height);
  }
  const std::uint64_t first_start = of_first.root_offset + first.offset();
  const std::uint64_t second_start = of_second.root_offset + second.offset();
  // An image over a buffer is taken to fill it.
  const auto length = [](const View& view, const Inspection& of_view) {
    return is_tiled(view.memory()) ? of_view.bytes : extent_of(view);
  };
  if (!ranges_meet(first_start, length(first, of_first), second_start, length(second, of_second))) return false;
  if (is_tiled(first.memory()) || is_tiled(second.memory())) return true;
  if (second.plane_pitch() != 0 && first.plane_pitch() == 0) return overlap(second, of_second, first, of_first);
  if (first.plane_pitch() != 0) {
    for (int channel = 0; channel < channels_of(first.format()); ++channel) {
      if (overlap(Internals::plane(first, channel), of_first, second, of_second)) return true;
    }
    return false;
  }
  if (first.pitch() != second.pitch()) return true;
  // Regions side by side in one image take turns in memory.
  const std::uint64_t pitch = first.pitch();
  const std::uint64_t column = (second_start % pitch + pitch - first_start % pitch) % pitch;
  return column < row_bytes(first.size(), first.format()) || column + row_bytes(second.size(), second.format()) > pitch;
}

std::shared_ptr<Queue> queue_of(Context& context, const Stream& stream) {
  const DeviceInfo& device = context.abilities().info;
  require(stream.api() == device.api, "the stream belongs to {}, but the device is {}", title_of(stream.api()),
          device.id);
  return context.borrow_queue(stream.handle());
}

void copy_planes(Queue& queue, const View& from, const View& to) {
  if (from.plane_pitch() == 0) return queue.copy(from, to);
  for (int channel = 0; channel < channels_of(from.format()); ++channel) {
    queue.copy(Internals::plane(from, channel), Internals::plane(to, channel));
  }
}

void JoinedCopies::add(const View& from, const View& to) {
  if (pending_ && continues(pending_->first, from) && continues(pending_->second, to)) {
    const int height = pending_->first.size().height + from.size().height;
    pending_ = {Internals::with_height(pending_->first, height), Internals::with_height(pending_->second, height)};
    return;
  }
  finish();
  pending_ = {from, to};
}

void JoinedCopies::finish() {
  if (pending_) copy_planes(queue_, pending_->first, pending_->second);
  pending_.reset();
}

}  // namespace texflow::backend
