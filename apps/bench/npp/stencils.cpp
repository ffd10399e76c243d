#include "apps/bench/npp/stencils.hpp"

#include <opencv2/core.hpp>

#include "apps/bench/npp/session.hpp"

namespace texflow::bench::npp {
namespace {

Npp8u* workspace(Session& session, std::size_t bytes) {
  constexpr std::size_t row = 1 << 16;  // Any alignment divides it, so the rows lie end to end.
  return pixels<Npp8u>(session.scratch({row, static_cast<int>(bytes / row + 1)}, Format::u8x1));
}

NppiPoint centre_of(NppiSize mask) { return {mask.width / 2, mask.height / 2}; }

/// A whole square, and its row followed by its column.
std::vector<Route> square_routes(const std::function<Route(NppiSize)>& rectangle, int side, Size size, Format format) {
  std::vector<Route> routes = then({rectangle({side, 1})}, size, format, {rectangle({1, side})});
  routes.push_back(rectangle({side, side}));
  return routes;
}

/// For the functions that turn bytes into signed shorts.
void to_shorts(auto function, Session& session, const View& from, const View& to, auto... arguments) {
  check(function(pixels<Npp8u>(from), step(from), size_of(from), NppiPoint{0, 0}, pixels<Npp16s>(to), step(to),
                 size_of(to), arguments..., NPP_BORDER_REPLICATE, session.context()));
}

}  // namespace

std::vector<Route> box(int side, Size size, Format format) {
  const auto rectangle = [](NppiSize mask) {
    return Route{"Box", [=](Session& session, std::span<const View> in, const View& out) {
                   dispatch(out.format(), TEXFLOW_NPP_FORMATS(nppiFilterBoxBorder),
                            with_border(session, in[0], out, mask, centre_of(mask)));
                 }};
  };
  const auto advanced = [mask = NppiSize{side, side}](Session& session, std::span<const View> in, const View& out) {
    int bytes = 0;
    check(nppiFilterBoxBorderAdvancedGetDeviceBufferSize(size_of(out), channels_of(out.format()), &bytes));
    dispatch(out.format(), TEXFLOW_NPP_FORMATS(nppiFilterBoxBorderAdvanced), [&]<class Sample>(auto function, Sample) {
      return function(pixels<Sample>(in[0]), step(in[0]), size_of(in[0]), NppiPoint{0, 0}, pixels<Sample>(out),
                      step(out), size_of(out), mask, centre_of(mask), NPP_BORDER_REPLICATE, workspace(session, bytes),
                      session.context());
    });
  };
  std::vector<Route> routes = square_routes(rectangle, side, size, format);
  routes.push_back({"BoxAdvanced", advanced});
  routes.push_back(row_and_column(cv::Mat(side, 1, CV_32F, cv::Scalar(1.0 / side))));
  return routes;
}

std::vector<Route> unsharp(int radius, double sigma, double amount) {
  const auto queue = [reach = static_cast<float>(radius), spread = static_cast<float>(sigma),
                      weight = static_cast<float>(amount)](Session& session, std::span<const View> in,
                                                           const View& out) {
    int bytes = 0;
    dispatch(out.format(), nppiFilterUnsharpGetBufferSize_8u_C1R, nppiFilterUnsharpGetBufferSize_8u_C3R,
             nppiFilterUnsharpGetBufferSize_8u_C4R, nppiFilterUnsharpGetBufferSize_32f_C1R,
             [&](auto function, auto /*sample*/) { return function(reach, spread, &bytes); });
    dispatch(out.format(), TEXFLOW_NPP_FORMATS(nppiFilterUnsharpBorder), [&]<class Sample>(auto function, Sample) {
      return function(pixels<Sample>(in[0]), step(in[0]), NppiPoint{0, 0}, pixels<Sample>(out), step(out), size_of(out),
                      reach, spread, weight, 0.0F, NPP_BORDER_REPLICATE, workspace(session, bytes), session.context());
    });
  };
  return {{"Unsharp", queue}};
}

std::vector<Route> median(int side) {
  const auto queue = [mask = NppiSize{side, side}](Session& session, std::span<const View> in, const View& out) {
    Npp32u bytes = 0;
    dispatch(out.format(), TEXFLOW_NPP_FORMATS(nppiFilterMedianBorderGetBufferSize),
             [&](auto function, auto /*sample*/) {
               return function(size_of(out), mask, &bytes, NPP_BORDER_REPLICATE, session.context());
             });
    dispatch(out.format(), TEXFLOW_NPP_FORMATS(nppiFilterMedianBorder),
             with_border(session, in[0], out, mask, centre_of(mask), workspace(session, bytes)));
  };
  return {{"Median", queue}};
}

std::vector<Route> morphology(bool dilate, const cv::Mat& element, Size size, Format format) {
  const auto either = [dilate](auto if_dilating, auto if_eroding) { return dilate ? if_dilating : if_eroding; };
#define TEXFLOW_NPP_EITHER(dilating, eroding)                                                               \
  either(dilating##_8u_C1R_Ctx, eroding##_8u_C1R_Ctx), either(dilating##_8u_C3R_Ctx, eroding##_8u_C3R_Ctx), \
      either(dilating##_8u_C4R_Ctx, eroding##_8u_C4R_Ctx), either(dilating##_32f_C1R_Ctx, eroding##_32f_C1R_Ctx)

  // A session uploads floats, so the mask's bytes travel as such.
  cv::Mat carrier = cv::Mat::zeros(1, static_cast<int>(element.total()), CV_32F);
  std::copy_n(element.data, element.total(), carrier.data);
  const auto masked = [=, mask = NppiSize{element.cols, element.rows}](Session& session, std::span<const View> in,
                                                                       const View& out) {
    const auto* bytes = reinterpret_cast<const Npp8u*>(session.weights(carrier));
    dispatch(out.format(), TEXFLOW_NPP_EITHER(nppiDilateBorder, nppiErodeBorder),
             with_border(session, in[0], out, bytes, mask, centre_of(mask)));
  };
  const auto rectangle = [=](NppiSize mask) {
    return Route{dilate ? "Max" : "Min", [=](Session& session, std::span<const View> in, const View& out) {
                   dispatch(out.format(), TEXFLOW_NPP_EITHER(nppiFilterMaxBorder, nppiFilterMinBorder),
                            with_border(session, in[0], out, mask, centre_of(mask)));
                 }};
  };
  const auto fixed = [=](Session& session, std::span<const View> in, const View& out) {
    dispatch(out.format(), TEXFLOW_NPP_EITHER(nppiDilate3x3Border, nppiErode3x3Border),
             with_border(session, in[0], out));
  };
#undef TEXFLOW_NPP_EITHER

  const std::string name = dilate ? "Dilate" : "Erode";
  if (cv::countNonZero(element) < element.size().area()) return {{name, masked}};
  std::vector<Route> routes = square_routes(rectangle, element.cols, size, format);
  routes.push_back({name, masked});
  if (element.cols == 3) routes.push_back({name + "3x3", fixed});
  return routes;
}

std::vector<Route> sobel(int side) {
  const NppiMaskSize mask = side == 3 ? NPP_MASK_SIZE_3_X_3 : NPP_MASK_SIZE_5_X_5;
  const auto queue = [=](Session& session, std::span<const View> in, const View& out) {
    if (out.format() == Format::s16x1)
      return to_shorts(nppiFilterSobelVertBorder_8u16s_C1R_Ctx, session, in[0], out, mask);
    check(with_border(session, in[0], out, mask)(nppiFilterSobelVertMaskBorder_32f_C1R_Ctx, Npp32f{}));
  };
  return {{"SobelVert", queue}};
}

std::vector<Route> scharr() {
  const auto queue = [](Session& session, std::span<const View> in, const View& out) {
    if (out.format() == Format::s16x1) return to_shorts(nppiFilterScharrVertBorder_8u16s_C1R_Ctx, session, in[0], out);
    check(with_border(session, in[0], out)(nppiFilterScharrVertBorder_32f_C1R_Ctx, Npp32f{}));
  };
  return {{"ScharrVert", queue}};
}

}  // namespace texflow::bench::npp
