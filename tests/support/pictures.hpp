// Seeded test pictures, and the way between texflow's types and OpenCV's.
#pragma once

#include <array>
#include <opencv2/core.hpp>
#include <texflow/image.hpp>
#include <vector>

namespace texflow::test {

enum class Content {
  noise,            ///< Uniform over the depth's whole range; 0 to 1 for floats.
  black_and_white,  ///< Each sample at one end of that range.
  blocks,           ///< Flat, hard-edged blocks with a little noise, which edge-preserving filters smooth.
  smooth,           ///< Slow waves.
};

/// The same arguments give the same pixels.
cv::Mat picture(Size size, Format format, Content content = Content::noise, int seed = 0);

/// OpenCV has no bfloat16, so its pictures are CV_16F with values that both hold. This makes halves such.
cv::Mat cut_to_bfloat(const cv::Mat& halves);
/// What a device holds for them, and such bits as CV_32F.
cv::Mat bfloat_bits(const cv::Mat& halves);
cv::Mat from_bfloat_bits(const cv::Mat& bits);

/// Float pixels with a NaN inside, and one in a corner.
cv::Mat picture_with_nans(int channels);
/// Floats with lone NaNs and infinities far apart, and a patch of NaNs.
cv::Mat spoiled_picture(Format format);

/// An odd size that has tiles of every variant inside and on each edge, then sizes smaller than any window.
/// In a simulator the first is only just larger than a tile.
std::vector<Size> awkward_sizes(Format format);
/// Beyond 16-bit coordinates, and beyond the height of a grid or a texture.
inline constexpr std::array extreme_sizes{Size{33000, 2}, Size{3, 600000}};

int cv_type(Format format);
int cv_border(Border border);
Format format_of(const cv::Mat& mat);
inline Size size_of(const cv::Mat& mat) { return {mat.cols, mat.rows}; }

/// Shares the pixels.
View view_of(const cv::Mat& mat);
/// These two copy them.
Image to_image(const cv::Mat& mat);
cv::Mat to_mat(const Image& image);

cv::Mat to_double(const cv::Mat& mat);
/// In double, with a border around it. `value` holds none, one, or one for each channel.
cv::Mat extended(const cv::Mat& mat, Margin margin, Border border, const std::vector<double>& value = {});

}  // namespace texflow::test
