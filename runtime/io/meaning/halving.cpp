#include "runtime/io/meaning/halving.hpp"

#include <cmath>

#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

/// Calls `make` with the four pixels under each of the half's, and that.
template <class Sample, class Make>
void for_each_four(const Image& image, Image& half, Make make) {
  const std::size_t channels = channels_of(image.format());
  const auto [width, height] = image.size();
  for (int y = 0; y < half.size().height; ++y) {
    const auto* upper = image.row<Sample>(2 * y);
    const auto* lower = image.row<Sample>(std::min(2 * y + 1, height - 1));
    auto* to = half.row<Sample>(y);
    for (int x = 0; x < width; x += 2, upper += 2 * channels, lower += 2 * channels, to += channels) {
      const std::size_t right = x + 1 < width ? channels : 0;
      make(std::array{upper, upper + right, lower, lower + right}, to);
    }
  }
}

template <class Sample>
void halve_plane(const Frame& frame, Halving how, const Image& image, Image& half) {
  using Four = std::array<const Sample*, 4>;
  const int channels = channels_of(image.format());
  const bool weighs = how.alpha_weighs && has_alpha(image.format());
  const bool rounds = how.whole_numbers || std::is_integral_v<Sample>;
  if (frame.exact) {
    return for_each_four<Sample>(image, half, [=](Four four, Sample* to) { std::copy_n(four[0], channels, to); });
  }
  if (std::is_unsigned_v<Sample> && !weighs && !frame.no_data) {
    return for_each_four<Sample>(image, half, [=](Four four, Sample* to) {
      for (int c = 0; c < channels; ++c)
        to[c] = static_cast<Sample>((four[0][c] + four[1][c] + four[2][c] + four[3][c] + 2) / 4);
    });
  }
  const double stated = frame.no_data.value_or(0);
  const double hole = std::is_floating_point_v<Sample> ? static_cast<float>(stated) : stated;
  const auto is_hole = [&](double value) { return frame.no_data && (value == hole || std::isnan(value)); };
  for_each_four<Sample>(image, half, [&](Four four, Sample* to) {
    for (int c = 0; c < channels; ++c) {
      double sum = 0;
      double weights = 0;
      for (const Sample* pixel : four) {
        const double weight = weighs && c + 1 < channels ? pixel[channels - 1] : 1;
        if (is_hole(pixel[c]) || !(weight > 0)) continue;
        sum += weight * pixel[c];
        weights += weight;
      }
      to[c] = weights > 0 ? static_cast<Sample>(rounds ? std::floor(sum / weights + 0.5) : sum / weights) : four[0][c];
    }
  });
}

}  // namespace

void halve(const Frame& frame, Halving how, const Planes& planes, Planes halves) {
  for (std::size_t i = 0; i < planes.size(); ++i) {
    with_sample_type(depth_of(planes[i].format()),
                     [&]<class Sample>(Sample) { halve_plane<Sample>(frame, how, planes[i], halves[i]); });
  }
}

}  // namespace texflow::io
