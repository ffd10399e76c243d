#include <texflow/warp.hpp>

#include "filters/text/declaration.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Interpolation> = "nearest|linear|cubic";

namespace {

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
