// Thresholds, colours, arithmetic, pyramids, denoising, statistics, contrast and structure on 4K frames.
#include <opencv2/imgproc.hpp>
#include <opencv2/photo.hpp>
#include <texflow/texflow.hpp>

#include "apps/bench/measure/contenders.hpp"
#include "apps/bench/measure/pictures.hpp"
#include "apps/bench/npp/routes.hpp"

namespace texflow::bench::operators {
namespace {

using enum Format;
using In = cv::InputArray;
using Out = cv::OutputArray;
using Reference = std::function<void(In, Out)>;

constexpr Size frame{3840, 2160};
constexpr double identical = 0;
const cv::Matx33d sepia(0.39, 0.77, 0.19, 0.35, 0.69, 0.17, 0.27, 0.53, 0.13);

struct Cells : std::vector<Cell> {
  /// Its inputs are frames of this format.
  Cell& add(const std::string& name, Format format, const Filter& filter, Reference opencv, double levels = identical) {
    Cell& cell = emplace_back(Cell{name, {filter, std::move(opencv), {.max = levels}}});
    for (int input = 0; input < filter.input_count(); ++input) {
      cell.inputs.push_back({frame, format});
      // The same picture twice would make differences 0, and comparisons all alike.
      if (input == 1) cv::flip(test_picture(frame, format), cell.inputs.back().pixels, -1);
    }
    if constexpr (npp::available) {
      cell.operation.npp_routes = npp::operator_routes(name);
      if (cell.operation.npp_routes.empty()) cell.operation.npp_routes = npp::statistic_routes(name);
    }
    return cell;
  }
};

Reference converting(int code) {
  return [code](In in, Out out) { cv::cvtColor(in, out, code); };
}

void add_thresholds(Cells& cells) {
  cells.add("threshold", u8x1, Threshold({.level = 127}),
            [](In in, Out out) { cv::threshold(in, out, 127, 255, cv::THRESH_BINARY); });
  cells
      .add("adaptive threshold 11", u8x1, AdaptiveThreshold({.offset = 2}),
           [](In in, Out out) {
             cv::adaptiveThreshold(in, out, 255, cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY, 11, 2);
           })
      .operation.npp_difference = "NPP does not round the mean.";
  cells.add("in range", u8x3, InRange({{40, 60, 60}, {160, 255, 200}}),
            [](In in, Out out) { cv::inRange(in, cv::Scalar(40, 60, 60), cv::Scalar(160, 255, 200), out); });
  cells.add("compare", u8x1, Compare({Compare::Relation::greater}),
            [](In in, Out out) { cv::compare(in.getMat(0), in.getMat(1), out, cv::CMP_GT); });
}

void add_colours(Cells& cells) {
  cells.add("to grey", u8x3, Color({.to = Color::Order::grey}), converting(cv::COLOR_RGB2GRAY));
  cells.add("to HSV", u8x3, ToSpace({.full_hue = true}), converting(cv::COLOR_RGB2HSV_FULL));
  cells.add("from HSV", u8x3, FromSpace({.full_hue = true}), converting(cv::COLOR_HSV2RGB_FULL), 1);
  cells.add("to HLS", u8x3, ToSpace({.space = Space::hls, .full_hue = true}), converting(cv::COLOR_RGB2HLS_FULL), 1);
  cells.add("to YCrCb", u8x3, ToSpace({Space::ycrcb}), converting(cv::COLOR_RGB2YCrCb));
  cells.add("to Lab", u8x3, ToSpace({Space::lab}), converting(cv::COLOR_RGB2Lab));
  cells.add("from Lab", u8x3, FromSpace({Space::lab}), converting(cv::COLOR_Lab2RGB));
  // NPP's Lab has no sRGB curve.
  cells.add("linear to Lab", u8x3, ToSpace({Space::lab, Color::Order::bgr, false, true}),
            converting(cv::COLOR_LBGR2Lab));
  cells.add("demosaic", u8x1, Demosaic(), converting(cv::COLOR_BayerBG2RGB)).operation.npp_difference =
      "NPP's demosaicing is not bilinear.";
  cells.add("to I420", u8x3, ToI420({.like = ToNv12::Like::opencv}), converting(cv::COLOR_RGB2YUV_I420))
      .operation.npp_difference = "NPP averages chroma.";
  const FromNv12::Options stacked{.like = FromNv12::Like::opencv, .stacked = true};
  const Size planes{frame.width, frame.height / 2 * 3};
  cells.add("from I420", u8x1, FromI420(stacked), converting(cv::COLOR_YUV2RGB_I420)).inputs[0].size = planes;
  Cell& nv12 = cells.add("from NV12", u8x1, FromNv12(stacked), converting(cv::COLOR_YUV2RGB_NV12));
  nv12.inputs[0].size = planes;
  nv12.operation.npp_difference = "NPP has other weights.";
  cells.add(
      "transform", u8x3, Transform({std::vector(sepia.val, sepia.val + 9)}),
      [](In in, Out out) { cv::transform(in, out, sepia); }, 1);
  std::vector<double> negative(256);
  for (int level = 0; level < 256; ++level) negative[level] = 255 - level;
  cv::Mat table;
  cv::Mat(negative).convertTo(table, CV_8U);
  cells.add("LUT", u8x1, Lut({.table = {negative}}), [=](In in, Out out) { cv::LUT(in, table, out); });
}

void add_arithmetic(Cells& cells) {
  cells.add("add", u8x3, Add(), [](In in, Out out) { cv::add(in.getMat(0), in.getMat(1), out); });
  cells.add("subtract", u8x3, Subtract(), [](In in, Out out) { cv::subtract(in.getMat(0), in.getMat(1), out); });
  cells.add(
      "multiply", u8x3, Multiply({1 / 256.0}),
      [](In in, Out out) { cv::multiply(in.getMat(0), in.getMat(1), out, 1 / 256.0); }, 1);
  cells.add(
      "divide", u8x3, Divide({64}), [](In in, Out out) { cv::divide(in.getMat(0), in.getMat(1), out, 64); }, 1);
  cells.add("absdiff", u8x3, AbsDiff(), [](In in, Out out) { cv::absdiff(in.getMat(0), in.getMat(1), out); });
  cells.add(
      "addWeighted", u8x3, Blend({0.6, 0.4}),
      [](In in, Out out) { cv::addWeighted(in.getMat(0), 0.6, in.getMat(1), 0.4, 0, out); }, 1);
  cells.add("max", u8x3, Max(), [](In in, Out out) { cv::max(In(in.getMat(0)), In(in.getMat(1)), out); });
  cells.add("and", u8x3, Bitwise({Bitwise::Operation::both}),
            [](In in, Out out) { cv::bitwise_and(in.getMat(0), in.getMat(1), out); });
  cells.add("not", u8x3, Bitwise({Bitwise::Operation::invert}), [](In in, Out out) { cv::bitwise_not(in, out); });
  cells.add("convertScaleAbs", s16x1, Abs({.to = Depth::u8}), [](In in, Out out) { cv::convertScaleAbs(in, out); });
  cells.add(
      "magnitude", f32x1, Magnitude(), [](In in, Out out) { cv::magnitude(in.getMat(0), in.getMat(1), out); }, 1e-5);
  cells.add("extract channel", u8x3, Channels({{1}}), [](In in, Out out) { cv::extractChannel(in, out, 1); });
  cells.add("merge", u8x1, Merge(), [](In in, Out out) { cv::merge(in, out); });
  Cell& masked = cells.add("masked copy", u8x3, Select(), [](In in, Out out) {
    in.getMat(2).copyTo(out);
    in.getMat(1).copyTo(out, in.getMat(0));
  });
  masked.inputs[0] = {frame, u8x1, test_picture(frame, u8x1) > 127};
}

void add_stencils(Cells& cells) {
  for (const Format format : {u8x1, u8x3}) {
    cells.add("pyrDown", format, PyrDown(), [](In in, Out out) { cv::pyrDown(in, out); }).operation.npp_difference =
        "NPP repeats the edge.";
    Cell& up = cells.add("pyrUp", format, PyrUp(), [](In in, Out out) { cv::pyrUp(in, out); });
    up.inputs[0].size = {frame.width / 2, frame.height / 2};
    up.operation.npp_difference = "NPP interpolates before it blurs.";
  }
  cells.add("non-local means", u8x1, NlMeans({.strength = 10}),
            [](In in, Out out) { cv::fastNlMeansDenoising(in, out, 10); });
  cells.add("non-local means in colour", u8x3,
            NlMeans({.strength = 10, .color_strength = 10, .order = Color::Order::bgr}),
            [](In in, Out out) { cv::fastNlMeansDenoisingColored(in, out, 10, 10); });
}

void add_statistics(Cells& cells) {
  using Numbers = std::function<std::vector<double>(In)>;
  const auto add = [&](const std::string& name, Format format, const Filter& filter, const Numbers& numbers,
                       double error = identical) -> Cell& {
    const auto reference = [=](In in, Out out) {
      as_value(cv::Mat(numbers(in), true).reshape(channels_of(format), 1)).copyTo(out);
    };
    return cells.add(name, format, filter, reference, error);
  };
  const Numbers sums = [](In in) {
    const cv::Scalar sum = cv::sum(in);
    return std::vector(sum.val, sum.val + in.channels());
  };
  add("sum", u8x1, Sum(), sums);
  add("sum", u8x3, Sum(), sums);
  add("sum", f32x1, Sum(), sums, 1e-4);
  add(
      "masked mean", u8x1, Mean({true}), [](In in) { return std::vector{cv::mean(in.getMat(0), in.getMat(1))[0]}; },
      1e-9)
      .inputs[1]
      .pixels = test_picture(frame, u8x1) > 127;
  add(
      "meanStdDev", u8x1, MeanStdDev(),
      [](In in) {
        cv::Scalar mean;
        cv::Scalar deviation;
        cv::meanStdDev(in, mean, deviation);
        return std::vector{mean[0], deviation[0]};
      },
      1e-9);
  add("minMaxLoc", u8x1, MinMax(), [](In in) {
    std::vector<double> found(2);
    std::array<cv::Point, 2> places;
    cv::minMaxLoc(in, found.data(), &found[1], places.data(), &places[1]);
    for (const cv::Point2d place : places) found.insert(found.end(), {place.x, place.y});
    return found;
  });
  add("countNonZero", u8x1, CountNonZero(), [](In in) { return std::vector{1.0 * cv::countNonZero(in)}; });
  add(
      "norm", u8x1, Norm(), [](In in) { return std::vector{cv::norm(in)}; }, 1e-6);
  cells.add("calcHist", u8x1, Histogram(), [](In in, Out out) {
    cv::Mat counts;
    cv::calcHist(std::vector{in.getMat()}, {0}, cv::noArray(), counts, {256}, {0, 256});
    counts.reshape(1, 1).convertTo(out, CV_32S);
  });
  cells.add("integral", u8x1, Integral(), [](In in, Out out) { cv::integral(in, out); });
}

void add_contrast(Cells& cells) {
  cells.add("equalizeHist", u8x1, Equalize(), [](In in, Out out) { cv::equalizeHist(in, out); });
  for (const Format format : {u8x1, u16x1}) {
    cells.add(
        "CLAHE", format, Clahe(), [](In in, Out out) { cv::createCLAHE(2)->apply(in, out); }, 1);
  }
  cells.add(
      "normalize", u8x1, Stretch({.low = 20, .high = 200}),
      [](In in, Out out) {
        cv::Mat result;
        cv::normalize(in, result, 20, 200, cv::NORM_MINMAX);
        out.assign(result);
      },
      1);
  cells.add("Otsu", u8x1, Threshold({.method = Threshold::Method::otsu}),
            [](In in, Out out) { cv::threshold(in, out, 0, 255, cv::THRESH_OTSU); });
}

void add_structure(Cells& cells) {
  const cv::Mat shapes = test_picture(frame, u8x1) > 140;
  cells.add("Canny", u8x1, Canny({100, 200}), [](In in, Out out) { cv::Canny(in, out, 100, 200); })
      .operation.npp_difference = "NPP's edges are not OpenCV's.";
  cells
      .add("components", u8x1, Components(),
           [](In in, Out out) { cv::connectedComponents(in, out, 8, CV_32S, cv::CCL_WU); })
      .inputs[0]
      .pixels = shapes;
  constexpr int capacity = 1 << 16;
  const Filter boxes("boxes", 1, [](const std::vector<Node>& in) { return component_stats(in[0], capacity).boxes; });
  cells
      .add("components' boxes", u8x1, boxes,
           [](In in, Out out) {
             cv::Mat labels;
             cv::Mat found;
             cv::Mat centroids;
             cv::connectedComponentsWithStats(in, labels, found, centroids, 8, CV_32S, cv::CCL_WU);
             found.resize(capacity, 0);
             found.copyTo(out);
           })
      .inputs[0]
      .pixels = shapes;
  cells
      .add(
          "distanceTransform", u8x1, Distance(),
          [](In in, Out out) { cv::distanceTransform(in, out, cv::DIST_L2, cv::DIST_MASK_PRECISE); }, 1e-4)
      .inputs[0]
      .pixels = shapes;
}

CvCudaWork cvcuda_work(const std::string& cell) {
  const auto converts = [](int code) { return CvCudaWork{"cvtcolor", {1.0 * code}}; };
  static const std::map<std::string, CvCudaWork> all{{"threshold", {"threshold"}},
                                                     {"Otsu", {"otsu"}},
                                                     {"adaptive threshold 11", {"adaptive", {11, 2}}},
                                                     {"to grey", converts(cv::COLOR_RGB2GRAY)},
                                                     {"to HSV", converts(cv::COLOR_RGB2HSV_FULL)},
                                                     {"from HSV", converts(cv::COLOR_HSV2RGB_FULL)},
                                                     {"to HLS", converts(cv::COLOR_RGB2HLS_FULL)},
                                                     {"to YCrCb", converts(cv::COLOR_RGB2YCrCb)},
                                                     {"to Lab", converts(cv::COLOR_RGB2Lab)},
                                                     {"from Lab", converts(cv::COLOR_Lab2RGB)},
                                                     {"linear to Lab", converts(cv::COLOR_LBGR2Lab)},
                                                     {"demosaic", converts(cv::COLOR_BayerBG2RGB)},
                                                     {"to I420", converts(cv::COLOR_RGB2YUV_I420)},
                                                     {"from I420", converts(cv::COLOR_YUV2RGB_I420)},
                                                     {"from NV12", converts(cv::COLOR_YUV2RGB_NV12)},
                                                     {"transform", {"twist", {sepia.val, sepia.val + 9}}},
                                                     {"not", {"invert"}},
                                                     {"merge", {"merge"}},
                                                     {"masked copy", {"composite"}},
                                                     {"minMaxLoc", {"extremes"}},
                                                     {"calcHist", {"histogram"}},
                                                     {"equalizeHist", {"equalize"}},
                                                     {"CLAHE", {"clahe", {2}}},
                                                     {"components", {"label"}}};
  return all.contains(cell) ? all.at(cell) : CvCudaWork();
}

void run_operators(const Options& options, Results& results) {
  Cells cells;
  for (const auto add :
       {add_thresholds, add_colours, add_arithmetic, add_stencils, add_statistics, add_contrast, add_structure})
    add(cells);
  for (Cell& cell : cells) cell.operation.cvcuda = cvcuda_work(cell.name);
  run_beside_peers(cells, options, results);
}

const Registration suite({"operators",
                          "Thresholds, colours, arithmetic, statistics and more on 4K frames, beside NPP and CV-CUDA",
                          run_operators});

}  // namespace
}  // namespace texflow::bench::operators
