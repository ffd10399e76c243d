#include <opencv2/core.hpp>

#include "apps/bench/npp/session.hpp"

// Those that take float weights are named differently for 8-bit and float images.
#define TEXFLOW_NPP_FLOAT_WEIGHTS(name) \
  name##32f_8u_C1R_Ctx, name##32f_8u_C3R_Ctx, name##32f_8u_C4R_Ctx, name##_32f_C1R_Ctx

namespace texflow::bench::npp {

Route row_and_column(const cv::Mat& weights) {
  const int taps = static_cast<int>(weights.total());
  const auto two_passes = [=](Session& session, std::span<const View> in, const View& out) {
    const Npp32f* on_device = session.weights(weights);
    const View rows = session.scratch(out.size(), out.format());
    dispatch(out.format(), TEXFLOW_NPP_FLOAT_WEIGHTS(nppiFilterRowBorder),
             with_border(session, in[0], rows, on_device, taps, taps / 2));
    dispatch(out.format(), TEXFLOW_NPP_FLOAT_WEIGHTS(nppiFilterColumnBorder),
             with_border(session, rows, out, on_device, taps, taps / 2));
  };
  return {"Row, Column", two_passes};
}

std::vector<Route> gaussian(const cv::Mat& weights) {
  const int taps = static_cast<int>(weights.total());
  const auto advanced = [=](Session& session, std::span<const View> in, const View& out) {
    dispatch(out.format(), TEXFLOW_NPP_FORMATS(nppiFilterGaussAdvancedBorder),
             with_border(session, in[0], out, taps, session.weights(weights)));
  };
  std::vector<Route> routes{{"GaussAdvanced", advanced}, row_and_column(weights)};

  const std::map<int, NppiMaskSize> masks{
      {3, NPP_MASK_SIZE_3_X_3}, {5, NPP_MASK_SIZE_5_X_5}, {15, NPP_MASK_SIZE_15_X_15}};
  if (masks.contains(taps)) {
    const auto fixed = [mask = masks.at(taps)](Session& session, std::span<const View> in, const View& out) {
      dispatch(out.format(), TEXFLOW_NPP_FORMATS(nppiFilterGaussBorder), with_border(session, in[0], out, mask));
    };
    routes.push_back({"Gauss", fixed});
  }
  return routes;
}

std::vector<Route> convolve(const cv::Mat& kernel) {
  cv::Mat flipped;  // NPP convolves where OpenCV correlates.
  cv::flip(kernel, flipped, -1);
  const auto queue = [=](Session& session, std::span<const View> in, const View& out) {
    dispatch(out.format(), TEXFLOW_NPP_FLOAT_WEIGHTS(nppiFilterBorder),
             with_border(session, in[0], out, session.weights(flipped), NppiSize{flipped.cols, flipped.rows},
                         NppiPoint{flipped.cols / 2, flipped.rows / 2}));
  };
  return {{"Filter", queue}};
}

std::vector<Route> bilateral(int radius, double sigma_color, double sigma_space) {
  const auto queue = [=](Session& session, std::span<const View> in, const View& out) {
    dispatch(out.format(), nppiFilterBilateralGaussBorder_8u_C1R_Ctx, nppiFilterBilateralGaussBorder_8u_C3R_Ctx,
             nullptr, nppiFilterBilateralGaussBorder_32f_C1R_Ctx,
             with_border(session, in[0], out, radius, 1, static_cast<float>(sigma_color * sigma_color),
                         static_cast<float>(sigma_space * sigma_space)));
  };
  return {{"BilateralGauss", queue}};
}

std::vector<Route> resize(Resize::Method method) {
  constexpr std::array modes{NPPI_INTER_NN, NPPI_INTER_LINEAR, NPPI_INTER_CUBIC, NPPI_INTER_LANCZOS, NPPI_INTER_SUPER};
  const int mode = modes.at(static_cast<std::size_t>(method));
  const auto queue = [mode](Session& session, std::span<const View> in, const View& out) {
    const auto whole = [](const View& view) { return NppiRect{0, 0, view.size().width, view.size().height}; };
    dispatch(out.format(), TEXFLOW_NPP_FORMATS(nppiResize), [&]<class Sample>(auto function, Sample) {
      return function(pixels<Sample>(in[0]), step(in[0]), size_of(in[0]), whole(in[0]), pixels<Sample>(out), step(out),
                      size_of(out), whole(out), mode, session.context());
    });
  };
  return {{"Resize", queue}};
}

}  // namespace texflow::bench::npp
