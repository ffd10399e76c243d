#include "runtime/io/meaning/animation.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

template <class Sample>
void blend_onto(const Image& part, Image& under) {
  constexpr double opaque = std::numeric_limits<Sample>::max();
  const std::size_t colours = colour_channels(part.format());
  const std::span<const Sample> above = samples_in<Sample>(part);
  const std::span<Sample> below = samples_in<Sample>(under);
  for (std::size_t first = 0; first < above.size(); first += colours + 1) {
    const double alpha = above[first + colours];
    if (alpha == opaque) std::copy_n(&above[first], colours + 1, &below[first]);
    if (alpha == opaque || alpha == 0) continue;
    const double through = below[first + colours] * (1 - alpha / opaque);
    for (std::size_t i = first; i < first + colours; ++i) {
      below[i] = static_cast<Sample>((above[i] * alpha + below[i] * through) / (alpha + through) + 0.5);
    }
    below[first + colours] = static_cast<Sample>(alpha + through + 0.5);
  }
}

Image transparent_image(Size size, Format format) {
  Image image(size, format);
  std::memset(image.data(), 0, image.byte_count());
  return image;
}

}  // namespace

Canvas::Canvas(Size size, Format format) : canvas_(transparent_image(size, format)) {}

void Canvas::show(const Image& part, Point corner, bool blend, Disposal disposal, Image& shown) {
  const Size size{std::min(part.size().width, canvas_.size().width - corner.x),
                  std::min(part.size().height, canvas_.size().height - corner.y)};
  paste(canvas_, shown);
  if (size.width <= 0 || size.height <= 0) return;
  Image drawn = cut_out(part, {0, 0, size.width, size.height});
  if (blend && has_alpha(canvas_.format())) {
    Image under = cut_out(shown, {corner.x, corner.y, size.width, size.height});
    depth_of(part.format()) == Depth::u8 ? blend_onto<std::uint8_t>(drawn, under)
                                         : blend_onto<std::uint16_t>(drawn, under);
    drawn = under;
  }
  if (drawn.data() != shown.data()) paste(drawn, shown, corner);
  if (disposal == Disposal::keep) paste(drawn, canvas_, corner);
  if (disposal == Disposal::clear) paste(transparent_image(size, canvas_.format()), canvas_, corner);
}

Rect changed_area(const std::vector<Frame>& frames, std::size_t index) {
  const Image& now = frames[index].image;
  const auto [width, height] = now.size();
  if (index == 0) return {0, 0, width, height};
  const int pixel = pixel_bytes(now.format());
  Point first{width, height};
  Point last{-1, -1};
  for (int y = 0; y < height; ++y) {
    const std::span a(now.row<std::byte>(y), now.pitch());
    const std::span b(frames[index - 1].image.row<std::byte>(y), now.pitch());
    const auto same_before = std::mismatch(a.begin(), a.end(), b.begin()).first - a.begin();
    if (same_before == std::ssize(a)) continue;
    const auto same_after = std::mismatch(a.rbegin(), a.rend(), b.rbegin()).first - a.rbegin();
    first = {std::min(first.x, static_cast<int>(same_before / pixel)), std::min(first.y, y)};
    last = {std::max(last.x, width - 1 - static_cast<int>(same_after / pixel)), y};
  }
  if (last.y < 0) return {0, 0, 1, 1};
  first = {first.x & ~1, first.y & ~1};
  return {first.x, first.y, last.x - first.x + 1, last.y - first.y + 1};
}

}  // namespace texflow::io
