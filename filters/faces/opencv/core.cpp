// The drop-ins for OpenCV's core module.
#include <texflow/opencv.hpp>

#include "filters/faces/opencv/drop_in.hpp"

namespace texflow::ocv {
namespace {

/// A `dtype` may be a whole type. Without one, an output of a fixed type gives it.
int depth_asked(int dtype, cv::OutputArray dst) {
  return dtype >= 0 ? CV_MAT_DEPTH(dtype) : dst.fixedType() ? dst.depth() : -1;
}

/// Fills copies of the planes' headers, since the source may be one of the planes.
template <class Plane>
std::vector<Plane> split_planes(cv::InputArray src, std::vector<Plane> planes) {
  planes.resize(src.channels());
  DropIn("split", {src}, std::vector<cv::_OutputArray>(planes.begin(), planes.end())).run(calls::split);
  return planes;
}

template <class Plane>
std::vector<Plane>& vector_in(cv::InputArray array) {
  return *static_cast<std::vector<Plane>*>(array.getObj());
}

template <class Plane>
void merge_planes(const std::vector<Plane>& planes, cv::OutputArray dst) {
  DropIn("merge", {planes.begin(), planes.end()}, dst).run(calls::merge);
}

}  // namespace

void add(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst, cv::InputArray mask, int dtype) {
  BinaryDropIn("add", src1, src2, dst, mask).run(calls::add, depth_asked(dtype, dst));
}

void subtract(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst, cv::InputArray mask, int dtype) {
  BinaryDropIn("subtract", src1, src2, dst, mask).run(calls::subtract, depth_asked(dtype, dst));
}

void multiply(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst, double scale, int dtype) {
  BinaryDropIn("multiply", src1, src2, dst).run(calls::multiply, scale, depth_asked(dtype, dst));
}

void divide(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst, double scale, int dtype) {
  BinaryDropIn("divide", src1, src2, dst).run(calls::divide, scale, depth_asked(dtype, dst));
}

void divide(double scale, cv::InputArray src2, cv::OutputArray dst, int dtype) {
  DropIn("divide", {src2}, dst).run(calls::divide, scale, true, 1.0, depth_asked(dtype, dst));
}

void absdiff(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst) {
  BinaryDropIn("absdiff", src1, src2, dst).run(calls::absdiff);
}

void min(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst) {
  BinaryDropIn("min", src1, src2, dst).run(calls::min);
}

void max(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst) {
  BinaryDropIn("max", src1, src2, dst).run(calls::max);
}

void normalize(cv::InputArray src, cv::InputOutputArray dst, double alpha, double beta, int norm_type, int dtype,
               cv::InputArray mask) {
  DropIn("normalize", mask.empty() ? std::vector{src} : std::vector{src, mask}, dst)
      .masked(mask)
      .run(calls::normalize, alpha, beta, norm_type, depth_asked(dtype, dst));
}

void bitwise_and(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst, cv::InputArray mask) {
  BinaryDropIn("bitwise_and", src1, src2, dst, mask).run(calls::bitwise_and);
}

void bitwise_or(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst, cv::InputArray mask) {
  BinaryDropIn("bitwise_or", src1, src2, dst, mask).run(calls::bitwise_or);
}

void bitwise_xor(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst, cv::InputArray mask) {
  BinaryDropIn("bitwise_xor", src1, src2, dst, mask).run(calls::bitwise_xor);
}

void bitwise_not(cv::InputArray src, cv::OutputArray dst, cv::InputArray mask) {
  DropIn("bitwise_not", {src}, dst).masked(mask).run(calls::bitwise_not);
}

void addWeighted(cv::InputArray src1, double alpha, cv::InputArray src2, double beta, double gamma, cv::OutputArray dst,
                 int dtype) {
  DropIn("addWeighted", {src1, src2}, dst).run(calls::addWeighted, alpha, beta, gamma, depth_asked(dtype, dst));
}

void convertScaleAbs(cv::InputArray src, cv::OutputArray dst, double alpha, double beta) {
  DropIn("convertScaleAbs", {src}, dst).run(calls::convertScaleAbs, alpha, beta);
}

void convertTo(cv::InputArray src, cv::OutputArray dst, int rtype, double alpha, double beta) {
  DropIn("convertTo", {src}, dst).run(calls::convertTo, depth_asked(rtype, dst), alpha != 1 || beta != 0, alpha, beta);
}

void magnitude(cv::InputArray x, cv::InputArray y, cv::OutputArray magnitude) {
  DropIn("magnitude", {x, y}, magnitude).run(calls::magnitude);
}

void compare(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst, int cmpop) {
  BinaryDropIn("compare", src1, src2, dst).run(calls::compare, cmpop, opencv_version);
}

void inRange(cv::InputArray src, cv::InputArray lowerb, cv::InputArray upperb, cv::OutputArray dst) {
  std::vector inputs{src};
  for (cv::InputArray bound : {lowerb, upperb}) {
    if (!is_scalar(bound, src)) inputs.push_back(bound);
  }
  DropIn("inRange", inputs, dst)
      .run(calls::inRange, Operand{lowerb, src}, Operand{upperb, src}, array_type(src.type()));
}

void transform(cv::InputArray src, cv::OutputArray dst, cv::InputArray m) {
  DropIn("transform", {src}, dst).run(calls::transform, m, array_type(src.type()));
}

void LUT(cv::InputArray src, cv::InputArray lut, cv::OutputArray dst) {
  DropIn("LUT", {src}, dst).run(calls::LUT, lut);
}

void split(cv::InputArray m, cv::OutputArrayOfArrays mv) {
  if (mv.isUMatVector()) {
    vector_in<cv::UMat>(mv) = split_planes(m, vector_in<cv::UMat>(mv));
  } else if (mv.isGpuMatVector()) {
    vector_in<cv::cuda::GpuMat>(mv) = split_planes(m, vector_in<cv::cuda::GpuMat>(mv));
  } else {
    std::vector<cv::Mat> planes;
    mv.getMatVector(planes);
    planes = split_planes(m, planes);
    mv.create(static_cast<int>(planes.size()), 1, planes.front().type());
    for (int c = 0; c < std::ssize(planes); ++c) mv.getMatRef(c) = planes[c];
  }
}

void split(const cv::Mat& src, cv::Mat* mvbegin) {
  std::ranges::copy(split_planes(src, std::vector(mvbegin, mvbegin + src.channels())), mvbegin);
}

void merge(cv::InputArrayOfArrays mv, cv::OutputArray dst) {
  if (mv.isUMatVector()) return merge_planes(vector_in<cv::UMat>(mv), dst);
  if (mv.isGpuMatVector()) return merge_planes(vector_in<cv::cuda::GpuMat>(mv), dst);
  std::vector<cv::Mat> planes;
  mv.getMatVector(planes);
  merge_planes(planes, dst);
}

void merge(const cv::Mat* mv, std::size_t count, cv::OutputArray dst) {
  merge_planes(std::vector(mv, mv + count), dst);
}

void extractChannel(cv::InputArray src, cv::OutputArray dst, int coi) {
  DropIn("extractChannel", {src}, dst).run(calls::extractChannel, coi);
}

void copyTo(cv::InputArray src, cv::OutputArray dst, cv::InputArray mask) {
  DropIn("copyTo", {src}, dst).masked(mask).run(calls::copyTo);
}

void copyMakeBorder(cv::InputArray src, cv::OutputArray dst, int top, int bottom, int left, int right, int borderType,
                    const cv::Scalar& value) {
  DropIn("copyMakeBorder", {src}, dst)
      .run(calls::copyMakeBorder, Margin{left, top, right, bottom}, borderType, value,
           parent_margin(src, {left, top, right, bottom}));
}

void flip(cv::InputArray src, cv::OutputArray dst, int flipCode) {
  DropIn("flip", {src}, dst).run(calls::flip, flipCode);
}

void rotate(cv::InputArray src, cv::OutputArray dst, int rotateCode) {
  DropIn("rotate", {src}, dst).run(calls::rotate, rotateCode);
}

void transpose(cv::InputArray src, cv::OutputArray dst) { DropIn("transpose", {src}, dst).run(calls::transpose); }

}  // namespace texflow::ocv
