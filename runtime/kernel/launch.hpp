// Binds images to a kernel's parameters, and queues it.
#pragma once

#include <map>

#include "runtime/kernel/assembler.hpp"

namespace texflow::kernel {

/// A view, and the image around it that a texture is made of.
struct LocatedImage {
  /// The caller's view, whose texture covers its margin.
  explicit LocatedImage(const View& pixels);
  LocatedImage(const View& pixels, const View& around, Point at) : view(pixels), whole(around), origin(at) {}

  View view;
  View whole;
  Point origin;  ///< Of `view` in `whole`.
};

struct BoundImage {
  std::uint64_t handle = 0;
  Storage storage = Storage::buffer;
  Place place;
};

/// Keeps the texture objects that it makes, which must outlive the work queued with them.
class Binder {
 public:
  explicit Binder(backend::Context& context) : context_(context) {}

  BoundImage bind(const LocatedImage& image, ImageUse use);
  /// Writes the handles of a program's volumes into a copy of its argument block.
  void bind_volumes(const Program& program, std::span<std::byte> block);

  [[nodiscard]] std::size_t object_count() const { return objects_.size() + volumes_.size(); }
  /// Adds every object to `owners`.
  void share(std::vector<backend::Allocation>& owners) const;
  /// Volumes stay, since a pipeline has only so many.
  void clear() { objects_.clear(); }

 private:
  backend::Context& context_;
  std::map<std::array<std::uint64_t, 6>, backend::Bound> objects_;
  std::map<std::shared_ptr<const Volume>, backend::Bound> volumes_;
};

/// Where a kernel's tables lie on the device.
struct TablePlace {
  void* memory = nullptr;  ///< Null for a kernel without any.
  int offset = 0;
};

/// `block` is the program's argument block, whose places this fills. `images` has those read, then the one written.
void launch(backend::Queue& queue, const backend::Kernel& kernel, const backend::Grid& grid, std::span<std::byte> block,
            std::span<const BoundImage> images, TablePlace tables);

}  // namespace texflow::kernel
