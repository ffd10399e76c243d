// OpenCV's functions, with its names and its arguments, less the images. Call them through `translated`.
// `version` is that of the OpenCV to follow: 406 for 4.6.
#pragma once

#include "filters/faces/calls/call.hpp"

namespace texflow::calls {

// stencils.cpp
TEXFLOW_API Call GaussianBlur(Size ksize, const Varying& sigma_x, const Varying& sigma_y, int border_type);
TEXFLOW_API Call boxFilter(int ddepth, Size ksize, Point anchor, bool normalize, int border_type);
TEXFLOW_API Call filter2D(int ddepth, const Matrix& kernel, Point anchor, double delta, int border_type);
TEXFLOW_API Call sepFilter2D(int ddepth, const Matrix& x, const Matrix& y, Point anchor, double delta, int border_type);
/// A `ksize` of -1 is Scharr's.
TEXFLOW_API Call Sobel(int ddepth, int dx, int dy, int ksize, double scale, double delta, int border_type);
TEXFLOW_API Call Laplacian(int ddepth, int ksize, double scale, double delta, int border_type);
TEXFLOW_API Call bilateralFilter(int d, double sigma_color, double sigma_space, int border_type, int version);
TEXFLOW_API Call medianBlur(int ksize);
TEXFLOW_API Call fastNlMeansDenoising(const Varying& h, int template_size, int search_size, int norm_type);
TEXFLOW_API Call fastNlMeansDenoisingColored(const Varying& h, const Varying& h_color, int template_size,
                                             int search_size);

// morphology.cpp
TEXFLOW_API Call morphologyEx(int op, const Matrix& kernel, Point anchor, int iterations, int border_type,
                              const Scalar& border_value);

// geometry.cpp
TEXFLOW_API Call resize(Size dsize, double fx, double fy, int interpolation, int version);
TEXFLOW_API Call warpAffine(const Varying& matrix, Size dsize, int flags, int border_mode, const Scalar& border_value,
                            int version);
TEXFLOW_API Call warpPerspective(const Varying& matrix, Size dsize, int flags, int border_mode,
                                 const Scalar& border_value, int version);
/// The maps follow the source.
TEXFLOW_API Call remap(int interpolation, int border_mode, const Scalar& border_value, int version);
TEXFLOW_API Call undistort(const Varying& camera, const Varying& distortion, const Varying& new_camera);
/// `parent` is what a ROI's parent has around it.
TEXFLOW_API Call copyMakeBorder(Margin border, int border_type, const Scalar& value, Margin parent);
TEXFLOW_API Call flip(int flip_code);
TEXFLOW_API Call rotate(int rotate_code);
TEXFLOW_API Call transpose();
TEXFLOW_API Call pyrDown(Size dstsize, int border_type);
TEXFLOW_API Call pyrUp(Size dstsize, int border_type);

// arithmetic.cpp. Unless it is empty, `scalar` stands for the second image, or with `scalar_first` for the first. It
// has one number, or one for each channel.
TEXFLOW_API Call add(const Varying& scalar, bool scalar_first, int dtype);
TEXFLOW_API Call subtract(const Varying& scalar, bool scalar_first, int dtype);
TEXFLOW_API Call multiply(const Varying& scalar, bool scalar_first, const Varying& scale, int dtype);
TEXFLOW_API Call divide(const Varying& scalar, bool scalar_first, const Varying& scale, int dtype);
TEXFLOW_API Call absdiff(const Varying& scalar, bool scalar_first);
TEXFLOW_API Call min(const Varying& scalar, bool scalar_first);
TEXFLOW_API Call max(const Varying& scalar, bool scalar_first);
TEXFLOW_API Call bitwise_and(const Varying& scalar, bool scalar_first);
TEXFLOW_API Call bitwise_or(const Varying& scalar, bool scalar_first);
TEXFLOW_API Call bitwise_xor(const Varying& scalar, bool scalar_first);
TEXFLOW_API Call bitwise_not();
TEXFLOW_API Call addWeighted(const Varying& alpha, const Varying& beta, const Varying& gamma, int dtype);
TEXFLOW_API Call convertScaleAbs(const Varying& alpha, const Varying& beta);
/// `scales` is false where alpha is 1 and beta 0.
TEXFLOW_API Call convertTo(int depth, bool scales, const Varying& alpha, const Varying& beta);
TEXFLOW_API Call magnitude();
TEXFLOW_API Call split();
TEXFLOW_API Call merge();
TEXFLOW_API Call extractChannel(int channel);
TEXFLOW_API Call copyTo();

// statistics.cpp. A mask is one more input. The first six give values, for `read_value`.
TEXFLOW_API Call sum();
TEXFLOW_API Call mean();
TEXFLOW_API Call meanStdDev();
TEXFLOW_API Call minMaxLoc(bool locates);
TEXFLOW_API Call countNonZero();
/// With `NORM_RELATIVE`, the second result is the divisor.
TEXFLOW_API Call norm(int norm_type, bool of_difference, bool masked);
/// `axes` has a row for each dimension: its channel, its bins and its two ends. The counts are as `Histogram` gives
/// them.
TEXFLOW_API Call calcHist(const Matrix& axes, bool masked);
TEXFLOW_API Call integral(int sdepth, int sqdepth, bool squares, ArrayType source);
TEXFLOW_API Call equalizeHist();
TEXFLOW_API Call CLAHE(const Varying& clip_limit, Size tiles);
TEXFLOW_API Call normalize(const Varying& alpha, const Varying& beta, int norm_type, int dtype);

// structure.cpp
/// With a second input, the two are the derivatives.
TEXFLOW_API Call Canny(const Varying& threshold1, const Varying& threshold2, int aperture_size, bool l2_gradient);
/// Gives the members of `ComponentStats`; with a capacity of 0, only the first two.
TEXFLOW_API Call connectedComponents(int connectivity, int ltype, int capacity);
TEXFLOW_API Call distanceTransform(int distance_type, int mask_size, int dst_type);

// thresholds.cpp
/// With `THRESH_OTSU` or `THRESH_TRIANGLE`, the second result is the level, as a value.
TEXFLOW_API Call threshold(const Varying& thresh, const Varying& maxval, int type);
/// What `threshold` returns.
TEXFLOW_API double threshold_used(double thresh, ArrayType source);
TEXFLOW_API Call adaptiveThreshold(const Varying& max_value, int method, int type, int block_size, const Varying& c);
/// A bound that is empty is a further image.
TEXFLOW_API Call inRange(const Varying& lower, const Varying& upper, ArrayType source);
TEXFLOW_API Call compare(const Varying& scalar, bool scalar_first, int operation, int version);

// colours.cpp
/// With a second input, it is `cvtColorTwoPlane`.
TEXFLOW_API Call cvtColor(int code, int dst_channels);
TEXFLOW_API Call transform(const Varying& matrix, ArrayType source);
TEXFLOW_API Call LUT(const Matrix& table);

}  // namespace texflow::calls
