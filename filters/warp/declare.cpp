#include <cmath>
#include <numbers>
#include <texflow/warp.hpp>

#include "filters/text/declaration.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Interpolation> = "nearest|linear|cubic";

namespace {

// Warps count from the first pixel's centre, and mappings from its corner.
std::optional<Mapping> matrix_mapping(const Affine::Options& options, Size /*from*/, Size /*to*/) {
  std::vector<double> m = options.matrix.initial();
  if (m.size() == 9) {
    if (m[6] != 0 || m[7] != 0) return std::nullopt;
    for (int i = 0; i < 6; ++i) m[i] /= m[8];
  }
  const double area = m[0] * m[4] - m[1] * m[3];
  if (!std::isnormal(area)) return std::nullopt;
  if (options.inverse) {
    m = {m[4] / area,  -m[1] / area, (m[1] * m[5] - m[4] * m[2]) / area,
         -m[3] / area, m[0] / area,  (m[3] * m[2] - m[0] * m[5]) / area};
  }
  return Mapping{m[0], m[1], m[2] + (1 - m[0] - m[1]) / 2, m[3], m[4], m[5] + (1 - m[3] - m[4]) / 2};
}

std::optional<Mapping> rotate_mapping(const Rotate::Options& options, Size from, Size to) {
  const double radians = std::fmod(options.degrees.initial(), 360) * std::numbers::pi / 180;
  const auto exact = [](double value) { return std::abs(value) < 1e-12 ? 0 : value; };  // At quarter turns.
  const double cosine = exact(std::cos(radians));
  const double sine = exact(std::sin(radians));
  return Mapping{cosine, sine,   (to.width - cosine * from.width - sine * from.height) / 2,
                 -sine,  cosine, (to.height + sine * from.width - cosine * from.height) / 2};
}

template <class F, class Options>
void declare_sampling(Declare<F, Options>& stage, std::string_view function) {
  stage.key("method", &Options::method, "How pixels are interpolated.")
      .border()
      .key("snap", &Options::snap, "Rounds positions to 1/32 pixel, as OpenCV 4 does and OpenCV 5 does not.")
      .for_masks([](Options& options) { options.method = Interpolation::nearest; })
      .reference(
          "a model of OpenCV 5's " + std::string(function) +
          ", or with snap OpenCV 4 itself. Within 1 level, or 2 where a texture unit interpolates, plus what a "
          "thousandth of a pixel is worth; beyond 4K, more in proportion. A NaN spoils the pixels whose taps hold it.");
}

template <class F>
void declare_matrix(Declare<F> stage, std::string example, std::string_view function) {
  stage.key("matrix", &Affine::Options::matrix, "Row by row, from the input to the result. Required.")
      .key("size", &Affine::Options::size, "The result's size. Default: the input's.")
      .key("inverse", &Affine::Options::inverse, "The matrix goes from the result to the input.")
      .moves(matrix_mapping)
      .example(std::move(example));
  declare_sampling(stage, function);
}

}  // namespace

void declare_warp(std::vector<StageDeclaration>& stages) {
  declare_matrix<Affine>({stages, "affine", Role::resampling, "Warps by a 2x3 matrix."},
                         "affine matrix=1,0.2,-10;0,1,0", "cv::warpAffine");
  declare_matrix<Perspective>({stages, "perspective", Role::resampling, "Warps by a 3x3 matrix."},
                              "perspective matrix=1,0.1,0;0,1.1,0;0,0.0005,1", "cv::warpPerspective");
  declare_sampling(Declare<Rotate>(stages, "rotate", Role::resampling, "Turns by any angle about the centre.")
                       .key("degrees", &Rotate::Options::degrees, "Counter-clockwise.")
                       .key("expand", &Rotate::Options::expand, "Grows the result to hold the corners.")
                       .moves(rotate_mapping)
                       .example("rotate degrees=7.5 method=cubic border=reflect"),
                   "cv::warpAffine");
  declare_sampling(
      Declare<Undistort>(stages, "undistort", Role::resampling, "Removes a lens's distortion.")
          .key("camera", &Undistort::Options::camera, "fx,fy,cx,cy in pixels, or the 3x3 camera matrix. Required.")
          .key("distortion", &Undistort::Options::distortion,
               "k1,k2,p1,p2,k3,k4,k5,k6,s1,s2,s3,s4, as in OpenCV. Those left out are 0.")
          .key("new_camera", &Undistort::Options::new_camera, "The result's camera. Default: camera.")
          .key("size", &Undistort::Options::size, "The result's size. Default: the input's.")
          .example("undistort camera=500,500,320,240 distortion=-0.25,0.08"),
      "cv::initUndistortRectifyMap and cv::remap");
}

}  // namespace texflow::text
