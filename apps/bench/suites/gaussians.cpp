// Wide Gaussians, and a sigma that is a parameter with a wide range.
#include <fmt/format.h>

#include <opencv2/imgproc.hpp>
#include <texflow/linear.hpp>

#include "apps/bench/measure/contenders.hpp"
#include "apps/bench/measure/pictures.hpp"

namespace texflow::bench::gaussians {
namespace {

/// In floats, where OpenCV's 8-bit weights would leave ripple.
void blur_exactly(cv::InputArray in, cv::OutputArray out, double sigma) {
  if (in.depth() == CV_8U && sigma <= 20) return cv::GaussianBlur(in, out, {}, sigma);
  const int taps = cvRound((in.depth() == CV_8U ? 6 : 8) * sigma + 1) | 1;
  cv::Mat floats;
  in.getMat().convertTo(floats, CV_32F);
  // OpenCV would take seconds, on one core.
  cv::Mat across(floats.size(), floats.type());
  const auto along_rows = [&](const cv::Range& rows) {
    cv::GaussianBlur(floats.rowRange(rows), across.rowRange(rows), {taps, 1}, sigma);
  };
  const auto along_columns = [&](const cv::Range& columns) {
    cv::GaussianBlur(across.colRange(columns), floats.colRange(columns), {1, taps}, sigma);
  };
  cv::parallel_for_({0, floats.rows}, along_rows, 32);
  cv::parallel_for_({0, floats.cols}, along_columns, 32);
  floats.convertTo(out, in.depth());
}

Contender moving_sigma(const Rig& rig) {
  return {{"parameter"}, [&rig](Trial& trial) {
            Graph graph;
            const Parameter sigma = graph.parameter("sigma", std::stod(trial.cell().name.substr(6)), {0.1, 100});
            graph.output(graph.input(trial.cell().inputs[0].format) | Gaussian({.sigma = sigma}));
            const Pipeline pipeline = graph.compile(rig.device, {.use_records = false});
            return std::vector{pipeline_entry("parameter", pipeline, rig, trial, {})};
          }};
}

void run_gaussians(const Options& options, Results& results) {
  std::vector<Cell> cells;
  for (const Format format : {Format::u8x3, Format::f32x1}) {
    for (const double sigma : {0.5, 1.0, 3.0, 6.0, 12.0, 25.0, 80.0}) {
      const Tolerance tolerance{.max = format == Format::f32x1 ? 1e-5 : sigma > 20 ? 1 : 0};
      const auto reference = [sigma](cv::InputArray in, cv::OutputArray out) { blur_exactly(in, out, sigma); };
      cells.push_back({fmt::format("sigma {}", sigma),
                       {Gaussian({.sigma = sigma}), reference, tolerance},
                       {{{3264, 2448}, format}}});
    }
  }
  const Rig rig(options.device);
  describe(rig, results);
  results.ratios = {{"parameter", "texflow"}, {"texflow", "copy"}};
  run_cells(cells, {texflow_contender("texflow", rig, options), moving_sigma(rig), floor_contender(rig)}, options,
            results);
}

const Registration suite({"gaussians", "Gaussians up to sigma 80, as a constant and as a parameter", run_gaussians});

}  // namespace
}  // namespace texflow::bench::gaussians
