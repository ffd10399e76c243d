// The drop-ins that give numbers, and so wait for them.
#include <cfloat>
#include <texflow/opencv.hpp>
#include <texflow/statistics.hpp>

#include "filters/faces/opencv/drop_in.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::ocv {
namespace {

std::vector<cv::_InputArray> with_mask(std::vector<cv::_InputArray> images, cv::InputArray mask) {
  if (!mask.empty()) images.push_back(mask);
  return images;
}

/// An empty source gives an empty value.
template <class Function, class... Arguments>
cv::Mat measured(std::string_view name, cv::InputArray src, cv::InputArray mask, Function function,
                 Arguments... arguments) {
  cv::Mat value;
  if (!src.empty()) DropIn(name, with_mask({src}, mask), cv::_OutputArray(value)).run(function, arguments...);
  return value;
}

/// One number for each channel. Those of an empty value are 0.
cv::Scalar column_of(cv::Mat value, int column = 0) {
  cv::Scalar numbers;
  for (int c = 0; !value.empty() && c < value.channels(); ++c) numbers[c] = read_value(view(value), column, c);
  return numbers;
}

/// As OpenCV fills a Scalar or a matrix.
void give(const cv::Scalar& numbers, int count, cv::OutputArray output) {
  if (output.needed())
    cv::Mat(numbers).rowRange(0, output.fixedSize() ? static_cast<int>(output.total()) : count).copyTo(output);
}

[[noreturn]] void refuse(std::string_view function, ErrorKind kind, const std::string& reason) {
  throw_from(function, Error(kind, reason));
}

/// `axes` has a row for each dimension: its channel, its bins and its two ends.
void count_into(cv::OutputArray hist, const std::vector<cv::_InputArray>& images, cv::InputArray mask,
                const cv::Mat1d& axes, bool accumulate) {
  cv::Mat counts;
  DropIn("calcHist", with_mask(images, mask), cv::_OutputArray(counts))
      .run(calls::calcHist, cv::_InputArray(axes), !mask.empty());
  std::vector<int> shape(std::max(axes.rows, 2), 1);
  for (int axis = 0; axis < axes.rows; ++axis) shape[axis] = static_cast<int>(axes(axis, 1));
  counts.reshape(1, shape).convertTo(counts, CV_32F);
  if (accumulate && hist.sameSize(counts) && hist.type() == CV_32FC1) cv::add(counts, hist, counts);
  counts.copyTo(hist);
}

int labelled(cv::InputArray image, const std::vector<cv::_OutputArray>& outputs, int connectivity, int ltype,
             int capacity) {
  DropIn("connectedComponents", {image}, outputs).run(calls::connectedComponents, connectivity, ltype, capacity);
  const auto count = static_cast<int>(column_of(outputs[1].getMat())[0]);
  if (ltype == CV_16U && count > 65536) {
    refuse("connectedComponents", ErrorKind::limit, fmt::format("CV_16U cannot hold {} labels; use CV_32S", count));
  }
  return count;
}

}  // namespace

cv::Scalar sum(cv::InputArray src) { return column_of(measured("sum", src, cv::noArray(), calls::sum)); }

cv::Scalar mean(cv::InputArray src, cv::InputArray mask) { return column_of(measured("mean", src, mask, calls::mean)); }

void meanStdDev(cv::InputArray src, cv::OutputArray mean, cv::OutputArray stddev, cv::InputArray mask) {
  const int channels = src.channels();
  const cv::Mat value = measured("meanStdDev", src, mask, calls::meanStdDev);
  give(column_of(value, MeanStdDev::mean), channels, mean);
  give(column_of(value, MeanStdDev::deviation), channels, stddev);
}

void minMaxLoc(cv::InputArray src, double* minVal, double* maxVal, cv::Point* minLoc, cv::Point* maxLoc,
               cv::InputArray mask) {
  const cv::Mat value = measured("minMaxLoc", src, mask, calls::minMaxLoc, minLoc != nullptr || maxLoc != nullptr);
  const cv::Scalar least = column_of(value, MinMax::min);
  const cv::Scalar most = column_of(value, MinMax::max);
  const auto place = [&](int x, int y) {
    return value.empty() ? cv::Point(-1, -1) : cv::Point(cv::Point2d(column_of(value, x)[0], column_of(value, y)[0]));
  };
  if (minVal != nullptr) *minVal = *std::min_element(least.val, least.val + value.channels());
  if (maxVal != nullptr) *maxVal = *std::max_element(most.val, most.val + value.channels());
  if (minLoc != nullptr) *minLoc = place(MinMax::min_x, MinMax::min_y);
  if (maxLoc != nullptr) *maxLoc = place(MinMax::max_x, MinMax::max_y);
}

int countNonZero(cv::InputArray src) {
  return cv::saturate_cast<int>(column_of(measured("countNonZero", src, cv::noArray(), calls::countNonZero))[0]);
}

double norm(cv::InputArray src1, int normType, cv::InputArray mask) {
  return column_of(measured("norm", src1, mask, calls::norm, normType, false, !mask.empty()))[0];
}

