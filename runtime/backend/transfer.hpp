// What both backends share in handling views and streams.
#pragma once

#include <optional>

#include "runtime/backend/backend.hpp"

namespace texflow::backend {

struct OwnedImage {
  View view;
  Allocation memory;
};

/// Linear images get `aligned_pitch`. The device must have no obstacle to the storage.
OwnedImage allocate_image(Context& context, Size size, Format format, Storage storage);

/// Throws if the device cannot hold that much at once.
Allocation allocate_bytes(Context& context, std::size_t bytes);

/// A view of linear device memory.
View linear_view(Api api, void* memory, Size size, Format format, std::size_t pitch);

/// Throws unless the view, with its margin, is in host memory or in memory that the context can use.
Inspection inspect(Context& context, const View& view, bool written);

/// Gives what `inspect` would, if the view lies in the linear memory in which that found another, for the same use.
bool inspect_beside(const View& view, const View& other, const Inspection& of_other, Inspection& found);

/// Whether two inspected views may share a byte. Margins are not counted.
bool overlap(const View& first, const Inspection& of_first, const View& second, const Inspection& of_second);

/// Throws unless the stream belongs to the context.
std::shared_ptr<Queue> queue_of(Context& context, const Stream& stream);

/// Copies between views that are both planar or both interleaved.
void copy_planes(Queue& queue, const View& from, const View& to);

/// The same for many, of which those that go on where the one before ends, on both sides, become one copy.
class JoinedCopies {
 public:
  explicit JoinedCopies(Queue& queue) : queue_(queue) {}
  void add(const View& from, const View& to);
  void finish();

 private:
  Queue& queue_;
  std::optional<std::pair<View, View>> pending_;
};

}  // namespace texflow::backend
