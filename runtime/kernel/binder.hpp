// Turns views into the handles and places that a kernel takes.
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
  bool is_plain = true;  ///< The handle is the memory itself, and no texture object.
};

/// Keeps the texture objects that it makes, which must outlive the work queued with them.
class Binder {
 public:
  explicit Binder(backend::Context& context) : context_(context) {}

  /// Whether a use needs no texture, and so nothing but the view.
  static bool is_plain(ImageUse use) {
    return use.storage == Storage::buffer || (use.access == backend::Access::write && !backend::is_tiled(use.storage));
  }
  static BoundImage bind_plain(const View& view, Storage storage);
  BoundImage bind(const LocatedImage& image, ImageUse use);
  std::uint64_t bind(const std::shared_ptr<const Volume>& volume);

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

}  // namespace texflow::kernel
