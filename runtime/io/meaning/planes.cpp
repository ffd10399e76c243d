#include "runtime/io/meaning/planes.hpp"

#include "runtime/core/errors.hpp"
#include "runtime/core/host_rows.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/io/meaning/exact.hpp"

namespace texflow::io {
namespace {

Image unowned_image(Size size, Format format, const std::byte* pixels) {
  return {size, format, std::shared_ptr<std::byte>(std::shared_ptr<void>(), const_cast<std::byte*>(pixels))};
}

}  // namespace

Format band_format(const Frame& frame) {
  return is_wide(frame) ? frame.format : make_format(depth_of(frame.format), 1);
}

Planes new_planes(const Frame& frame, Size size) {
  Planes planes{Image(size, frame.format)};
  for (int i = 0; i < frame.band_count; ++i) planes.emplace_back(size, band_format(frame));
  return planes;
}

Planes planes_of(const Frame& frame) {
  Planes planes{frame.image};
  planes.insert(planes.end(), frame.bands.begin(), frame.bands.end());
  return planes;
}

void set_planes(Frame& frame, const Planes& planes) {
  frame.image = planes.front();
  frame.bands.assign(planes.begin() + 1, planes.end());
}

Image borrowed_rows(const Image& image, int top, int count) {
  return unowned_image({image.size().width, count}, image.format(), image.row<std::byte>(top));
}

Planes borrowed_rows(const Planes& planes, int top, int count) {
  Planes parts;
  for (const Image& plane : planes) parts.push_back(borrowed_rows(plane, top, count));
  return parts;
}

Image borrowed(const View& rows, int width, Format format) {
  require(rows.memory() == Memory::host && rows.size().width == width && rows.format() == format &&
              rows.pitch() == row_bytes(rows.size(), format) && rows.plane_pitch() == 0,
          "the rows must be packed {} pixels in host memory, {} wide", to_string(format), width);
  return unowned_image(rows.size(), format, host_row(rows, 0));
}

Frame without_labels(const Frame& frame) {
  return {.size = frame.size,
          .format = frame.format,
          .band_count = frame.band_count,
          .bands_before_alpha = frame.bands_before_alpha,
          .shrink = frame.shrink,
          .exact = frame.exact,
          .stored = frame.stored,
          .palette = frame.palette,
          .white_is_zero = frame.white_is_zero,
          .no_data = frame.no_data,
          .white = frame.white,
          .opaque = frame.opaque};
}

}  // namespace texflow::io
