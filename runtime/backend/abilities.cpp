#include "runtime/backend/abilities.hpp"

#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::backend {

std::string Abilities::obstacle(Storage storage, Format format, Size size) const {
  if (storage == Storage::buffer) return {};
  const auto& formats = texel_formats[index_of(storage)];
  if (formats.none()) return fmt::format("{} has no {} storage", info.id, to_string(storage));
  if (!has_texels(depth_of(format))) return fmt::format("{} lies in buffers only", to_string(format));
  const Format texel = texel_format(format);
  if (!formats[static_cast<std::size_t>(texel)]) return fmt::format("{} has no {} texels", info.id, to_string(texel));

  if (storage == Storage::texel) {
    const std::uint64_t texels = aligned_pitch(size, format) / pixel_bytes(texel) * size.height;
    return texels <= max_texels ? "" : fmt::format("{} texels are beyond the limit of {}", texels, max_texels);
  }
  if (storage == Storage::pitch && aligned_pitch(size, format) > max_texture_pitch) {
    return fmt::format("its rows are beyond the limit of {} bytes", max_texture_pitch);
  }
  const Size texels{size.width * texels_per_pixel(format), size.height};
  const Size limit = storage == Storage::pitch ? max_pitch_texture : max_tiled;
  if (texels.width <= limit.width && texels.height <= limit.height) return {};
  return fmt::format("{} texels are beyond the limit of {}", to_string(texels), to_string(limit));
}

void Abilities::list_storages() {
  texel_formats[index_of(Storage::buffer)].set();
  info.storages.clear();
  for (std::size_t index = 0; index < storage_count; ++index) {
    if (texel_formats[index].any()) info.storages.push_back(static_cast<Storage>(index));
  }
}

std::size_t aligned_pitch(Size size, Format format) {
  const std::size_t bytes = row_bytes(size, format);
  // Whole cache lines, except where they would multiply the memory of a narrow image.
  return round_up<std::size_t>(bytes, bytes < 512 ? 32 : 128);
}

}  // namespace texflow::backend
