#include "runtime/io/meaning/pixels.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::io {
namespace {

/// `origin` is the stored pixel that becomes the first; the steps are in bytes, for one upright pixel.
template <int bytes>
void gather_pixels(const std::byte* origin, std::ptrdiff_t step_x, std::ptrdiff_t step_y, Image& upright) {
  constexpr int tile = 64;  // Keeps the columns of a transposition in the cache.
  const auto [width, height] = upright.size();
  for (int top = 0; top < height; top += tile) {
    for (int left = 0; left < width; left += tile) {
      const int right = std::min(left + tile, width);
      for (int y = top; y < std::min(top + tile, height); ++y) {
        auto* row = upright.row<std::byte>(y);
        for (std::ptrdiff_t x = left; x < right; ++x) {
          std::memcpy(row + x * bytes, origin + (y * step_y + x * step_x), bytes);
        }
      }
    }
  }
}

}  // namespace

void read_unit_row(const Image& image, int y, std::vector<float>& samples, double white) {
  const Depth depth = depth_of(image.format());
  const auto divisor = static_cast<float>(white != 0 ? white : full_scale(depth));
  samples.resize(image.pitch() / sample_bytes(depth));
  with_sample_type(depth, [&]<class Sample>(Sample) {
    const auto* row = image.row<Sample>(y);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      samples[i] = (depth == Depth::f16    ? from_half(static_cast<std::uint16_t>(row[i]))
                    : depth == Depth::bf16 ? from_bfloat(static_cast<std::uint16_t>(row[i]))
                                           : static_cast<float>(row[i])) /
                   divisor;
    }
  });
}

void write_unit_row(const std::vector<float>& samples, Image& image, int y) {
  const Depth depth = depth_of(image.format());
  const auto white = static_cast<float>(full_scale(depth));
  with_sample_type(depth, [&]<class Sample>(Sample) {
    auto* row = image.row<Sample>(y);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const float value = samples[i];
      if (depth == Depth::bf16) {
        row[i] = static_cast<Sample>(to_bfloat(value));
      } else if (depth == Depth::s32) {
        row[i] = static_cast<Sample>(saturate(value * full_scale(depth), depth));
      } else if (is_float(depth)) {
        row[i] = depth == Depth::f16 ? static_cast<Sample>(to_half(value)) : static_cast<Sample>(value);
      } else {
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and NaN becomes 0.
        row[i] = static_cast<Sample>((value > 0 ? std::min(value, 1.0F) : 0.0F) * white + 0.5F);
      }
    }
  });
}

void orient(const Image& stored, int orientation, Image& upright) {
  const std::ptrdiff_t pixel = pixel_bytes(stored.format());
  auto across = pixel;
  auto down = static_cast<std::ptrdiff_t>(stored.pitch());
  const std::byte* origin = stored.data();
  if (orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8) {
    origin += (stored.size().width - 1) * across;
    across = -across;
  }
  if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7) {
    origin += (stored.size().height - 1) * down;
    down = -down;
  }
  if (orientation >= 5) std::swap(across, down);

  switch (pixel) {
    case 1: gather_pixels<1>(origin, across, down, upright); break;
    case 2: gather_pixels<2>(origin, across, down, upright); break;
    case 3: gather_pixels<3>(origin, across, down, upright); break;
    case 4: gather_pixels<4>(origin, across, down, upright); break;
    case 6: gather_pixels<6>(origin, across, down, upright); break;
    case 8: gather_pixels<8>(origin, across, down, upright); break;
    case 12: gather_pixels<12>(origin, across, down, upright); break;
    default: gather_pixels<16>(origin, across, down, upright);
  }
}

