#include "apps/python/native/host_pixels.hpp"

#include "apps/python/native/images.hpp"
#include "runtime/core/host_rows.hpp"

namespace texflow::python {

Image packed_copy(const View& view) {
  Image image(view.size(), view.format());
  copy_host_pixels(view, image);
  return image;
}

nb::tuple handed_over(const Image& image) {
  auto* kept = new Image(image);
  const nb::capsule owner(kept, [](void* pointer) noexcept { delete static_cast<Image*>(pointer); });
  const PixelType type = type_of(image.format());
  return nb::make_tuple(nb::ndarray<nb::numpy, std::uint8_t>(kept->data(), {image.byte_count()}, owner),
                        name_of(type.sample), nb::make_tuple(image.size().height, image.size().width, type.channels));
}

}  // namespace texflow::python
