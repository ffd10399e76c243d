#include "apps/bench/npp/geometry.hpp"

#include <opencv2/core.hpp>
#include <utility>

#include "apps/bench/cuda/cuda.hpp"
#include "apps/bench/npp/session.hpp"

namespace texflow::bench::npp {
namespace {

NppiRect rect_of(const View& view) { return {0, 0, view.size().width, view.size().height}; }

/// NPP's warps skip the pixels that come from outside the source. To NPP's gain, only the first call clears them.
Route cleared_once(Route route) {
  route.queue = [queue = route.queue, first = true](Session& session, std::span<const View> in,
                                                    const View& out) mutable {
    if (std::exchange(first, false)) {
      cuda::check(cudaMemsetAsync(pixels<Npp8u>(out), 0, out.pitch() * out.size().height, session.context().hStream),
                  "cudaMemsetAsync");
    }
    queue(session, in, out);
  };
  return route;
}

/// A `call` for `dispatch`, for the warps, which differ only in the arguments before the stream.
auto with_rects(Session& session, const View& from, const View& to, auto... arguments) {
  return [=, &session]<class Sample>(auto function, Sample) {
    return function(pixels<Sample>(from), size_of(from), step(from), rect_of(from), pixels<Sample>(to), step(to),
                    rect_of(to), arguments..., session.context());
  };
}

/// The same for functions that take the size of the source and no other.
auto with_source_size(Session& session, const View& from, const View& to, auto... arguments) {
  return [=, &session]<class Sample>(auto function, Sample) {
    return function(pixels<Sample>(from), step(from), pixels<Sample>(to), step(to), size_of(from), arguments...,
                    session.context());
  };
}

/// Any continuous array that fills whole words, on the device.
template <class Value>
const Value* uploaded(Session& session, const cv::Mat& values) {
  const auto words = static_cast<int>(values.total() * values.elemSize() / 4);
  return reinterpret_cast<const Value*>(session.weights(cv::Mat(1, words, CV_32F, values.data)));
}

}  // namespace

std::vector<Route> warp(const cv::Mat& matrix, Interpolation method) {
  const int mode = std::array{NPPI_INTER_NN, NPPI_INTER_LINEAR, NPPI_INTER_CUBIC}.at(static_cast<std::size_t>(method));
  const auto queue = [=](Session& session, std::span<const View> in, const View& out) {
    const auto call = with_rects(session, in[0], out, reinterpret_cast<const double(*)[3]>(matrix.data), mode);
    if (matrix.rows == 2) {
      dispatch(out.format(), TEXFLOW_NPP_FORMATS(nppiWarpAffine), call);
    } else {
      dispatch(out.format(), TEXFLOW_NPP_FORMATS(nppiWarpPerspective), call);
    }
  };
  return {cleared_once({matrix.rows == 2 ? "WarpAffine" : "WarpPerspective", queue})};
}

std::vector<Route> remap(const cv::Mat& map_x, const cv::Mat& map_y) {
  const auto queue = [=](Session& session, std::span<const View> in, const View& out) {
    const Npp32f* xs = map_x.empty() ? pixels<Npp32f>(in[1]) : session.weights(map_x);
    const Npp32f* ys = map_x.empty() ? pixels<Npp32f>(in[2]) : session.weights(map_y);
    const int map_step = map_x.empty() ? step(in[1]) : static_cast<int>(map_x.step);
    dispatch(out.format(), TEXFLOW_NPP_FORMATS(nppiRemap), [&]<class Sample>(auto function, Sample) {
      return function(pixels<Sample>(in[0]), size_of(in[0]), step(in[0]), rect_of(in[0]), xs, map_step, ys, map_step,
                      pixels<Sample>(out), step(out), size_of(out), NPPI_INTER_LINEAR, session.context());
    });
  };
  return {cleared_once({"Remap", queue})};
}

std::vector<Route> crop(Point corner) {
  return {{"Copy", [=](Session& session, std::span<const View> in, const View& out) {
             const View part = in[0].roi({corner.x, corner.y, out.size().width, out.size().height});
             dispatch(out.format(), TEXFLOW_NPP_FORMATS(nppiCopy), with_source_size(session, part, out));
           }}};
}

std::vector<Route> pad(Point corner) {
  const auto queue = [=](Session& session, std::span<const View> in, const View& out) {
    dispatch(out.format(), TEXFLOW_NPP_FORMATS(nppiCopyConstBorder), [&]<class Sample>(auto function, Sample black) {
      const auto call = [&](auto fill) -> decltype(function(nullptr, 0, {}, nullptr, 0, {}, 0, 0, fill, {})) {
        return function(pixels<Sample>(in[0]), step(in[0]), size_of(in[0]), pixels<Sample>(out), step(out),
                        size_of(out), corner.y, corner.x, fill, session.context());
      };
      const std::array<Sample, 4> each{};
      if constexpr (std::is_invocable_v<decltype(call), Sample>) {
        return call(black);
      } else {
        return call(each.data());
      }
    });
  };
  return {{"CopyConstBorder", queue}};
}

std::vector<Route> mirror(bool left_and_right) {
  return {{"Mirror", [=](Session& session, std::span<const View> in, const View& out) {
             dispatch(out.format(), TEXFLOW_NPP_FORMATS(nppiMirror),
                      with_source_size(session, in[0], out, left_and_right ? NPP_VERTICAL_AXIS : NPP_HORIZONTAL_AXIS));
           }}};
}

std::vector<Route> transpose() {
  return {{"Transpose", [](Session& session, std::span<const View> in, const View& out) {
             dispatch(out.format(), TEXFLOW_NPP_FORMATS(nppiTranspose), with_source_size(session, in[0], out));
           }}};
}

std::vector<Route> quarter_turn(Size size, Format format) {
  std::vector<Route> routes = then(transpose(), {size.height, size.width}, format, mirror(false));
  routes.push_back({"Rotate", [=](Session& session, std::span<const View> in, const View& out) {
                      dispatch(format, TEXFLOW_NPP_FORMATS(nppiRotate),
                               with_rects(session, in[0], out, 90.0, 0.0, size.width - 1.0, NPPI_INTER_NN));
                    }});
  return routes;
}

std::vector<Route> lut(const cv::Mat& table) {
  const auto queue = [=](Session& session, std::span<const View> in, const View& out) {
    const auto* one = uploaded<Npp8u>(session, table);
    std::array each{one, one, one, one};
    if (out.format() == Format::u8x1) {
      check(with_source_size(session, in[0], out, one, 8)(nppiLUTPalette_8u_C1R_Ctx, Npp8u{}));
    } else {
      dispatch(out.format(), nullptr, nppiLUTPalette_8u_C3R_Ctx, nppiLUTPalette_8u_C4R_Ctx, nullptr,
               with_source_size(session, in[0], out, each.data(), 8));
    }
  };
  return {{"LUTPalette", queue}};
}

std::vector<Route> lut3d(const cv::Mat& nodes, int side) {
  const auto queue = [=](Session& session, std::span<const View> in, const View& out) {
    std::vector<Npp8u> levels(side);
    for (int i = 0; i < side; ++i) levels[i] = cv::saturate_cast<Npp8u>(255.0 * i / (side - 1));
    std::array axes{levels.data(), levels.data(), levels.data()};
    std::array sides{side, side, side};
    auto* values = const_cast<Npp32u*>(uploaded<Npp32u>(session, nodes));
    check(with_source_size(session, in[0], out, values, axes.data(), sides.data())(nppiLUT_Trilinear_8u_C4R_Ctx,
                                                                                   Npp8u{}));
  };
  return {{"LUT_Trilinear", queue}};
}

std::vector<Route> from_nv12() {
  return {{"NV12ToRGB_709CSC", [](Session& session, std::span<const View> in, const View& out) {
             const std::array<const Npp8u*, 2> planes{pixels<Npp8u>(in[0]), pixels<Npp8u>(in[1])};
             check(nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx(planes.data(), step(in[0]), pixels<Npp8u>(out), step(out),
                                                     size_of(out), session.context()));
           }}};
}

std::vector<Route> from_i420() {
  return {{"YCbCr420ToRGB", [](Session& session, std::span<const View> in, const View& out) {
             const std::array<const Npp8u*, 3> planes{pixels<Npp8u>(in[0]), pixels<Npp8u>(in[1]), pixels<Npp8u>(in[2])};
             std::array steps{step(in[0]), step(in[1]), step(in[2])};
             check(nppiYCbCr420ToRGB_8u_P3C3R_Ctx(planes.data(), steps.data(), pixels<Npp8u>(out), step(out),
                                                  size_of(out), session.context()));
           }}};
}

std::vector<Route> to_planes() {
  return {{"Copy_C3P3R", [](Session& session, std::span<const View> in, const View& out) {
             auto* first = pixels<Npp32f>(out);
             const std::size_t apart = out.plane_pitch() / sizeof(Npp32f);
             const std::array planes{first, first + apart, first + 2 * apart};
             check(nppiCopy_32f_C3P3R_Ctx(pixels<Npp32f>(in[0]), step(in[0]), planes.data(), step(out), size_of(out),
                                          session.context()));
           }}};
}

}  // namespace texflow::bench::npp
