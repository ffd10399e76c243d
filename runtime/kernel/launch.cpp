#include "runtime/kernel/launch.hpp"

#include <cstring>

#include "runtime/core/internals.hpp"

namespace texflow::kernel {

LocatedImage::LocatedImage(const View& pixels)
    : LocatedImage(pixels, Internals::outer(pixels), {pixels.margin().left, pixels.margin().top}) {}

BoundImage Binder::bind(const LocatedImage& image, ImageUse use) {
  const auto& [view, whole, origin] = image;
  const bool plain =
      use.storage == Storage::buffer || (use.access == backend::Access::write && !backend::is_tiled(use.storage));
  Place place;
  if (plain || use.storage == Storage::texel) {
    const std::size_t unit = plain ? 1 : pixel_bytes(backend::texel_format(view.format()));
    place.offset = static_cast<std::int64_t>(view.offset() / unit);
    place.pitch = static_cast<std::int32_t>(view.pitch() / unit);
    place.plane_pitch = static_cast<std::int64_t>(view.plane_pitch());
  } else {
    const Point first = is_tiled(view.memory()) ? view.origin() : origin;
    place.x = first.x * backend::texels_per_pixel(view.format());
    place.y = first.y;
  }
  if (plain || view.memory() == Memory::opencl_image) {
    const backend::Bound bound = context_.bind(whole, use.storage, use.access);
    return {bound.handle, bound.storage, place};
  }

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
  return {found->second.handle, found->second.storage, place};
}

void Binder::bind_volumes(const Program& program, std::span<std::byte> block) {
  for (const auto& [volume, place] : program.arguments.volumes) {
    auto found = volumes_.find(volume);
    if (found == volumes_.end()) found = volumes_.emplace(volume, context_.bind_volume(*volume)).first;
    std::memcpy(&block[place], &found->second.handle, sizeof found->second.handle);
  }
}

void Binder::share(std::vector<backend::Allocation>& owners) const {
  for (const auto& [key, bound] : objects_) owners.push_back(bound.object);
  for (const auto& [volume, bound] : volumes_) owners.push_back(bound.object);
}

void launch(backend::Queue& queue, const backend::Kernel& kernel, const backend::Grid& grid, std::span<std::byte> block,
            std::span<const BoundImage> images, TablePlace tables) {
  std::array<std::uint64_t, backend::max_handles> handles{};
  std::size_t count = 0;
  for (const BoundImage& image : images) {
    Place place = image.place;
    place.tables = tables.offset;
    std::memcpy(&block[count * sizeof place], &place, sizeof place);
    handles.at(count++) = image.handle;
  }
  if (tables.memory != nullptr) handles.at(count++) = reinterpret_cast<std::uintptr_t>(tables.memory);
  queue.launch(kernel, grid, block, std::span(handles).first(count));
}

}  // namespace texflow::kernel