Image adapt(const Image& image, Format format, Colour background, double white, double opaque) {
  if (image.format() == format && white == 0 && opaque == 0) return image;
  const double divisor = white != 0 ? white : full_scale(depth_of(image.format()));
  const double alpha_factor = opaque != 0 ? divisor / opaque : 1;
  const std::size_t from_colours = colour_channels(image.format());
  const std::size_t to_colours = colour_channels(format);
  require(to_colours >= from_colours, "{} cannot hold the colours of {}", to_string(format), to_string(image.format()));
  const std::size_t from_channels = channels_of(image.format());
  const std::size_t to_channels = channels_of(format);
  const std::size_t width = image.size().width;
  std::array<float, 3> under{};
  for (std::size_t c = 0; c < 3; ++c) under[c] = static_cast<float>(background[c]) / 255;

  Image result(image.size(), format);
  std::vector<float> from(width * from_channels);
  std::vector<float> to(width * to_channels);
  for (int y = 0; y < image.size().height; ++y) {
    read_unit_row(image, y, from, white);
    for (std::size_t x = 0; x < width; ++x) {
      const float* in = &from[x * from_channels];
      float* out = &to[x * to_channels];
      const float alpha = from_channels > from_colours ? static_cast<float>(in[from_colours] * alpha_factor) : 1;
      const float cover = to_channels > to_colours ? 1 : std::clamp(alpha, 0.0F, 1.0F);
      for (std::size_t c = 0; c < to_colours; ++c)
        out[c] = in[from_colours == 1 ? 0 : c] * cover + under[c] * (1 - cover);
      if (to_channels > to_colours) out[to_colours] = alpha;
    }
    write_unit_row(to, result, y);
  }
  return result;
}

Image with_last_channel(const Image& image, const Image& band) {
  Image both(image.size(), make_format(depth_of(image.format()), channels_of(image.format()) + 1));
  const std::size_t first = pixel_bytes(image.format());
  const std::size_t last = pixel_bytes(band.format());
  for (std::size_t i = 0; i < pixel_count(image.size()); ++i) {
    std::memcpy(both.data() + i * (first + last), image.data() + i * first, first);
    std::memcpy(both.data() + i * (first + last) + first, band.data() + i * last, last);
  }
  return both;
}

void unpremultiply(Image& image) {
  const std::size_t channels = channels_of(image.format());
  const Depth depth = depth_of(image.format());
  with_sample_type(depth, [&]<class Sample>(Sample) {
    const std::span<Sample> samples = samples_in<Sample>(image);
    for (std::size_t last = channels - 1; last < samples.size(); last += channels) {
      for (std::size_t i = last + 1 - channels; samples[last] > 0 && i < last; ++i) {
        const double value = samples[i] * full_scale(depth) / samples[last];
        samples[i] = static_cast<Sample>(is_float(depth) ? value : saturate(std::round(value), depth));
      }
    }
  });
}

void look_up(const Image& indices, const Palette& palette, Image& colours) {
  const int channels = channels_of(colours.format());
  const auto run = [&]<class Index, class Sample>(Index, Sample) {
    std::vector<std::array<Sample, 4>> table(std::size_t{1} << 8 * sizeof(Index), {0, 0, 0, static_cast<Sample>(-1)});
    for (std::size_t i = 0; i < std::min(palette.size(), table.size()); ++i) {
      for (int c = 0; c < 4; ++c) table[i][c] = static_cast<Sample>(palette[i][c] >> (16 - 8 * sizeof(Sample)));
    }
    auto* out = colours.row<Sample>(0);
    for (const Index index : samples_in<Index>(indices)) out = std::copy_n(table[index].data(), channels, out);
  };
  // Indices of 16 bits give colours of 16.
  indices.format() == Format::u8x1 ? run(std::uint8_t{}, std::uint8_t{}) : run(std::uint16_t{}, std::uint16_t{});
}

void paste(const Image& from, Image& to, Point corner) {
  const std::size_t left = row_bytes({corner.x, 1}, to.format());
  for (int y = 0; y < from.size().height; ++y) {
    std::memcpy(to.row<std::byte>(corner.y + y) + left, from.row<std::byte>(y), from.pitch());
  }
}

Image cut_out(const Image& image, Rect area) {
  if (Size{area.width, area.height} == image.size()) return image;
  Image part({area.width, area.height}, image.format());
  const std::size_t left = row_bytes({area.x, 1}, image.format());
  for (int y = 0; y < area.height; ++y) {
    std::memcpy(part.row<std::byte>(y), image.row<std::byte>(area.y + y) + left, part.pitch());
  }
  return part;
}

}  // namespace texflow::io
