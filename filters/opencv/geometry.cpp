// OpenCV's functions that move pixels. None of them reads a ROI's parent.
#include <texflow/opencv.hpp>
#include <texflow/resize.hpp>
#include <texflow/warp.hpp>

#include "filters/opencv/arguments.hpp"
#include "filters/opencv/cache.hpp"

namespace texflow::ocv {
namespace {

[[noreturn]] void refuse_interpolation(int interpolation) {
  switch (interpolation) {
    case cv::INTER_LANCZOS4: fail(ErrorKind::unsupported, "INTER_LANCZOS4 is not supported");
    case cv::INTER_LINEAR_EXACT: fail(ErrorKind::unsupported, "INTER_LINEAR_EXACT is not supported");
    case cv::INTER_NEAREST_EXACT: fail(ErrorKind::unsupported, "INTER_NEAREST_EXACT is not supported");
    default: fail(ErrorKind::invalid_argument, "{} is no interpolation", interpolation);
  }
}

Resize::Options resize_method(int interpolation, bool by_factor) {
  const auto like_opencv = [](Resize::Method method) {
    return Resize::Options{.method = method, .like = Resize::Like::opencv};
  };
  switch (interpolation) {
    case cv::INTER_NEAREST: return like_opencv(Resize::Method::nearest);
    case cv::INTER_LINEAR: return like_opencv(Resize::Method::linear);
    case cv::INTER_CUBIC: return like_opencv(Resize::Method::cubic);
    case cv::INTER_AREA: return like_opencv(Resize::Method::area);
    case cv::INTER_LANCZOS4: return like_opencv(Resize::Method::lanczos);
    default: break;
  }
  if (interpolation != cv::INTER_NEAREST_EXACT || opencv_version < 500 || by_factor)
    refuse_interpolation(interpolation);
  return {.method = Resize::Method::nearest, .like = Resize::Like::pillow};
}

Interpolation warp_method(int flags) {
  constexpr int relative_map = 32;  // OpenCV 4.10 named it.
  if ((flags & relative_map) != 0) fail(ErrorKind::unsupported, "WARP_RELATIVE_MAP is not supported");
  switch (flags & cv::INTER_MAX) {
    case cv::INTER_NEAREST: return Interpolation::nearest;
    case cv::INTER_LINEAR:
    case cv::INTER_AREA: return Interpolation::linear;
    case cv::INTER_CUBIC: return Interpolation::cubic;
    default: refuse_interpolation(flags & cv::INTER_MAX);
  }
}

/// OpenCV 5 keeps version 4's rounded positions for the types that its new code leaves out.
bool snaps(cv::InputArray src, Interpolation method) {
  return opencv_version < 500 || (method != Interpolation::cubic && (src.channels() == 2 || src.depth() == CV_16S));
}

/// The matrix from the result to the source. As in OpenCV, a singular one has zeros for its inverse.
std::vector<double> backward_matrix(cv::InputArray given, int rows, int flags) {
  const cv::Mat_<double> numbers = numbers_in(given, "M");
  require(numbers.rows == rows && numbers.cols == 3, "M must have {} rows and 3 columns, not {} and {}", rows,
          numbers.rows, numbers.cols);
  cv::Matx33d matrix = cv::Matx33d::eye();
  std::copy(numbers.begin(), numbers.end(), matrix.val);
  if ((flags & cv::WARP_INVERSE_MAP) == 0) matrix = matrix.inv();
  return {matrix.val, matrix.val + numbers.total()};
}

template <class Warp>
void run_warp(std::string_view name, cv::InputArray src, cv::OutputArray dst, const std::vector<double>& backward,
              cv::Size dsize, int flags, int border_mode, const cv::Scalar& border_value) {
  run_filter(Key(name, dsize, flags, border_mode, border_value), {{&src, 1}, {&dst, 1}}, backward,
             [&](const Numbers& matrix) {
               return Warp({.matrix = matrix,
                            .size = dsize.empty() ? Size{} : size_of(dsize),
                            .inverse = true,
                            .method = warp_method(flags),
                            .border = border_of(border_mode),
                            .border_value = channel_values(border_value, src),
                            .snap = snaps(src, warp_method(flags))});
             });
}

Remap::Maps kind_of_maps(cv::InputArray map1, cv::InputArray map2, Interpolation method) {
  if (map2.empty()) {
    if (map1.type() == CV_32FC2 || map1.type() == CV_16SC2) return Remap::Maps::xy;
  } else if (map1.type() == CV_32FC1 && map2.type() == CV_32FC1) {
    return Remap::Maps::x_and_y;
  } else if (map1.type() == CV_16SC2 && (map2.type() == CV_16UC1 || map2.type() == CV_16SC1)) {
    // OpenCV rounds those fractions away from the nearest pixel.
    if (method == Interpolation::nearest) {
      fail(ErrorKind::unsupported, "INTER_NEAREST with a map of fractions is not supported; leave map2 empty");
    }
    return Remap::Maps::fixed_point;
  }
  fail(ErrorKind::invalid_argument, "the maps must be CV_32FC2, CV_16SC2, two of CV_32FC1, or CV_16SC2 and CV_16UC1");
}

}  // namespace

void resize(cv::InputArray src, cv::OutputArray dst, cv::Size dsize, double fx, double fy, int interpolation) {
  as_function("resize", [&](auto name) {
    run_filter(Key(name, dsize, fx, fy, interpolation), {{&src, 1}, {&dst, 1}}, [&] {
      Resize::Options options = resize_method(interpolation, dsize.empty());
      if (dsize.empty()) {
        require(fx > 0 && fy > 0, "without dsize, fx and fy must be positive, not {} and {}", fx, fy);
        options.scale = fx;
        options.scale_y = fy;
      } else {
        options.size = size_of(dsize);
      }
      return Resize(options);
    });
  });
}

void warpAffine(cv::InputArray src, cv::OutputArray dst, cv::InputArray M, cv::Size dsize, int flags, int borderMode,
                const cv::Scalar& borderValue TEXFLOW_OPENCV_HINT()) {
  as_function("warpAffine", [&](auto name) {
    run_warp<Affine>(name, src, dst, backward_matrix(M, 2, flags), dsize, flags, borderMode, borderValue);
  });
}

void warpPerspective(cv::InputArray src, cv::OutputArray dst, cv::InputArray M, cv::Size dsize, int flags,
                     int borderMode, const cv::Scalar& borderValue TEXFLOW_OPENCV_HINT()) {
  as_function("warpPerspective", [&](auto name) {
    run_warp<Perspective>(name, src, dst, backward_matrix(M, 3, flags), dsize, flags, borderMode, borderValue);
  });
}

void remap(cv::InputArray src, cv::OutputArray dst, cv::InputArray map1, cv::InputArray map2, int interpolation,
           int borderMode, const cv::Scalar& borderValue TEXFLOW_OPENCV_HINT()) {
  std::vector<cv::_InputArray> inputs{src, map1};
  if (!map2.empty()) inputs.push_back(map2);
  as_function("remap", [&](auto name) {
    run_filter(Key(name, interpolation, borderMode, borderValue), {inputs, {&dst, 1}}, [&] {
      const Interpolation method = warp_method(interpolation);
      return Remap({.maps = kind_of_maps(map1, map2, method),
                    .method = method,
                    .border = border_of(borderMode),
                    .border_value = channel_values(borderValue, src),
                    .snap = snaps(src, method)});
    });
  });
}

}  // namespace texflow::ocv
