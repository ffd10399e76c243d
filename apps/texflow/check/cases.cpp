#include "apps/texflow/check/cases.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

namespace texflow::command {
namespace {

using Weights = std::vector<double>;

/// Both lists are centred on the pixel.
Model separable(const Image& input, Weights across, Weights down) {
  return [=](int x, int y, int channel) {
    const int left = x - static_cast<int>(across.size() / 2);
    const int top = y - static_cast<int>(down.size() / 2);
    double sum = 0;
    for (int j = 0; j < std::ssize(down); ++j) {
      for (int i = 0; i < std::ssize(across); ++i)
        sum += across[i] * down[j] * sample_at(input, left + i, top + j, channel);
    }
    return sum;
  };
}

Model mean_by(const Image& input, Weights weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return separable(input, weights, weights);
}

Model gaussian_of(const Image& input, double sigma, int radius) {
  Weights weights;
  for (int i = -radius; i <= radius; ++i) weights.push_back(std::exp(-i * i / (2 * sigma * sigma)));
  return mean_by(input, weights);
}

/// The sample of this rank in a square.
Model ranked(const Image& input, int side, int rank) {
  return [=](int x, int y, int channel) {
    std::vector<double> window(static_cast<std::size_t>(side) * side);
    for (int i = 0; i < side * side; ++i) {
      window[i] = sample_at(input, x + i % side - side / 2, y + i / side - side / 2, channel);
    }
    std::ranges::nth_element(window, window.begin() + rank);
    return window[rank];
  };
}

double bilinear_at(const Image& input, double x, double y, int channel) {
  const int left = static_cast<int>(std::floor(x));
  const int top = static_cast<int>(std::floor(y));
  const auto in_row = [&](int row) {
    return std::lerp(sample_at(input, left, row, channel), sample_at(input, left + 1, row, channel), x - left);
  };
  return std::lerp(in_row(top), in_row(top + 1), y - top);
}

Model bilateral_of(const Image& input) {
  return [=](int x, int y, int channel) {
    double sum = 0;
    double total = 0;
    for (int j = -2; j <= 2; ++j) {
      for (int i = std::abs(j) - 2; i <= 2 - std::abs(j); ++i) {
        double unlike = 0;
        for (int c = 0; c < 3; ++c) unlike += std::abs(sample_at(input, x + i, y + j, c) - sample_at(input, x, y, c));
        const double weight = std::exp(-(i * i + j * j) / (2 * 2.0 * 2.0) - unlike * unlike / (2 * 90.0 * 90.0));
        sum += weight * sample_at(input, x + i, y + j, channel);
        total += weight;
      }
    }
    return sum / total;
  };
}

/// Pillow's Lanczos filter at a third of the size, along a line of this length.
double third_at(int place, int length, const std::function<double(int)>& line) {
  const auto sinc = [](double t) { return t == 0 ? 1 : std::sin(std::numbers::pi * t) / (std::numbers::pi * t); };
  static const Weights by_distance = [&] {
    Weights weights(9);
    for (int i = 0; i < 9; ++i) weights[i] = sinc(i / 3.0) * sinc(i / 9.0);
    return weights;
  }();
  const int centre = 3 * place + 1;
  double sum = 0;
  double total = 0;
  for (int at = std::max(centre - 8, 0); at <= std::min(centre + 8, length - 1); ++at) {
    sum += by_distance[std::abs(at - centre)] * line(at);
    total += by_distance[std::abs(at - centre)];
  }
  return std::clamp(sum / total, 0.0, 255.0);
}

Model third_of(const Image& input) {
  return [=](int x, int y, int channel) {
    return third_at(y, input.size().height, [&](int row) {
      return third_at(x, input.size().width, [&](int column) { return sample_at(input, column, row, channel); });
    });
  };
}

Model equalized(const Image& input) {
  Weights up_to(256);
  for (std::size_t i = 0; i < input.byte_count(); ++i) ++up_to[static_cast<std::size_t>(input.data()[i])];
  const double darkest = *std::ranges::find_if(up_to, [](double count) { return count > 0; });
  std::partial_sum(up_to.begin(), up_to.end(), up_to.begin());
  return [=](int x, int y, int channel) {
    return (up_to[static_cast<std::size_t>(sample_at(input, x, y, channel))] - darkest) * 255 / (up_to[255] - darkest);
  };
}

Model unpremultiplied(const Image& input) {
  return [=](int x, int y, int channel) {
    const double alpha = sample_at(input, x, y, 3);
    return channel == 3 || alpha == 0 ? alpha : std::min(sample_at(input, x, y, channel) * 255 / alpha, 255.0);
  };
}

}  // namespace

double sample_at(const Image& image, int x, int y, int channel) {
  const int row = std::clamp(y, 0, image.size().height - 1);
  const int at = std::clamp(x, 0, image.size().width - 1) * channels_of(image.format()) + channel;
  const Depth depth = depth_of(image.format());
  if (depth == Depth::f32) return image.row<float>(row)[at];
  return depth == Depth::u16 ? image.row<std::uint16_t>(row)[at] : image.row<std::uint8_t>(row)[at];
}

Image check_noise(Size size, Format format) {
  Image image(size, format);
  std::minstd_rand random(1);
  const Depth depth = depth_of(format);
  for (std::size_t at = 0; at < image.byte_count() / sample_bytes(depth); ++at) {
    const double level = std::pow(static_cast<double>(random()) / std::minstd_rand::modulus, 2);
    if (depth == Depth::u8) image.row<std::uint8_t>(0)[at] = static_cast<std::uint8_t>(level * 256);
    if (depth == Depth::u16) image.row<std::uint16_t>(0)[at] = static_cast<std::uint16_t>(level * 65536);
    if (depth == Depth::f32) image.row<float>(0)[at] = static_cast<float>(level);
  }
  return image;
}

std::vector<CheckCase> check_cases() {
  constexpr Size small{131, 67};
  constexpr Size large{801, 603};  // Large images get other kernels, such as those for tensor cores.
  constexpr double rounding = 0.501;
  using enum Format;
  return {
      {"turn degrees=90",
       u8x3,
       small,
       {small.height, small.width},
       0,
       [](const Image& in) -> Model {
         return [=](int x, int y, int channel) { return sample_at(in, in.size().width - 1 - y, x, channel); };
       }},
      {"gaussian size=7 border=replicate", u8x3, large, large, rounding,
       [](const Image& in) {
         return mean_by(in, {2, 7, 14, 18, 14, 7, 2});
       }},
      {"gaussian sigma=3 size=19 border=replicate", f32x1, small, small, 1e-5,
       [](const Image& in) { return gaussian_of(in, 3, 9); }},
      {"box size=9 border=replicate", u16x1, small, small, 1,
       [](const Image& in) { return mean_by(in, Weights(9, 1)); }},
      {"sobel dx=1 border=replicate to=f32", u8x1, small, small, 0,
       [](const Image& in) {
         return separable(in, {-1, 0, 1}, {1, 2, 1});
       }},
      {"median size=5", u8x1, small, small, 0, [](const Image& in) { return ranked(in, 5, 12); }},
      {"dilate size=5", u8x4, small, small, 0, [](const Image& in) { return ranked(in, 5, 24); }},
      {"bilateral diameter=5 sigma_color=90 sigma_space=2 border=replicate", u8x3, small, small, 1, bilateral_of},
      {"resize size=267x201", u8x3, large, {267, 201}, 2, third_of},
      {"affine matrix=0.875,0.3125,-4;-0.3125,0.875,9 inverse=true border=replicate", u8x4, small, small, 2,
       [](const Image& in) -> Model {
         return [=](int x, int y, int channel) {
           return bilinear_at(in, 0.875 * x + 0.3125 * y - 4, 0.875 * y - 0.3125 * x + 9, channel);
         };
       }},
      {"unpremultiply", u8x4, small, small, rounding, unpremultiplied},
      {"equalize", u8x1, small, small, rounding, equalized},
  };
}

}  // namespace texflow::command