double norm(cv::InputArray src1, cv::InputArray src2, int normType, cv::InputArray mask) {
  if (src1.empty() && src2.empty()) return 0;
  std::vector<cv::Mat> norms((normType & cv::NORM_RELATIVE) != 0 ? 2 : 1);
  DropIn("norm", with_mask({src1, src2}, mask), std::vector<cv::_OutputArray>(norms.begin(), norms.end()))
      .run(calls::norm, normType, true, !mask.empty());
  return column_of(norms[0])[0] / (norms.size() > 1 ? column_of(norms[1])[0] + DBL_EPSILON : 1);
}

void calcHist(const cv::Mat* images, int nimages, const int* channels, cv::InputArray mask, cv::OutputArray hist,
              int dims, const int* histSize, const float** ranges, bool uniform, bool accumulate) {
  if (!uniform) refuse("calcHist", ErrorKind::unsupported, "bins of different widths are not supported");
  if (nimages < 1 || (ranges == nullptr && images->depth() != CV_8U)) {
    refuse("calcHist", ErrorKind::invalid_argument, "it needs an image, and ranges unless that is CV_8U");
  }
  cv::Mat1d axes;
  for (int axis = 0; axis < dims; ++axis) {
    const cv::Vec2d ends = ranges == nullptr ? cv::Vec2d(0, 256) : cv::Vec2d(ranges[axis][0], ranges[axis][1]);
    axes.push_back(
        cv::Mat1d(cv::Matx14d(channels == nullptr ? axis : channels[axis], histSize[axis], ends[0], ends[1])));
  }
  count_into(hist, {images, images + nimages}, mask, axes, accumulate);
}

void calcHist(cv::InputArrayOfArrays images, const std::vector<int>& channels, cv::InputArray mask,
              cv::OutputArray hist, const std::vector<int>& histSize, const std::vector<float>& ranges,
              bool accumulate) {
  const bool has_ranges =
      ranges.size() == 2 * histSize.size() || (ranges.empty() && !images.empty() && images.depth(0) == CV_8U);
  if (images.empty() || !has_ranges || (!channels.empty() && channels.size() != histSize.size())) {
    refuse("calcHist", ErrorKind::invalid_argument, "it needs an image, and a channel and two ends for each dimension");
  }
  cv::Mat1d axes;
  for (std::size_t axis = 0; axis < histSize.size(); ++axis) {
    const cv::Vec2d ends = ranges.empty() ? cv::Vec2d(0, 256) : cv::Vec2d(ranges[2 * axis], ranges[2 * axis + 1]);
    axes.push_back(cv::Mat1d(
        cv::Matx14d(channels.empty() ? static_cast<int>(axis) : channels[axis], histSize[axis], ends[0], ends[1])));
  }
  if (images.isUMatVector()) {
    std::vector<cv::UMat> on_device;
    images.getUMatVector(on_device);
    return count_into(hist, {on_device.begin(), on_device.end()}, mask, axes, accumulate);
  }
  std::vector<cv::Mat> on_host;
  images.getMatVector(on_host);
  count_into(hist, {on_host.begin(), on_host.end()}, mask, axes, accumulate);
}

double threshold(cv::InputArray src, cv::OutputArray dst, double thresh, double maxval, int type) {
  if ((type & (cv::THRESH_OTSU | cv::THRESH_TRIANGLE)) == 0) {
    DropIn("threshold", {src}, dst).run(calls::threshold, thresh, maxval, type);
    return calls::threshold_used(thresh, array_type(src.type()));
  }
  cv::Mat level;
  DropIn("threshold", {src}, {dst, level}).run(calls::threshold, thresh, maxval, type);
  return column_of(level)[0];
}

int connectedComponents(cv::InputArray image, cv::OutputArray labels, int connectivity, int ltype) {
  cv::Mat count;
  return labelled(image, {labels, count}, connectivity, ltype, 0);
}

int connectedComponentsWithStats(cv::InputArray image, cv::OutputArray labels, cv::OutputArray stats,
                                 cv::OutputArray centroids, int connectivity, int ltype) {
  // How many there are is known only afterwards. If there was too little room, the labels are labelled again, which
  // gives the same components even where they have taken the image's place.
  cv::Mat count_value;
  cv::Mat boxes;
  cv::Mat centres;
  const std::vector<cv::_OutputArray> outputs{labels, count_value, boxes, centres};
  int capacity = 4096;
  const int count = labelled(image, outputs, connectivity, ltype, capacity);
  if (count > capacity) {
    while (capacity < count) capacity *= 4;
    labelled(labels, outputs, connectivity, ltype, capacity);
  }

  if (stats.needed()) boxes.rowRange(0, count).copyTo(stats);
  if (!centroids.needed()) return count;
  const View value = view(centres);
  cv::Mat1d points(count, 2);
  for (int label = 0; label < count; ++label) {
    for (int axis = 0; axis < 2; ++axis) points(label, axis) = read_value(value, label, axis);
  }
  points.copyTo(centroids);
  return count;
}

}  // namespace texflow::ocv
