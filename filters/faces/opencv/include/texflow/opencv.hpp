// OpenCV's arrays in and out of texflow. Link `texflow::opencv`. Any thread may call these functions.
//
// A `cv::Mat` is uploaded to the best device, and the call returns with the result. A `cv::UMat` stays on OpenCV's
// device: the work goes on this thread's OpenCV queue, and the call does not wait. A `cv::cuda::GpuMat` is used where
// it lies: the work goes on the default stream, and the call waits, as those of `cv::cuda` do.
#pragma once

#include <opencv2/imgproc.hpp>
#include <texflow/graph.hpp>

// OpenCV's last argument since 4.11. The accurate result that texflow gives satisfies every hint.
// The macro is not for use in your code.
#if CV_VERSION_MAJOR * 100 + CV_VERSION_MINOR >= 411
#define TEXFLOW_OPENCV_HINT(...) , cv::AlgorithmHint __VA_ARGS__
#else
#define TEXFLOW_OPENCV_HINT(...)
#endif

namespace texflow::ocv {

/// Takes a type such as `CV_8UC3`. Throws if texflow has no such format.
TEXFLOW_API Format format_of(int type);
/// Where this array is filtered, and so the device to compile its pipelines for.
TEXFLOW_API Device device_for(cv::InputArray array);

/// Filters one array, and waits. Here and in `run`, outputs are allocated as OpenCV does and may be inputs too, and a
/// ROI is an image of its own.
TEXFLOW_API void apply(cv::InputArray src, cv::OutputArray dst, const Filter& filter);
/// Runs a pipeline with its parameters' initial values. The cache keeps the pipeline, with a runner for it.
TEXFLOW_API void run(const Pipeline& pipeline, cv::InputArray src, cv::OutputArray dst);
/// The same for several inputs or outputs, in the order in which the graph declared them.
TEXFLOW_API void run(const Pipeline& pipeline, std::initializer_list<cv::_InputArray> inputs,
                     std::initializer_list<cv::_OutputArray> outputs);

/// The pixels of an array, for a `Runner` of your own. Ask again for each run: it also tells OpenCV that a UMat's
/// pixels on the device may change. The view keeps nothing alive, so keep the array until the work is done.
TEXFLOW_API View view(cv::InputOutputArray array);
/// The stream for that runner: OpenCV's queue, CUDA's default stream, or for a Mat a new one.
TEXFLOW_API Stream stream_for(cv::InputArray array);

/// `run` and the functions below keep their 32 latest pipelines, with their memory on the device. This frees them.
TEXFLOW_API void clear_cache();

// OpenCV's functions, with its signatures. What they cannot do, they refuse with an error that is both a
// `texflow::Error` and a `cv::Exception`. docs/opencv.md says how near their results are.

TEXFLOW_API void GaussianBlur(cv::InputArray src, cv::OutputArray dst, cv::Size ksize, double sigmaX, double sigmaY = 0,
                              int borderType = cv::BORDER_DEFAULT TEXFLOW_OPENCV_HINT(hint = cv::ALGO_HINT_DEFAULT));
TEXFLOW_API void blur(cv::InputArray src, cv::OutputArray dst, cv::Size ksize, cv::Point anchor = {-1, -1},
                      int borderType = cv::BORDER_DEFAULT);
TEXFLOW_API void boxFilter(cv::InputArray src, cv::OutputArray dst, int ddepth, cv::Size ksize,
                           cv::Point anchor = {-1, -1}, bool normalize = true, int borderType = cv::BORDER_DEFAULT);
TEXFLOW_API void filter2D(cv::InputArray src, cv::OutputArray dst, int ddepth, cv::InputArray kernel,
                          cv::Point anchor = {-1, -1}, double delta = 0, int borderType = cv::BORDER_DEFAULT);
TEXFLOW_API void sepFilter2D(cv::InputArray src, cv::OutputArray dst, int ddepth, cv::InputArray kernelX,
                             cv::InputArray kernelY, cv::Point anchor = {-1, -1}, double delta = 0,
                             int borderType = cv::BORDER_DEFAULT);
TEXFLOW_API void Sobel(cv::InputArray src, cv::OutputArray dst, int ddepth, int dx, int dy, int ksize = 3,
                       double scale = 1, double delta = 0, int borderType = cv::BORDER_DEFAULT);
TEXFLOW_API void Scharr(cv::InputArray src, cv::OutputArray dst, int ddepth, int dx, int dy, double scale = 1,
                        double delta = 0, int borderType = cv::BORDER_DEFAULT);
TEXFLOW_API void Laplacian(cv::InputArray src, cv::OutputArray dst, int ddepth, int ksize = 1, double scale = 1,
                           double delta = 0, int borderType = cv::BORDER_DEFAULT);
TEXFLOW_API void bilateralFilter(cv::InputArray src, cv::OutputArray dst, int d, double sigmaColor, double sigmaSpace,
                                 int borderType = cv::BORDER_DEFAULT);
TEXFLOW_API void medianBlur(cv::InputArray src, cv::OutputArray dst, int ksize);
TEXFLOW_API void erode(cv::InputArray src, cv::OutputArray dst, cv::InputArray kernel, cv::Point anchor = {-1, -1},
                       int iterations = 1, int borderType = cv::BORDER_CONSTANT,
                       const cv::Scalar& borderValue = cv::morphologyDefaultBorderValue());
TEXFLOW_API void dilate(cv::InputArray src, cv::OutputArray dst, cv::InputArray kernel, cv::Point anchor = {-1, -1},
                        int iterations = 1, int borderType = cv::BORDER_CONSTANT,
                        const cv::Scalar& borderValue = cv::morphologyDefaultBorderValue());
TEXFLOW_API void morphologyEx(cv::InputArray src, cv::OutputArray dst, int op, cv::InputArray kernel,
                              cv::Point anchor = {-1, -1}, int iterations = 1, int borderType = cv::BORDER_CONSTANT,
                              const cv::Scalar& borderValue = cv::morphologyDefaultBorderValue());
TEXFLOW_API void fastNlMeansDenoising(cv::InputArray src, cv::OutputArray dst, float h = 3, int templateWindowSize = 7,
                                      int searchWindowSize = 21);
TEXFLOW_API void fastNlMeansDenoising(cv::InputArray src, cv::OutputArray dst, const std::vector<float>& h,
                                      int templateWindowSize = 7, int searchWindowSize = 21,
                                      int normType = cv::NORM_L2);
TEXFLOW_API void fastNlMeansDenoisingColored(cv::InputArray src, cv::OutputArray dst, float h = 3, float hColor = 3,
                                             int templateWindowSize = 7, int searchWindowSize = 21);

TEXFLOW_API void pyrDown(cv::InputArray src, cv::OutputArray dst, const cv::Size& dstsize = {},
                         int borderType = cv::BORDER_DEFAULT);
TEXFLOW_API void pyrUp(cv::InputArray src, cv::OutputArray dst, const cv::Size& dstsize = {},
                       int borderType = cv::BORDER_DEFAULT);
TEXFLOW_API void resize(cv::InputArray src, cv::OutputArray dst, cv::Size dsize, double fx = 0, double fy = 0,
                        int interpolation = cv::INTER_LINEAR);
TEXFLOW_API void warpAffine(
    cv::InputArray src, cv::OutputArray dst, cv::InputArray M, cv::Size dsize, int flags = cv::INTER_LINEAR,
    int borderMode = cv::BORDER_CONSTANT,
    const cv::Scalar& borderValue = {} TEXFLOW_OPENCV_HINT(hint = cv::ALGO_HINT_DEFAULT));
TEXFLOW_API void warpPerspective(
    cv::InputArray src, cv::OutputArray dst, cv::InputArray M, cv::Size dsize, int flags = cv::INTER_LINEAR,
    int borderMode = cv::BORDER_CONSTANT,
    const cv::Scalar& borderValue = {} TEXFLOW_OPENCV_HINT(hint = cv::ALGO_HINT_DEFAULT));
TEXFLOW_API void remap(
    cv::InputArray src, cv::OutputArray dst, cv::InputArray map1, cv::InputArray map2, int interpolation,
    int borderMode = cv::BORDER_CONSTANT,
    const cv::Scalar& borderValue = {} TEXFLOW_OPENCV_HINT(hint = cv::ALGO_HINT_DEFAULT));
TEXFLOW_API void undistort(cv::InputArray src, cv::OutputArray dst, cv::InputArray cameraMatrix,
                           cv::InputArray distCoeffs, cv::InputArray newCameraMatrix = cv::noArray());
TEXFLOW_API void copyMakeBorder(cv::InputArray src, cv::OutputArray dst, int top, int bottom, int left, int right,
                                int borderType, const cv::Scalar& value = {});
TEXFLOW_API void flip(cv::InputArray src, cv::OutputArray dst, int flipCode);
TEXFLOW_API void rotate(cv::InputArray src, cv::OutputArray dst, int rotateCode);
TEXFLOW_API void transpose(cv::InputArray src, cv::OutputArray dst);

TEXFLOW_API void cvtColor(cv::InputArray src, cv::OutputArray dst, int code,
                          int dstCn = 0 TEXFLOW_OPENCV_HINT(hint = cv::ALGO_HINT_DEFAULT));
TEXFLOW_API void cvtColorTwoPlane(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst,
                                  int code TEXFLOW_OPENCV_HINT(hint = cv::ALGO_HINT_DEFAULT));
TEXFLOW_API void transform(cv::InputArray src, cv::OutputArray dst, cv::InputArray m);
TEXFLOW_API void LUT(cv::InputArray src, cv::InputArray lut, cv::OutputArray dst);

TEXFLOW_API double threshold(cv::InputArray src, cv::OutputArray dst, double thresh, double maxval, int type);
TEXFLOW_API void adaptiveThreshold(cv::InputArray src, cv::OutputArray dst, double maxValue, int adaptiveMethod,
                                   int thresholdType, int blockSize, double C);
TEXFLOW_API void inRange(cv::InputArray src, cv::InputArray lowerb, cv::InputArray upperb, cv::OutputArray dst);
TEXFLOW_API void compare(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst, int cmpop);

TEXFLOW_API cv::Scalar sum(cv::InputArray src);
TEXFLOW_API cv::Scalar mean(cv::InputArray src, cv::InputArray mask = cv::noArray());
TEXFLOW_API void meanStdDev(cv::InputArray src, cv::OutputArray mean, cv::OutputArray stddev,
                            cv::InputArray mask = cv::noArray());
TEXFLOW_API void minMaxLoc(cv::InputArray src, double* minVal, double* maxVal = nullptr, cv::Point* minLoc = nullptr,
                           cv::Point* maxLoc = nullptr, cv::InputArray mask = cv::noArray());
TEXFLOW_API int countNonZero(cv::InputArray src);
TEXFLOW_API double norm(cv::InputArray src1, int normType = cv::NORM_L2, cv::InputArray mask = cv::noArray());
TEXFLOW_API double norm(cv::InputArray src1, cv::InputArray src2, int normType = cv::NORM_L2,
                        cv::InputArray mask = cv::noArray());
TEXFLOW_API void calcHist(const cv::Mat* images, int nimages, const int* channels, cv::InputArray mask,
                          cv::OutputArray hist, int dims, const int* histSize, const float** ranges,
                          bool uniform = true, bool accumulate = false);
TEXFLOW_API void calcHist(cv::InputArrayOfArrays images, const std::vector<int>& channels, cv::InputArray mask,
                          cv::OutputArray hist, const std::vector<int>& histSize, const std::vector<float>& ranges,
                          bool accumulate = false);
TEXFLOW_API void integral(cv::InputArray src, cv::OutputArray sum, int sdepth = -1);
TEXFLOW_API void integral(cv::InputArray src, cv::OutputArray sum, cv::OutputArray sqsum, int sdepth = -1,
                          int sqdepth = -1);

TEXFLOW_API void equalizeHist(cv::InputArray src, cv::OutputArray dst);
TEXFLOW_API cv::Ptr<cv::CLAHE> createCLAHE(double clipLimit = 40, cv::Size tileGridSize = {8, 8});
TEXFLOW_API void normalize(cv::InputArray src, cv::InputOutputArray dst, double alpha = 1, double beta = 0,
                           int norm_type = cv::NORM_L2, int dtype = -1, cv::InputArray mask = cv::noArray());

TEXFLOW_API void Canny(cv::InputArray image, cv::OutputArray edges, double threshold1, double threshold2,
                       int apertureSize = 3, bool L2gradient = false);
TEXFLOW_API void Canny(cv::InputArray dx, cv::InputArray dy, cv::OutputArray edges, double threshold1,
                       double threshold2, bool L2gradient = false);
TEXFLOW_API int connectedComponents(cv::InputArray image, cv::OutputArray labels, int connectivity = 8,
                                    int ltype = CV_32S);
TEXFLOW_API int connectedComponentsWithStats(cv::InputArray image, cv::OutputArray labels, cv::OutputArray stats,
                                             cv::OutputArray centroids, int connectivity = 8, int ltype = CV_32S);
TEXFLOW_API void distanceTransform(cv::InputArray src, cv::OutputArray dst, int distanceType, int maskSize,
                                   int dstType = CV_32F);

TEXFLOW_API void add(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst, cv::InputArray mask = cv::noArray(),
                     int dtype = -1);
TEXFLOW_API void subtract(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst,
                          cv::InputArray mask = cv::noArray(), int dtype = -1);
TEXFLOW_API void multiply(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst, double scale = 1,
                          int dtype = -1);
TEXFLOW_API void divide(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst, double scale = 1,
                        int dtype = -1);
TEXFLOW_API void divide(double scale, cv::InputArray src2, cv::OutputArray dst, int dtype = -1);
TEXFLOW_API void absdiff(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst);
TEXFLOW_API void addWeighted(cv::InputArray src1, double alpha, cv::InputArray src2, double beta, double gamma,
                             cv::OutputArray dst, int dtype = -1);
TEXFLOW_API void min(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst);
TEXFLOW_API void max(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst);
TEXFLOW_API void bitwise_and(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst,
                             cv::InputArray mask = cv::noArray());
TEXFLOW_API void bitwise_or(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst,
                            cv::InputArray mask = cv::noArray());
TEXFLOW_API void bitwise_xor(cv::InputArray src1, cv::InputArray src2, cv::OutputArray dst,
                             cv::InputArray mask = cv::noArray());
TEXFLOW_API void bitwise_not(cv::InputArray src, cv::OutputArray dst, cv::InputArray mask = cv::noArray());
TEXFLOW_API void convertScaleAbs(cv::InputArray src, cv::OutputArray dst, double alpha = 1, double beta = 0);
/// `src.convertTo(dst, rtype, alpha, beta)`.
TEXFLOW_API void convertTo(cv::InputArray src, cv::OutputArray dst, int rtype, double alpha = 1, double beta = 0);
TEXFLOW_API void magnitude(cv::InputArray x, cv::InputArray y, cv::OutputArray magnitude);
TEXFLOW_API void split(cv::InputArray m, cv::OutputArrayOfArrays mv);
TEXFLOW_API void split(const cv::Mat& src, cv::Mat* mvbegin);
TEXFLOW_API void merge(cv::InputArrayOfArrays mv, cv::OutputArray dst);
TEXFLOW_API void merge(const cv::Mat* mv, std::size_t count, cv::OutputArray dst);
TEXFLOW_API void extractChannel(cv::InputArray src, cv::OutputArray dst, int coi);
TEXFLOW_API void copyTo(cv::InputArray src, cv::OutputArray dst, cv::InputArray mask);

}  // namespace texflow::ocv
