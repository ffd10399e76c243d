#include "filters/families/color/lab.hpp"

#include <array>
#include <cmath>

#include "filters/families/color/embedded.hpp"
#include "filters/families/pointwise/light.hpp"

namespace texflow::color {
namespace {

/// Between linear sRGB and XYZ over D65's, with OpenCV's digits.
std::array<double, 9> xyz_matrix(bool inverse) {
  constexpr std::array white{0.950456, 1.0, 1.088754};
  constexpr std::array to_xyz{0.412453, 0.357580, 0.180423, 0.212671, 0.715160, 0.072169, 0.019334, 0.119193, 0.950227};
  constexpr std::array to_rgb{3.240479, -1.53715, -0.498535, -0.969256, 1.875991,
                              0.041556, 0.055648, -0.204043, 1.057311};
  std::array<double, 9> matrix{};
  for (std::size_t i = 0; i < 9; ++i) matrix[i] = inverse ? to_rgb[i] * white[i % 3] : to_xyz[i] / white[i / 3];
  return matrix;
}

template <class Entry, class Function>
std::vector<Entry> rounded_table(int length, Function function) {
  std::vector<Entry> table(length);
  for (int i = 0; i < length; ++i) table[i] = static_cast<Entry>(std::nearbyint(function(i)));
  return table;
}

/// Light runs to 8 * 255, and its root to 32768.
void write_tables_to_lab(kernel::Arguments& arguments, bool linear) {
  constexpr double white = 8 * 255;
  static const auto decoded =
      rounded_table<float>(256, [](int i) { return white * pointwise::linear_light(i / 255.0); });
  static const auto roots = rounded_table<float>(2048, [](int i) {
    const double light = i / white;
    // OpenCV rounds to a float first, which decides two entries.
    return static_cast<float>(32768 * (light < 216 / 24389.0 ? light * 841 / 108 + 4 / 29.0 : std::cbrt(light)));
  });
  if (!linear) arguments.set_table("decoded", decoded);
  arguments.set_table("roots", roots);
}

/// Light and its root run to 16384, and share a word. Encoded colours are bytes, by 4096ths of light.
void write_tables_from_lab(kernel::Arguments& arguments, bool linear) {
  static const auto by_lightness = rounded_table<int>(256, [](int i) {
    const double root = (i / 2.55 + 16) / 116;
    const double light = root > 6 / 29.0 ? root * root * root : (root - 4 / 29.0) * 108 / 841;
    return std::nearbyint(root * 16384) * 65536 + std::nearbyint(light * 16384);
  });
  static const auto encoded = rounded_table<std::uint32_t>(1024, [](int word) {
    double bytes = 0;
    for (int i = 3; i >= 0; --i)
      bytes = bytes * 256 + std::nearbyint(255 * pointwise::encoded_light((word * 4 + i) / 4096.0));
    return bytes;
  });
  arguments.set_table("by_lightness", by_lightness);
  if (!linear) arguments.set_table("encoded", encoded);
}

}  // namespace

kernel::Code lab_code(Depth depth, bool inverse, bool linear) {
  const bool bytes = depth == Depth::u8;
  return {.source = bytes ? embedded::space_lab_bytes : embedded::space_lab,
          .defines = {{"LINEAR", linear}},
          .arguments = [=](kernel::Arguments& arguments) {
            std::array<double, 9> matrix = xyz_matrix(inverse);
            for (double& weight : matrix) weight = bytes ? std::nearbyint(weight * 4096) : weight;
            arguments.set_array("matrix", matrix);
            if (bytes) (inverse ? write_tables_from_lab : write_tables_to_lab)(arguments, linear);
          }};
}

}  // namespace texflow::color
