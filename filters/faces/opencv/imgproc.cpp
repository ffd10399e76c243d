// The drop-ins for OpenCV's imgproc, photo and calib3d modules.
#include <texflow/opencv.hpp>

#include "filters/faces/opencv/drop_in.hpp"

namespace texflow::ocv {

void GaussianBlur(cv::InputArray src, cv::OutputArray dst, cv::Size ksize, double sigmaX, double sigmaY,
                  int borderType TEXFLOW_OPENCV_HINT()) {
  DropIn("GaussianBlur", {src}, dst).run(calls::GaussianBlur, ksize, sigmaX, sigmaY, borderType);
}

void blur(cv::InputArray src, cv::OutputArray dst, cv::Size ksize, cv::Point anchor, int borderType) {
  DropIn("blur", {src}, dst).run(calls::boxFilter, -1, ksize, anchor, true, borderType);
}

void boxFilter(cv::InputArray src, cv::OutputArray dst, int ddepth, cv::Size ksize, cv::Point anchor, bool normalize,
               int borderType) {
  DropIn("boxFilter", {src}, dst).run(calls::boxFilter, ddepth, ksize, anchor, normalize, borderType);
}

void filter2D(cv::InputArray src, cv::OutputArray dst, int ddepth, cv::InputArray kernel, cv::Point anchor,
              double delta, int borderType) {
  DropIn("filter2D", {src}, dst).run(calls::filter2D, ddepth, kernel, anchor, delta, borderType);
}

void sepFilter2D(cv::InputArray src, cv::OutputArray dst, int ddepth, cv::InputArray kernelX, cv::InputArray kernelY,
                 cv::Point anchor, double delta, int borderType) {
  DropIn("sepFilter2D", {src}, dst).run(calls::sepFilter2D, ddepth, kernelX, kernelY, anchor, delta, borderType);
}

void Sobel(cv::InputArray src, cv::OutputArray dst, int ddepth, int dx, int dy, int ksize, double scale, double delta,
           int borderType) {
  DropIn("Sobel", {src}, dst).run(calls::Sobel, ddepth, dx, dy, ksize, scale, delta, borderType);
}

void Scharr(cv::InputArray src, cv::OutputArray dst, int ddepth, int dx, int dy, double scale, double delta,
            int borderType) {
  DropIn("Scharr", {src}, dst).run(calls::Sobel, ddepth, dx, dy, cv::FILTER_SCHARR, scale, delta, borderType);
}

void Laplacian(cv::InputArray src, cv::OutputArray dst, int ddepth, int ksize, double scale, double delta,
               int borderType) {
  DropIn("Laplacian", {src}, dst).run(calls::Laplacian, ddepth, ksize, scale, delta, borderType);
}

void bilateralFilter(cv::InputArray src, cv::OutputArray dst, int d, double sigmaColor, double sigmaSpace,
                     int borderType) {
  DropIn("bilateralFilter", {src}, dst)
      .run(calls::bilateralFilter, d, sigmaColor, sigmaSpace, borderType, opencv_version);
}

void medianBlur(cv::InputArray src, cv::OutputArray dst, int ksize) {
  DropIn("medianBlur", {src}, dst).run(calls::medianBlur, ksize);
}

void erode(cv::InputArray src, cv::OutputArray dst, cv::InputArray kernel, cv::Point anchor, int iterations,
           int borderType, const cv::Scalar& borderValue) {
  DropIn("erode", {src}, dst)
      .run(calls::morphologyEx, cv::MORPH_ERODE, kernel, anchor, iterations, borderType, borderValue);
}

void dilate(cv::InputArray src, cv::OutputArray dst, cv::InputArray kernel, cv::Point anchor, int iterations,
            int borderType, const cv::Scalar& borderValue) {
  DropIn("dilate", {src}, dst)
      .run(calls::morphologyEx, cv::MORPH_DILATE, kernel, anchor, iterations, borderType, borderValue);
}

void morphologyEx(cv::InputArray src, cv::OutputArray dst, int op, cv::InputArray kernel, cv::Point anchor,
                  int iterations, int borderType, const cv::Scalar& borderValue) {
  DropIn("morphologyEx", {src}, dst).run(calls::morphologyEx, op, kernel, anchor, iterations, borderType, borderValue);
}

void fastNlMeansDenoising(cv::InputArray src, cv::OutputArray dst, float h, int templateWindowSize,
                          int searchWindowSize) {
  fastNlMeansDenoising(src, dst, std::vector{h}, templateWindowSize, searchWindowSize);
}

void fastNlMeansDenoising(cv::InputArray src, cv::OutputArray dst, const std::vector<float>& h, int templateWindowSize,
                          int searchWindowSize, int normType) {
  DropIn("fastNlMeansDenoising", {src}, dst)
      .run(calls::fastNlMeansDenoising, cv::_InputArray(h), templateWindowSize, searchWindowSize, normType);
}

void fastNlMeansDenoisingColored(cv::InputArray src, cv::OutputArray dst, float h, float hColor, int templateWindowSize,
                                 int searchWindowSize) {
  DropIn("fastNlMeansDenoisingColored", {src}, dst)
      .run(calls::fastNlMeansDenoisingColored, h, hColor, templateWindowSize, searchWindowSize);
}

void resize(cv::InputArray src, cv::OutputArray dst, cv::Size dsize, double fx, double fy, int interpolation) {
  DropIn("resize", {src}, dst).run(calls::resize, dsize, fx, fy, interpolation, opencv_version);
}

void pyrDown(cv::InputArray src, cv::OutputArray dst, const cv::Size& dstsize, int borderType) {
  DropIn("pyrDown", {src}, dst).run(calls::pyrDown, dstsize, borderType);
}

void pyrUp(cv::InputArray src, cv::OutputArray dst, const cv::Size& dstsize, int borderType) {
  DropIn("pyrUp", {src}, dst).run(calls::pyrUp, dstsize, borderType);
}

void warpAffine(cv::InputArray src, cv::OutputArray dst, cv::InputArray M, cv::Size dsize, int flags, int borderMode,
                const cv::Scalar& borderValue TEXFLOW_OPENCV_HINT()) {
  DropIn("warpAffine", {src}, dst)
      .bordered(borderMode, dsize)
      .run(calls::warpAffine, M, dsize, flags, borderMode, borderValue, opencv_version);
}

void warpPerspective(cv::InputArray src, cv::OutputArray dst, cv::InputArray M, cv::Size dsize, int flags,
                     int borderMode, const cv::Scalar& borderValue TEXFLOW_OPENCV_HINT()) {
  DropIn("warpPerspective", {src}, dst)
      .bordered(borderMode, dsize)
      .run(calls::warpPerspective, M, dsize, flags, borderMode, borderValue, opencv_version);
}

void remap(cv::InputArray src, cv::OutputArray dst, cv::InputArray map1, cv::InputArray map2, int interpolation,
           int borderMode, const cv::Scalar& borderValue TEXFLOW_OPENCV_HINT()) {
  std::vector inputs{src, map1};
  if (!map2.empty()) inputs.push_back(map2);
  DropIn("remap", inputs, dst)
      .bordered(borderMode, map1.size())
      .run(calls::remap, interpolation, borderMode, borderValue, opencv_version);
}

void undistort(cv::InputArray src, cv::OutputArray dst, cv::InputArray cameraMatrix, cv::InputArray distCoeffs,
               cv::InputArray newCameraMatrix) {
  DropIn("undistort", {src}, dst).run(calls::undistort, cameraMatrix, distCoeffs, newCameraMatrix);
}

void cvtColor(cv::InputArray src, cv::OutputArray dst, int code, int dstCn TEXFLOW_OPENCV_HINT()) {
  DropIn("cvtColor", {src}, dst).run(calls::cvtColor, code, dstCn);
}

void cvtColorTwoPlane(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst, int code TEXFLOW_OPENCV_HINT()) {
  DropIn("cvtColorTwoPlane", {src1, src2}, dst).run(calls::cvtColor, code, 0);
}

void adaptiveThreshold(cv::InputArray src, cv::OutputArray dst, double maxValue, int adaptiveMethod, int thresholdType,
                       int blockSize, double C) {
  DropIn("adaptiveThreshold", {src}, dst)
      .run(calls::adaptiveThreshold, maxValue, adaptiveMethod, thresholdType, blockSize, C);
}

void integral(cv::InputArray src, cv::OutputArray sum, int sdepth) { ocv::integral(src, sum, cv::noArray(), sdepth); }

void integral(cv::InputArray src, cv::OutputArray sum, cv::OutputArray sqsum, int sdepth, int sqdepth) {
  DropIn("integral", {src}, sqsum.needed() ? std::vector{sum, sqsum} : std::vector{sum})
      .run(calls::integral, sdepth, sqdepth, sqsum.needed(), array_type(src.type()));
}

void equalizeHist(cv::InputArray src, cv::OutputArray dst) {
  DropIn("equalizeHist", {src}, dst).run(calls::equalizeHist);
}

cv::Ptr<cv::CLAHE> createCLAHE(double clipLimit, cv::Size tileGridSize) {
  class OnDevice final : public cv::CLAHE {
   public:
    OnDevice(double limit, cv::Size tiles) : limit_(limit), tiles_(tiles) {}
    void apply(cv::InputArray src, cv::OutputArray dst) override {
      DropIn("CLAHE", {src}, dst).run(calls::CLAHE, limit_, tiles_);
    }
    void setClipLimit(double limit) override { limit_ = limit; }
    [[nodiscard]] double getClipLimit() const override { return limit_; }
    void setTilesGridSize(cv::Size tiles) override { tiles_ = tiles; }
    [[nodiscard]] cv::Size getTilesGridSize() const override { return tiles_; }
    void collectGarbage() override {}

   private:
    double limit_;
    cv::Size tiles_;
  };
  return cv::makePtr<OnDevice>(clipLimit, tileGridSize);
}

void Canny(cv::InputArray image, cv::OutputArray edges, double threshold1, double threshold2, int apertureSize,
           bool L2gradient) {
  DropIn("Canny", {image}, edges).run(calls::Canny, threshold1, threshold2, apertureSize, L2gradient);
}

void Canny(cv::InputArray dx, cv::InputArray dy, cv::OutputArray edges, double threshold1, double threshold2,
           bool L2gradient) {
  DropIn("Canny", {dx, dy}, edges).run(calls::Canny, threshold1, threshold2, 3, L2gradient);
}

void distanceTransform(cv::InputArray src, cv::OutputArray dst, int distanceType, int maskSize, int dstType) {
  DropIn("distanceTransform", {src}, dst).run(calls::distanceTransform, distanceType, maskSize, dstType);
}

}  // namespace texflow::ocv
