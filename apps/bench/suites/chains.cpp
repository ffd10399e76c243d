// Several stages in one pipeline, beside the same NPP calls one after another.
#include <opencv2/imgproc.hpp>
#include <texflow/pointwise.hpp>

#include "apps/bench/cells/operations.hpp"
#include "apps/bench/measure/contenders.hpp"
#include "apps/bench/npp/routes.hpp"

namespace texflow::bench {
namespace {

Operation recolor(const Color::Options& options, cv::ColorConversionCodes code) {
  Operation operation{Color(options), [=](cv::InputArray in, cv::OutputArray out) { cv::cvtColor(in, out, code); }};
  if constexpr (npp::available) {
    operation.npp_routes = options.to == Color::Order::grey ? npp::to_grey() : npp::swap_red_and_blue();
  }
  return operation;
}

Operation convert_to_float() {
  Operation operation{Convert({.to = Depth::f32}),
                      [](cv::InputArray in, cv::OutputArray out) { in.getMat().convertTo(out, CV_32F); }};
  if constexpr (npp::available) operation.npp_routes = npp::to_float();
  return operation;
}

/// From 0-255 to ImageNet's mean and deviation.
Operation standardize() {
  const cv::Scalar gains(1 / 58.4, 1 / 57.1, 1 / 57.4);
  const cv::Scalar biases = -gains.mul({123.7, 116.3, 103.5});
  Operation operation{Gain({{gains[0], gains[1], gains[2]}, {biases[0], biases[1], biases[2]}}),
                      [=](cv::InputArray in, cv::OutputArray out) {
                        cv::multiply(in, gains, out);
                        cv::add(out, biases, out);
                      }};
  if constexpr (npp::available) operation.npp_routes = npp::gain(cv::Vec3d(gains.val), cv::Vec3d(biases.val));
  return operation;
}

void run_chains(const Options& options, Results& results) {
  using enum Format;
  constexpr Size frame{3840, 2160};
  constexpr Size web{2560, 1440};
  constexpr Size network{1280, 720};
  const cv::Mat sharpen(cv::Matx33f(0, -0.25, 0, -0.25, 2, -0.25, 0, -0.25, 0), true);
  const cv::Mat laplacian(cv::Matx33f(0, 1, 0, 1, -4, 1, 0, 1, 0), true);

  std::vector<Cell> cells{chain("shrink, denoise, sharpen",
                                {{{frame, u8x3}, resize(Resize::Method::linear, web, u8x3)},
                                 {{web, u8x3}, bilateral(5, u8x3)},
                                 {{web, u8x3}, convolve(sharpen, u8x3)}},
                                {.max = 8, .mean = 0.5}),
                          chain("shrink, to RGB, to float, standardize",
                                {{{frame, u8x3}, resize(Resize::Method::area, network, u8x3)},
                                 {{network, u8x3}, recolor({Color::Order::bgr, Color::Order::rgb}, cv::COLOR_BGR2RGB)},
                                 {{network, u8x3}, convert_to_float()},
                                 {{network, f32x3}, standardize()}},
                                {.max = 2.01 / 57.1}),
                          chain("to grey, blur, to float, Laplacian",
                                {{{frame, u8x4}, recolor({.to = Color::Order::grey}, cv::COLOR_RGBA2GRAY)},
                                 {{frame, u8x1}, gaussian(5, u8x1)},
                                 {{frame, u8x1}, convert_to_float()},
                                 {{frame, f32x1}, convolve(laplacian, f32x1)}},
                                {.max = 1e-5 * 255 * 8})};
  cells.back().operation.npp_difference = "NPP rounds its blur in its own way, which the Laplacian amplifies.";
  run_beside_npp(cells, options, results);
}

const Registration chains_suite({"chains", "Whole pipelines beside the same NPP calls", run_chains});

}  // namespace
}  // namespace texflow::bench
