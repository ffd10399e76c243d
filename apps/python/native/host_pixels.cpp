#include "apps/python/native/host_pixels.hpp"

#include <cstring>

#include "apps/python/native/images.hpp"

namespace texflow::python {

Image packed_copy(const View& view) {
  Image image(view.size(), view.format());
  const int channels = channels_of(view.format());
  const std::size_t sample = sample_bytes(depth_of(view.format()));
  for (int y = 0; y < view.size().height; ++y) {
    const std::byte* row = static_cast<const std::byte*>(view.handle()) + view.offset() + y * view.pitch();
    if (view.plane_pitch() == 0) {
      std::memcpy(image.row<std::byte>(y), row, image.pitch());
      continue;
    }
    for (std::size_t i = 0; i < image.pitch() / sample; ++i) {
      std::memcpy(image.row<std::byte>(y) + i * sample, row + i % channels * view.plane_pitch() + i / channels * sample,
                  sample);
    }
  }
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
