#include "runtime/kernel/binder.hpp"

#include "runtime/core/internals.hpp"

namespace texflow::kernel {

LocatedImage::LocatedImage(const View& pixels)
    : LocatedImage(pixels, Internals::outer(pixels), {pixels.margin().left, pixels.margin().top}) {}

BoundImage Binder::bind_plain(const View& view, Storage storage) {
  return {reinterpret_cast<std::uintptr_t>(view.handle()),
          storage,
          {.offset = static_cast<std::int64_t>(view.offset()),
           .plane_pitch = static_cast<std::int64_t>(view.plane_pitch()),
           .pitch = static_cast<std::int32_t>(view.pitch())}};
}

BoundImage Binder::bind(const LocatedImage& image, ImageUse use) {
  const auto& [view, whole, origin] = image;
  if (is_plain(use)) return bind_plain(view, use.storage);
  const auto bound_as = [&image, use](const backend::Bound& bound) {
    Place place;
    if (use.storage == Storage::texel) {
      const std::size_t texel = pixel_bytes(backend::texel_format(image.view.format()));
      place.offset = static_cast<std::int64_t>(image.view.offset() / texel);
      place.pitch = static_cast<std::int32_t>(image.view.pitch() / texel);
    } else {
      const Point first = is_tiled(image.view.memory()) ? image.view.origin() : image.origin;
      place.offset = static_cast<std::int64_t>(bound.handle);
      place.x = first.x * backend::texels_per_pixel(image.view.format());
      place.y = first.y;
    }
    return BoundImage{bound.handle, bound.storage, place, false};
  };
  if (view.memory() == Memory::opencl_image) return bound_as(context_.bind(whole, use.storage, use.access));

  // A pitch texture holds only an address, so it stays right when memory is freed and allocated there again.
  const std::array<std::uint64_t, 6> key{
      reinterpret_cast<std::uintptr_t>(whole.handle()),
      whole.offset(),
      whole.pitch(),
      Internals::identity(whole),
      static_cast<std::uint64_t>(whole.size().width) << 32 | static_cast<std::uint64_t>(whole.size().height),
      static_cast<std::uint64_t>(whole.format()) << 16 | backend::index_of(use.storage) << 8 |
          static_cast<std::uint64_t>(use.access)};
  auto found = objects_.find(key);
  if (found == objects_.end()) found = objects_.emplace(key, context_.bind(whole, use.storage, use.access)).first;
  return bound_as(found->second);
}

std::uint64_t Binder::bind(const std::shared_ptr<const Volume>& volume) {
  auto found = volumes_.find(volume);
  if (found == volumes_.end()) found = volumes_.emplace(volume, context_.bind_volume(*volume)).first;
  return found->second.handle;
}

void Binder::share(std::vector<backend::Allocation>& owners) const {
  for (const auto& [key, bound] : objects_) owners.push_back(bound.object);
  for (const auto& [volume, bound] : volumes_) owners.push_back(bound.object);
}

}  // namespace texflow::kernel
