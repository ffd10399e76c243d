// OpenCV's functions that move pixels. Only `copyMakeBorder` reads a ROI's parent.
#include <algorithm>
#include <texflow/geometry.hpp>
#include <texflow/pyramid.hpp>
#include <texflow/warp.hpp>

#include "filters/faces/calls/arguments.hpp"
#include "filters/faces/calls/exact_linear.hpp"
#include "filters/families/warp/over.hpp"

namespace texflow::calls {
namespace {

/// OpenCV's `INTER_NEAREST` and so on, and the flags that go with them.
enum Inter : int { nearest, linear, cubic, area, lanczos4, linear_exact, nearest_exact };
constexpr int inter_bits = 7;
constexpr int inverse_map = 16;
constexpr int relative_map = 32;
constexpr int border_transparent = 5;

bool is_empty(Size size) { return size.width <= 0 || size.height <= 0; }

[[noreturn]] void refuse_interpolation(int interpolation) {
  if (interpolation == Inter::nearest_exact) fail(ErrorKind::unsupported, "INTER_NEAREST_EXACT is not supported");
  fail(ErrorKind::invalid_argument, "{} is no interpolation", interpolation);
}

Resize::Options resize_method(int interpolation, bool by_factor, int version) {
  using Method = Resize::Method;
  constexpr std::array methods{Method::nearest, Method::linear,  Method::cubic,
                               Method::area,    Method::lanczos, Method::linear};
  if (interpolation >= 0 && interpolation < std::ssize(methods)) {
    return {.method = methods[interpolation], .like = Resize::Like::opencv};
  }
  if (interpolation != Inter::nearest_exact || version < 500 || by_factor) refuse_interpolation(interpolation);
  return {.method = Method::nearest, .like = Resize::Like::pillow};
}

Interpolation warp_method(int flags) {
  if ((flags & relative_map) != 0) fail(ErrorKind::unsupported, "WARP_RELATIVE_MAP is not supported");
  switch (flags & inter_bits) {
    case Inter::nearest: return Interpolation::nearest;
    case Inter::linear:
    case Inter::linear_exact:
    case Inter::area: return Interpolation::linear;
    case Inter::cubic: return Interpolation::cubic;
    case Inter::lanczos4: return Interpolation::lanczos;
    default: refuse_interpolation(flags & inter_bits);
  }
}

/// OpenCV 5 keeps version 4's rounded positions for the types that its new code leaves out.
bool snaps(Format source, Interpolation method, int version) {
  return version < 500 || method == Interpolation::lanczos ||
         (method != Interpolation::cubic && (channels_of(source) == 2 || depth_of(source) == Depth::s16));
}

warp::Edge transparent_edge(Format source, Interpolation method, int version) {
  if (method != Interpolation::nearest && !snaps(source, method, version)) return warp::Edge::blended;
  return method == Interpolation::linear && version < 408 ? warp::Edge::cut_short : warp::Edge::cut;
}

/// Gives a warp's options what all have, and applies it. `over` makes the one for `BORDER_TRANSPARENT`.
template <class Warp, class Options = typename Warp::Options>
std::vector<Node> warped(const Given& given, Options options, Filter (*over)(const Options&, warp::Over),
                         int border_mode, const Scalar& border_value, int version) {
  options.snap = snaps(given.format(), options.method, version);
  if (border_mode != border_transparent) {
    options.border = border_of(border_mode);
    options.border_value = channel_values(border_value, given);
    return given | Warp(options);
  }
  std::vector<Node> inputs = given.inputs;
  if (given.earlier) inputs.push_back(*given.earlier);
  return {
      over(options, {transparent_edge(given.format(), options.method, version), given.earlier.has_value()})(inputs)};
}

/// The matrix from the result to the source. As in OpenCV, a singular one has zeros for its inverse.
std::vector<double> backward_matrix(const Matrix& given, int rows, int flags) {
  check_matrix(given, "M");
  require(given.rows == rows && given.cols == 3, "M must have {} rows and 3 columns, not {} and {}", rows, given.rows,
          given.cols);
  if ((flags & inverse_map) != 0) return given.values;
  std::array<double, 9> m{0, 0, 0, 0, 0, 0, 0, 0, 1};
  std::ranges::copy(given.values, m.begin());
  const auto cofactor = [&m](std::size_t row, std::size_t column) {
    const auto at = [&](std::size_t down, std::size_t across) {
      return m[(row + down) % 3 * 3 + (column + across) % 3];
    };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
  };
  const double determinant = m[0] * cofactor(0, 0) + m[1] * cofactor(0, 1) + m[2] * cofactor(0, 2);
  std::vector<double> inverse(given.values.size());
  for (std::size_t i = 0; i < inverse.size() && determinant != 0; ++i)
    inverse[i] = cofactor(i % 3, i / 3) * (1 / determinant);
  return inverse;
}

template <class Warp>
Call warp_call(std::vector<double> backward, Size dsize, int flags, int border_mode, const Scalar& border_value,
               int version) {
  const auto build = [=](const Given& given) {
    const Affine::Options options{.matrix = given.numbers(0),
                                  .size = is_empty(dsize) ? Size{} : dsize,
                                  .inverse = true,
                                  .method = warp_method(flags)};
    return warped<Warp>(given, options, warp::matrix_over, border_mode, border_value, version);
  };
  return {.build = build, .values = {std::move(backward)}, .keeps_bits = border_mode == border_transparent};
}

Remap::Maps kind_of_maps(const Given& given, Interpolation method) {
  const Format first = given.format(1);
  if (given.inputs.size() == 2) {
    if (first == Format::f32x2 || first == Format::s16x2) return Remap::Maps::xy;
  } else if (first == Format::f32x1 && given.format(2) == Format::f32x1) {
    return Remap::Maps::x_and_y;
  } else if (first == Format::s16x2 && (given.format(2) == Format::u16x1 || given.format(2) == Format::s16x1)) {
    // OpenCV rounds those fractions away from the nearest pixel.
    if (method == Interpolation::nearest) {
      fail(ErrorKind::unsupported, "INTER_NEAREST with a map of fractions is not supported; leave map2 empty");
    }
    return Remap::Maps::fixed_point;
  }
  fail(ErrorKind::invalid_argument, "the maps must be CV_32FC2, CV_16SC2, two of CV_32FC1, or CV_16SC2 and CV_16UC1");
}

Call flipping(Flip::Direction direction) {
  return {.build = [=](const Given& given) { return given | Flip({direction}); }, .keeps_bits = true};
}

}  // namespace

Call resize(Size dsize, double fx, double fy, int interpolation, int version) {
  Resize::Options options = resize_method(interpolation, is_empty(dsize), version);
  if (is_empty(dsize)) {
    require(fx > 0 && fy > 0, "without dsize, fx and fy must be positive, not {} and {}", fx, fy);
    options.scale = fx;
    options.scale_y = fy;
  } else {
    options.size = dsize;
  }
  return {[=](const Given& given) {
    const bool exact = interpolation == Inter::linear_exact && depth_of(given.format()) == Depth::u8;
    return given | (exact ? exact_linear(options) : Resize(options));
  }};
}

Call warpAffine(const Varying& matrix, Size dsize, int flags, int border_mode, const Scalar& border_value,
                int version) {
  return warp_call<Affine>(backward_matrix(matrix, 2, flags), dsize, flags, border_mode, border_value, version);
}

Call warpPerspective(const Varying& matrix, Size dsize, int flags, int border_mode, const Scalar& border_value,
                     int version) {
  return warp_call<Perspective>(backward_matrix(matrix, 3, flags), dsize, flags, border_mode, border_value, version);
}

Call remap(int interpolation, int border_mode, const Scalar& border_value, int version) {
  const auto build = [=](const Given& given) {
    const Interpolation method = warp_method(interpolation);
    return warped<Remap>(given, {.maps = kind_of_maps(given, method), .method = method}, warp::remap_over, border_mode,
                         border_value, version);
  };
  return {.build = build, .keeps_bits = border_mode == border_transparent};
}

Call undistort(const Varying& camera, const Varying& distortion, const Varying& new_camera) {
  for (const Matrix* matrix : {&camera, new_camera.values.empty() ? &camera : &new_camera}) {
    require(matrix->rows == 3 && matrix->cols == 3 && matrix->values.size() == 9, "a camera matrix must be 3x3");
    require(matrix->values[0] != 0 && matrix->values[4] != 0, "a camera's focal lengths must not be 0");
  }
  std::vector<double> terms = distortion.values;
  require(terms.size() <= 14, "there are at most 14 distortion coefficients, not {}", terms.size());
  terms.resize(14);
  if (terms[12] != 0 || terms[13] != 0) fail(ErrorKind::unsupported, "a tilted sensor is not supported");
  terms.resize(12);
  // Its maps are in fixed point in every version.
  const auto build = [](const Given& given) {
    return given | Undistort({.camera = given.numbers(0),
                              .distortion = given.numbers(1),
                              .new_camera = given.numbers(2),
                              .snap = true});
  };
  return {build, {camera.values, terms, new_camera.values}};
}

Call copyMakeBorder(Margin border, int border_type, const Scalar& value, Margin parent) {
  require(std::min({border.left, border.top, border.right, border.bottom}) >= 0, "a border must not be negative");
  if ((border_type & border_isolated) != 0) parent = {};
  const Margin real{std::min(border.left, parent.left), std::min(border.top, parent.top),
                    std::min(border.right, parent.right), std::min(border.bottom, parent.bottom)};
  const auto build = [=](const Given& given) {
    return given | Pad({.margin = {border.left - real.left, border.top - real.top, border.right - real.right,
                                   border.bottom - real.bottom},
                        .border = border_of(border_type),
                        .border_value = channel_values(value, given)});
  };
  return {.build = build, .reach = real, .includes_reach = true, .keeps_bits = true};
}

Call flip(int flip_code) {
  return flipping(flip_code == 0  ? Flip::Direction::vertical
                  : flip_code > 0 ? Flip::Direction::horizontal
                                  : Flip::Direction::both);
}

Call transpose() { return flipping(Flip::Direction::diagonal); }

Call rotate(int rotate_code) {
  require(rotate_code >= 0 && rotate_code <= 2, "{} is no rotation", rotate_code);
  return {.build = [=](const Given& given) { return given | Turn({.degrees = -90 * (rotate_code + 1)}); },
          .keeps_bits = true};
}

Call pyrDown(Size dstsize, int border_type) {
  return {[=](const Given& given) {
    return given | PyrDown({is_empty(dstsize) ? Size{} : dstsize, border_of(border_type)});
  }};
}

Call pyrUp(Size dstsize, int border_type) {
  require(border_of(border_type) == Border::reflect101, "the border must be BORDER_DEFAULT");
  return {[=](const Given& given) { return given | PyrUp({is_empty(dstsize) ? Size{} : dstsize}); }};
}

}  // namespace texflow::calls
