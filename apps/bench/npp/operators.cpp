// NPP's ways to do the cells of the suite `operators`, with that suite's options.
#include <map>

#include "apps/bench/npp/session.hpp"

namespace texflow::bench::npp {
namespace {

using Inputs = std::span<const View>;
using Twist = std::array<Npp32f[4], 3>;

Npp8u* bytes(const View& view) { return pixels<Npp8u>(view); }

/// For functions of one image, whose arguments follow the size.
Route of_one(std::string name, auto function, auto... arguments) {
  return {std::move(name), [=](Session& session, Inputs in, const View& out) {
            check(function(bytes(in[0]), step(in[0]), bytes(out), step(out), size_of(out), arguments...,
                           session.context()));
          }};
}

/// The same for two. NPP subtracts its first image from its second, and likewise divides.
Route of_two(std::string name, auto function, auto... arguments) {
  return {std::move(name), [=](Session& session, Inputs in, const View& out) {
            check(function(bytes(in[1]), step(in[1]), bytes(in[0]), step(in[0]), bytes(out), step(out), size_of(out),
                           arguments..., session.context()));
          }};
}

Route twisting(const Twist& twist) {
  return {"ColorTwist", [=](Session& session, Inputs in, const View& out) {
            of_one("", nppiColorTwist32f_8u_C3R_Ctx, twist.data()).queue(session, in, out);
          }};
}

Route pyramid_layer(bool down) {
  return {"GaussPyramidLayer", [=](Session& session, Inputs in, const View& out) {
            const bool grey = out.format() == Format::u8x1;
            const auto function = down ? (grey ? nppiFilterGaussPyramidLayerDownBorder_8u_C1R_Ctx
                                               : nppiFilterGaussPyramidLayerDownBorder_8u_C3R_Ctx)
                                       : (grey ? nppiFilterGaussPyramidLayerUpBorder_8u_C1R_Ctx
                                               : nppiFilterGaussPyramidLayerUpBorder_8u_C3R_Ctx);
            static const cv::Mat weights(cv::Matx<float, 1, 5>(1, 4, 6, 4, 1) * (1 / 16.0F));
            check(with_border(session, in[0], out, 2.0F, 5, session.weights(weights))(function, Npp8u{}));
          }};
}

/// Those of an I420 frame, whose chroma rows are evenly spaced only if it is packed.
struct Planes {
  Planes(const View& frame, int rows) : steps{step(frame), step(frame) / 2, step(frame) / 2} {
    if (step(frame) != frame.size().width) check(NPP_STEP_ERROR);
    const std::size_t luma = frame.pitch() * rows;
    starts = {bytes(frame), bytes(frame) + luma, bytes(frame) + luma * 5 / 4};
  }
  std::array<Npp8u*, 3> starts{};
  std::array<int, 3> steps;
};

void to_i420(Session& session, Inputs in, const View& out) {
  Planes planes(out, in[0].size().height);
  check(nppiRGBToYCbCr420_8u_C3P3R_Ctx(bytes(in[0]), step(in[0]), planes.starts.data(), planes.steps.data(),
                                       size_of(in[0]), session.context()));
}

void stacked_i420(Session& session, Inputs in, const View& out) {
  Planes planes(in[0], out.size().height);
  check(nppiYCbCr420ToRGB_8u_P3C3R_Ctx(planes.starts.data(), planes.steps.data(), bytes(out), step(out), size_of(out),
                                       session.context()));
}

void stacked_nv12(Session& session, Inputs in, const View& out) {
  const std::array planes{bytes(in[0]), bytes(in[0]) + in[0].pitch() * out.size().height};
  check(nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx(planes.data(), step(in[0]), bytes(out), step(out), size_of(out),
                                          session.context()));
}

void demosaic(Session& session, Inputs in, const View& out) {
  const NppiSize size = size_of(out);
  check(nppiCFAToRGB_8u_C1C3R_Ctx(bytes(in[0]), step(in[0]), size, {0, 0, size.width, size.height}, bytes(out),
                                  step(out), NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED, session.context()));
}

void threshold_by_comparing(Session& session, Inputs in, const View& out) {
  check(nppiCompareC_8u_C1R_Ctx(bytes(in[0]), step(in[0]), 127, bytes(out), step(out), size_of(out), NPP_CMP_GREATER,
                                session.context()));
}

void adaptive_threshold(Session& session, Inputs in, const View& out) {
  check(with_border(session, in[0], out, NppiSize{11, 11}, 2.0F, 255, 0)(
      nppiFilterThresholdAdaptiveBoxBorder_8u_C1R_Ctx, Npp8u{}));
}

void in_range(Session& session, Inputs in, const View& out) {
  const View below = session.scratch(out.size(), Format::u8x1);
  constexpr std::array<Npp8u, 3> low{40, 60, 60};
  constexpr std::array<Npp8u, 3> high{160, 255, 200};
  for (const auto& [bound, to, relation] :
       {std::tuple{low.data(), out, NPP_CMP_GREATER_EQ}, {high.data(), below, NPP_CMP_LESS_EQ}}) {
    check(nppiCompareC_8u_C3R_Ctx(bytes(in[0]), step(in[0]), bound, bytes(to), step(to), size_of(to), relation,
                                  session.context()));
  }
  check(nppiAnd_8u_C1IR_Ctx(bytes(below), step(below), bytes(out), step(out), size_of(out), session.context()));
}

void look_up(Session& session, Inputs in, const View& out) {
  static const cv::Mat words = [] {
    cv::Mat table(1, 64, CV_32F);
    for (int level = 0; level < 256; ++level) table.data[level] = 255 - level;
    return table;
  }();
  const auto* table = reinterpret_cast<const Npp8u*>(session.weights(words));
  check(nppiLUTPalette_8u_C1R_Ctx(bytes(in[0]), step(in[0]), bytes(out), step(out), size_of(out), table, 8,
                                  session.context()));
}

void weighted_sum(Session& session, Inputs in, const View& out) {
  check(nppiAlphaCompC_8u_C3R_Ctx(bytes(in[0]), step(in[0]), 153, bytes(in[1]), step(in[1]), 102, bytes(out), step(out),
                                  size_of(out), NPPI_OP_ALPHA_PLUS, session.context()));
}

void absolute_bytes(Session& session, Inputs in, const View& out) {
  const View between = session.scratch(out.size(), Format::s16x1);
  check(nppiAbs_16s_C1R_Ctx(pixels<Npp16s>(in[0]), step(in[0]), pixels<Npp16s>(between), step(between), size_of(out),
                            session.context()));
  check(nppiConvert_16s8u_C1R_Ctx(pixels<Npp16s>(between), step(between), bytes(out), step(out), size_of(out),
                                  session.context()));
}

void magnitude(Session& session, Inputs in, const View& out) {
  auto* sum = pixels<Npp32f>(out);
  check(nppiSqr_32f_C1R_Ctx(pixels<Npp32f>(in[0]), step(in[0]), sum, step(out), size_of(out), session.context()));
  check(
      nppiAddSquare_32f_C1IR_Ctx(pixels<Npp32f>(in[1]), step(in[1]), sum, step(out), size_of(out), session.context()));
  check(nppiSqrt_32f_C1IR_Ctx(sum, step(out), size_of(out), session.context()));
}

void extract_green(Session& session, Inputs in, const View& out) {
  check(nppiCopy_8u_C3C1R_Ctx(bytes(in[0]) + 1, step(in[0]), bytes(out), step(out), size_of(out), session.context()));
}

void merge_three(Session& session, Inputs in, const View& out) {
  const std::array planes{bytes(in[0]), bytes(in[1]), bytes(in[2])};
  check(nppiCopy_8u_P3C3R_Ctx(planes.data(), step(in[0]), bytes(out), step(out), size_of(out), session.context()));
}

void masked_copy(Session& session, Inputs in, const View& out) {
  check(nppiCopy_8u_C3R_Ctx(bytes(in[2]), step(in[2]), bytes(out), step(out), size_of(out), session.context()));
  check(nppiCopy_8u_C3MR_Ctx(bytes(in[1]), step(in[1]), bytes(out), step(out), size_of(out), bytes(in[0]), step(in[0]),
                             session.context()));
}

}  // namespace

std::vector<Route> operator_routes(const std::string& cell) {
  static const std::multimap<std::string, Route> all{
      {"threshold", of_one("Threshold_LTValGTVal", nppiThreshold_LTValGTVal_8u_C1R_Ctx, 128, 0, 127, 255)},
      {"threshold", Route{"CompareC", threshold_by_comparing}},
      {"adaptive threshold 11", Route{"ThresholdAdaptiveBox", adaptive_threshold}},
      {"in range", Route{"CompareC + CompareC + And", in_range}},
      {"compare", of_two("Compare", nppiCompare_8u_C1R_Ctx, NPP_CMP_LESS)},
      {"to grey", of_one("RGBToGray", nppiRGBToGray_8u_C3C1R_Ctx)},
      {"to HSV", of_one("RGBToHSV", nppiRGBToHSV_8u_C3R_Ctx)},
      {"from HSV", of_one("HSVToRGB", nppiHSVToRGB_8u_C3R_Ctx)},
      {"to HLS", of_one("RGBToHLS", nppiRGBToHLS_8u_C3R_Ctx)},
      {"to YCrCb",
       twisting({{{0.299F, 0.587F, 0.114F, 0}, {0.5F, -0.4187F, -0.0813F, 128}, {-0.1687F, -0.3313F, 0.5F, 128}}})},
      {"linear to Lab", of_one("BGRToLab", nppiBGRToLab_8u_C3R_Ctx)},
      {"demosaic", Route{"CFAToRGB", demosaic}},
      {"to I420", Route{"RGBToYCbCr420", to_i420}},
      {"from I420", Route{"YCbCr420ToRGB", stacked_i420}},
      {"from NV12", Route{"NV12ToRGB_709CSC", stacked_nv12}},
      {"transform", twisting({{{0.39F, 0.77F, 0.19F, 0}, {0.35F, 0.69F, 0.17F, 0}, {0.27F, 0.53F, 0.13F, 0}}})},
      {"LUT", Route{"LUTPalette", look_up}},
      {"add", of_two("Add", nppiAdd_8u_C3RSfs_Ctx, 0)},
      {"subtract", of_two("Sub", nppiSub_8u_C3RSfs_Ctx, 0)},
      {"multiply", of_two("Mul", nppiMul_8u_C3RSfs_Ctx, 8)},
      {"divide", of_two("Div", nppiDiv_8u_C3RSfs_Ctx, -6)},
      {"absdiff", of_two("AbsDiff", nppiAbsDiff_8u_C3R_Ctx)},
      {"addWeighted", Route{"AlphaCompC", weighted_sum}},
      {"and", of_two("And", nppiAnd_8u_C3R_Ctx)},
      {"not", of_one("Not", nppiNot_8u_C3R_Ctx)},
      {"convertScaleAbs", Route{"Abs + Convert", absolute_bytes}},
      {"magnitude", Route{"Sqr + AddSquare + Sqrt", magnitude}},
      {"extract channel", Route{"Copy", extract_green}},
      {"merge", Route{"Copy", merge_three}},
      {"masked copy", Route{"Copy + Copy", masked_copy}},
      {"pyrDown", pyramid_layer(true)},
      {"pyrUp", pyramid_layer(false)}};
  std::vector<Route> routes;
  for (auto [route, end] = all.equal_range(cell); route != end; ++route) routes.push_back(route->second);
  return routes;
}

}  // namespace texflow::bench::npp
