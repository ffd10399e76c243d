#include "runtime/core/limits.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/meaning/pixels.hpp"
#include "runtime/io/meaning/profiles.hpp"

namespace texflow::io {

Size checked_size(FileFormat format, std::uint64_t width, std::uint64_t height) {
  if (width == 0 || height == 0) fail_damaged(format, "it has no pixels");
  if (width > limits::side || height > limits::side) {
    fail(ErrorKind::limit, "{}x{} is beyond the limit of {} pixels a side", width, height, limits::side);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

void check_pixel_count(Size size, std::uint64_t max_pixels) {
  if (pixel_count(size) > max_pixels) {
    fail(ErrorKind::limit, "{} is {} pixels, beyond the limit of {}", to_string(size), pixel_count(size), max_pixels);
  }
}

std::string Reader::why_whole(std::size_t /*index*/) const {
  return fmt::format("{} is read whole", facts_of(contents.file_format).name);
}

void Reader::read_rows(std::size_t index, int /*top*/, Frame& /*rows*/) {
  fail(ErrorKind::unsupported, "{}", why_whole(index));
}

Frame* Reader::add_frame(std::uint64_t width, std::uint64_t height, Format format, int bands) {
  if (++contents.frames_in_file > 1 && options_.first_frame) return nullptr;
  const Size size = checked_size(contents.file_format, width, height);
  check_pixel_count(size, options_.max_pixels);
  constexpr std::size_t most_frames = 100'000;
  if (contents.frames.size() == most_frames) fail(ErrorKind::limit, "it is beyond the limit of {} frames", most_frames);

  // A band costs more than a few pixels to keep.
  const std::uint64_t each = std::max<std::uint64_t>(pixel_count(size), bands > 16 ? 256 : 0);
  const std::uint64_t planes = divide_up(channels_of(format) + bands, 4);
  if (each > (options_.max_pixels - pixels_) / planes) {
    fail(ErrorKind::limit, "its frames and bands of {} are together beyond the limit of {} pixels", to_string(size),
         options_.max_pixels);
  }
  pixels_ += each * planes;
  contents.frames.push_back({.size = size, .format = format, .band_count = bands, .orientation = 0, .exact = exact()});
  return &contents.frames.back();
}

void Reader::convert_inks(std::size_t index, const Image& inks, Image& colours) {
  const Bytes& icc = ink_profiles[index];
  if (icc.empty()) note_quirk(contents, "it is CMYK without a profile, so its colours are approximate");
  inks_to_srgb(inks, icc, colours);
}

void Reader::set_palette(Frame& frame, Palette palette, int bits) const {
  const bool alpha = std::ranges::any_of(palette, [](const auto& colour) { return colour[3] != opaque_entry; });
  frame.format = make_format(bits > 8 ? Depth::u16 : Depth::u8, exact() ? 1 : alpha ? 4 : 3);
  frame.palette = std::move(palette);
  frame.stored.bits = bits;
}

Image Reader::index_image(Frame& frame) {
  return frame.exact ? frame.image : Image(frame.image.size(), make_format(depth_of(frame.format), 1));
}

void Reader::finish_indices(const Image& indices, Frame& frame) {
  if (!frame.exact) look_up(indices, frame.palette, frame.image);
}

}  // namespace texflow::io
