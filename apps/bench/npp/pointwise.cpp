#include "apps/bench/npp/session.hpp"

namespace texflow::bench::npp {
namespace {

template <class From, class To>
void call_pointwise(auto function, Session& session, const View& from, const View& to, auto... arguments) {
  check(
      function(pixels<From>(from), step(from), pixels<To>(to), step(to), size_of(to), arguments..., session.context()));
}

}  // namespace

std::vector<Route> to_grey() {
  return {{"RGBToGray", [](Session& session, std::span<const View> in, const View& out) {
             call_pointwise<Npp8u, Npp8u>(nppiRGBToGray_8u_AC4C1R_Ctx, session, in[0], out);
           }}};
}

std::vector<Route> swap_red_and_blue() {
  return {{"SwapChannels", [](Session& session, std::span<const View> in, const View& out) {
             constexpr std::array order{2, 1, 0};
             call_pointwise<Npp8u, Npp8u>(nppiSwapChannels_8u_C3R_Ctx, session, in[0], out, order.data());
           }}};
}

std::vector<Route> to_float() {
  return {{"Convert", [](Session& session, std::span<const View> in, const View& out) {
             const auto convert = out.format() == Format::f32x1 ? nppiConvert_8u32f_C1R_Ctx : nppiConvert_8u32f_C3R_Ctx;
             call_pointwise<Npp8u, Npp32f>(convert, session, in[0], out);
           }}};
}

std::vector<Route> gain(const cv::Vec3f& gains, const cv::Vec3f& biases) {
  return {{"ColorTwist", [=](Session& session, std::span<const View> in, const View& out) {
             const Npp32f twist[3][4]{
                 {gains[0], 0, 0, biases[0]}, {0, gains[1], 0, biases[1]}, {0, 0, gains[2], biases[2]}};
             call_pointwise<Npp32f, Npp32f>(nppiColorTwist_32f_C3R_Ctx, session, in[0], out, &twist[0]);
           }}};
}

}  // namespace texflow::bench::npp
