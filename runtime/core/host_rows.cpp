#include "runtime/core/host_rows.hpp"

#include <cstring>

#include "runtime/core/numbers.hpp"
#include "runtime/core/view_layout.hpp"

namespace texflow {

void copy_host_pixels(const View& from, const View& to) {
  const auto [width, height] = to.size();
  const std::size_t sample = sample_bytes(depth_of(to.format()));
  const auto channel_step = [sample](const View& view) {
    return view.plane_pitch() != 0 ? view.plane_pitch() : sample;
  };
  for (int y = 0; y < height; ++y) {
    if (from.plane_pitch() == 0 && to.plane_pitch() == 0) {
      std::memcpy(host_row(to, y), host_row(from, y), row_bytes(to.size(), to.format()));
      continue;
    }
    for (int channel = 0; channel < channels_of(to.format()); ++channel) {
      const std::byte* read = host_row(from, y) + channel * channel_step(from);
      std::byte* written = host_row(to, y) + channel * channel_step(to);
      for (int x = 0; x < width; ++x) std::memcpy(written + x * pixel_step(to), read + x * pixel_step(from), sample);
    }
  }
}

}  // namespace texflow
