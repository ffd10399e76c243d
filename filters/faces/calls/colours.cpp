// OpenCV's functions on colours.
#include <algorithm>
#include <cmath>
#include <texflow/color.hpp>
#include <texflow/lookup.hpp>

#include "filters/faces/calls/arguments.hpp"
#include "filters/families/video/frames.hpp"

namespace texflow::calls {
namespace {

using Order = Color::Order;

constexpr Order order_of(bool blue_first, bool alpha) {
  return blue_first ? (alpha ? Order::bgra : Order::bgr) : (alpha ? Order::rgba : Order::rgb);
}

/// What a conversion depends on besides its code. As in OpenCV, alpha goes by these, whatever the code's name says.
struct Colours {
  Format source;
  int planes;
  int wanted_channels;

  [[nodiscard]] Order from(bool blue_first) const {
    require(channels_of(source) >= 3, "this code takes 3 or 4 channels, not {}", channels_of(source));
    return order_of(blue_first, channels_of(source) == 4);
  }
  [[nodiscard]] Order to(bool blue_first, bool alpha = false) const {
    require(wanted_channels <= 0 || wanted_channels == 3 || wanted_channels == 4, "dstCn must be 3 or 4, not {}",
            wanted_channels);
    return order_of(blue_first, wanted_channels > 0 ? wanted_channels == 4 : alpha);
  }
};

/// `COLOR_BGR2BGRA` to `COLOR_RGBA2GRAY`.
Filter reordering(int code, const Colours& colours) {
  if (code <= 5) return Color({colours.from(code >= 2), order_of(false, code == 0 || code == 2 || code == 5)});
  if (code == 8 || code == 9) return Color({Order::grey, colours.to(false, code == 9)});
  return Color({colours.from(code % 2 == 0), Order::grey});
}

/// `COLOR_BGR2XYZ` to `COLOR_XYZ2RGB`. Integers get OpenCV's 4096ths, and a nudge that makes halves round up.
Filter xyz_conversion(int code, const Colours& colours) {
  const bool inverse = code >= 34;
  std::vector matrix =
      inverse ? std::vector{3.240479, -1.53715, -0.498535, -0.969256, 1.875991, 0.041556, 0.055648, -0.204043, 1.057311}
              : std::vector{0.412453, 0.357580, 0.180423, 0.212671, 0.715160, 0.072169, 0.019334, 0.119193, 0.950227};
  const bool whole = type_of(colours.source).depth <= cv_32s;
  for (double& weight : matrix) weight = whole ? std::nearbyint(weight * 4096) / 4096 : weight;
  const Transform transform({matrix, whole ? 0.5 / 4096 : 0});
  return inverse ? transform | Color({Order::rgb, colours.to(code == 34)})
                 : Color({colours.from(code == 32), Order::rgb}) | transform;
}

std::optional<Filter> space_conversion(int code, const Colours& colours) {
  struct Codes {
    int forward;  ///< From BGR. The next is from RGB, and likewise for the way back.
    int back;
    Space space;
    bool full_hue = false;
    bool linear = false;
  };
  constexpr std::array<Codes, 8> all{{{36, 38, Space::ycrcb},
                                      {40, 54, Space::hsv},
                                      {44, 56, Space::lab},
                                      {52, 60, Space::hls},
                                      {66, 70, Space::hsv, true},
                                      {68, 72, Space::hls, true},
                                      {74, 78, Space::lab, false, true},
                                      {82, 84, Space::yuv}}};
  for (const auto& [forward, back, space, full_hue, linear_light] : all) {
    if (code / 2 == forward / 2) return ToSpace({space, colours.from(code == forward), full_hue, linear_light, true});
    if (code / 2 == back / 2) return FromSpace({space, colours.to(code == back), full_hue, linear_light});
  }
  return std::nullopt;
}

/// `COLOR_YUV2RGB_NV12` to `COLOR_YUV2BGRA_I420`.
Filter from_frame(int code, const Colours& colours) {
  const bool interleaved = code < 98;
  const int place = (code - 90) % 8;
  const FromNv12::Options options{.to = colours.to(place % 2 == 1, place >= 4),
                                  .like = FromNv12::Like::opencv,
                                  .stacked = colours.planes == 1,
                                  .v_first = interleaved == (place % 4 >= 2)};
  return interleaved ? Filter(FromNv12(options)) : FromI420(options);
}

/// `place` counts from `BayerBG`, whose name tells the second row's second and third pixels.
Filter from_mosaic(int place, Order to) {
  using enum Demosaic::Pattern;
  return Demosaic({std::array{rggb, grbg, bggr, gbrg}[place], to});
}

Filter conversion(int code, const Colours& colours) {
  const auto among = [code](int first, int last) { return code >= first && code <= last; };
  require(colours.planes == 1 || among(90, 97), "two planes need a code for NV12 or NV21, not {}", code);
  if (among(0, 11)) return reordering(code, colours);
  if (among(32, 35)) return xyz_conversion(code, colours);
  if (among(46, 49)) return from_mosaic(code - 46, colours.to(true));
  if (among(86, 89)) return from_mosaic(code - 86, Order::grey);
  if (among(139, 142)) return from_mosaic(code - 139, colours.to(true, true));
  if (among(90, 105)) return from_frame(code, colours);
  if (code == 106) return video::plane_of_frame("YUV 4:2:0", video::Plane::luma);
  if (code == 125) return Premultiply();
  if (code == 126) return Unpremultiply();
  if (among(127, 134)) {
    return ToI420({.from = colours.from(code % 2 == 0), .like = ToNv12::Like::opencv, .v_first = code >= 131});
  }
  if (const auto filter = space_conversion(code, colours)) return *filter;
  fail(ErrorKind::unsupported, "the code {} is not supported: nor are Luv, 5-6-5, 4:2:2, and Bayer's VNG and EA", code);
}

}  // namespace

Call cvtColor(int code, int dst_channels) {
  return {[=](const Given& given) {
    return given | conversion(code, {given.format(), static_cast<int>(given.inputs.size()), dst_channels});
  }};
}

Call transform(const Varying& matrix, ArrayType source) {
  check_matrix(matrix, "m");
  require(matrix.cols == source.channels || matrix.cols == source.channels + 1, "m must have {} or {} columns, not {}",
          source.channels, source.channels + 1, matrix.cols);
  Call call{[](const Given& given) { return given | Transform({given.numbers(0), given.numbers(1)}); }, {{}, {}}};
  for (std::size_t i = 0; i < matrix.values.size(); ++i) {
    call.values[static_cast<int>(i) % matrix.cols == source.channels ? 1 : 0].push_back(matrix.values[i]);
  }
  return call;
}

Call LUT(const Matrix& table) {
  require(table.rows * table.cols == 256, "the table must have 256 entries, not {}", table.rows * table.cols);
  const auto build = [=](const Given& given) {
    const auto count = static_cast<std::size_t>(table.type.channels);
    require(depth_of(given.format()) == Depth::u8, "the image must be CV_8U");
    require(count == 1 || table.type.channels == channels_of(given.format()),
            "the table must have one channel or the image's");
    std::vector<std::vector<double>> curves(count);
    for (std::size_t i = 0; i < table.values.size(); ++i) curves[i % count].push_back(table.values[i]);
    return given | Lut({.table = curves, .to = float_depth_for(table.type.depth, given)});
  };
  return {.build = build, .depth = table.type.depth};
}

}  // namespace texflow::calls
