#include <numeric>
#include <opencv2/imgproc.hpp>
#include <texflow/linear.hpp>
#include <texflow/pointwise.hpp>

#include "tests/conformance/inversions.hpp"
#include "tests/conformance/stencils.hpp"

namespace texflow::test {
namespace {

using Weights = std::vector<double>;

Weights signed_weights(int count, int seed) {
  Weights weights(count);
  cv::RNG(seed * 7919 + count)
      .fill(weights, cv::RNG::UNIFORM, -1.0 / std::sqrt(count), 1.0 / std::sqrt(count) + 2.0 / count);
  return weights;
}

/// The definition, tap by tap in double.
cv::Mat correlation_model(const cv::Mat& input, const cv::Mat_<double>& kernel, Point anchor, Border border,
                          const Weights& value) {
  const cv::Mat whole =
      extended(input, {anchor.x, anchor.y, kernel.cols - 1 - anchor.x, kernel.rows - 1 - anchor.y}, border, value);
  cv::Mat sum = cv::Mat::zeros(input.size(), whole.type());
  for (int y = 0; y < kernel.rows; ++y) {
    for (int x = 0; x < kernel.cols; ++x) cv::scaleAdd(whole({x, y, input.cols, input.rows}), kernel(y, x), sum, sum);
  }
  return sum;
}

cv::Mat separable_model(const cv::Mat& input, const Weights& x, const Weights& y, Point anchor, Border border,
                        Weights value) {
  const cv::Mat rows = correlation_model(input, cv::Mat(x).t(), {anchor.x, 0}, border, value);
  for (double& channel : value) channel *= std::accumulate(x.begin(), x.end(), 0.0);
  return correlation_model(rows, cv::Mat(y), {0, anchor.y}, border, value);
}

Weights gaussian_weights(int taps, double sigma, int depth) {
  if (taps == 0) taps = cvRound(2 * (depth == CV_8U ? 3 : 4) * sigma + 1) | 1;
  return cv::getGaussianKernel(taps, sigma, CV_64F);
}

Case gaussian_case(Gaussian::Options options, Border border, const cv::Mat& input) {
  const Weights value = value_beyond(border, format_of(input));
  options.border = border;
  options.border_value = value;
  const double sigma_x = options.sigma.initial();
  const double sigma_y = options.sigma_y.initial() > 0 ? options.sigma_y.initial() : sigma_x;
  const Weights x = gaussian_weights(options.size.width, sigma_x, input.depth());
  const Weights y = gaussian_weights(options.size.height, sigma_y, input.depth());
  const Size reach{static_cast<int>(x.size() / 2), static_cast<int>(y.size() / 2)};
  const bool is_exact =
      input.depth() == CV_8U && (std::max(sigma_x, sigma_y) <= 20 || options.like == Gaussian::Like::opencv);
  const cv::Size size(options.size.width, options.size.height);
  const auto reference = [=](const Mats& inputs) {
    if (!is_exact) return separable_model(inputs[0], x, y, {reach.width, reach.height}, border, value);
    return with_border(inputs[0], reach, border, value,
                       [&](const cv::Mat& from, cv::Mat& to) { cv::GaussianBlur(from, to, size, sigma_x, sigma_y); });
  };
  return {.name = fmt::format("gaussian {},{} {}x{} {}", sigma_x, sigma_y, x.size(), y.size(), to_string(border)),
          .filter = Gaussian(options),
          .inputs = {input},
          .reference = reference,
          .tolerance = is_exact ? identical() : Tolerance{},
          .window = {2 * reach.width + 1, 2 * reach.height + 1}};
}

/// What `Convolve` and `Separable` both take.
struct Finish {
  const char* name = "";
  bool corner_anchor = false;
  bool normalize = false;
  double scale = 1;
  double delta = 0;  ///< As a share of white.
  std::optional<Depth> to{};
};

Finish sampled_finish(Sample& sample) {
  return sample.one_of<Finish>({{},
                                {.name = " anchored", .corner_anchor = true, .delta = 0.25},
                                {.name = " normalized", .normalize = true, .scale = 0.75},
                                {.name = " to f32", .scale = -2, .to = Depth::f32},
                                {.name = " to s16", .scale = 0.5, .delta = -0.125, .to = Depth::s16}});
}

/// Completes the options of either filter, whose weights multiply out to `kernel`.
template <class Linear>
Case linear_case(const char* name, typename Linear::Options options, const cv::Mat_<double>& kernel, Finish finish,
                 Border border, const cv::Mat& input) {
  const Depth depth = depth_of(format_of(input));
  const Weights value = value_beyond(border, format_of(input));
  const Point anchor = finish.corner_anchor ? Point{kernel.cols - 1, 0} : Point{kernel.cols / 2, kernel.rows / 2};
  const double delta = finish.delta * full_scale(depth);
  if (finish.corner_anchor) options.anchor = anchor;
  options.normalize = finish.normalize;
  options.scale = finish.scale;
  options.delta = delta;
  options.border = border;
  options.border_value = value;
  options.to = finish.to;

  const cv::Mat weights = kernel * (finish.scale / (finish.normalize ? cv::sum(kernel)[0] : 1));
  const auto reference = [=](const Mats& inputs) -> cv::Mat {
    if (depth != Depth::u8 || finish.to) {
      return correlation_model(inputs[0], weights, anchor, border, value) + cv::Scalar::all(delta);
    }
    return with_border(inputs[0], size_of(weights), border, value, [&](const cv::Mat& from, cv::Mat& to) {
      cv::filter2D(from, to, -1, weights, {anchor.x, anchor.y}, delta);
    });
  };
  return {.name = fmt::format("{} {}{} {}", name, to_string(size_of(kernel)), finish.name, to_string(border)),
          .filter = Linear(options),
          .inputs = {input},
          .reference = reference,
          .tolerance = {.outliers = 0.001, .gain = cv::norm(weights, cv::NORM_L1), .range = full_scale(depth)},
          .window = size_of(kernel)};
}

Case convolve_case(const cv::Mat_<double>& kernel, Finish finish, Border border, const cv::Mat& input) {
  Convolve::Options options;
  for (int y = 0; y < kernel.rows; ++y) options.kernel.emplace_back(kernel[y], kernel[y] + kernel.cols);
  return linear_case<Convolve>("convolve", options, kernel, finish, border, input);
}

cv::Mat full_rank_kernel(Size taps) {
  return cv::Mat(signed_weights(taps.width * taps.height, 1), true).reshape(1, taps.height);
}

cv::Mat outer_product(const Weights& x, const Weights& y) { return cv::Mat(y) * cv::Mat(x).t(); }

Case separable_case(Size taps, Finish finish, Border border, const cv::Mat& input) {
  const Weights x = signed_weights(taps.width, 2);
  const Weights y = signed_weights(taps.height, 3);
  return linear_case<Separable>("separable", {.x = x, .y = y}, outer_product(x, y), finish, border, input);
}

void sample_gaussians(Sample& sample, Format format) {
  const Border border = sample.border();
  const auto options = sample.one_of<Gaussian::Options>({{.size = {3, 3}},
                                                         {.size = {5, 9}},
                                                         {.sigma = 1},
                                                         {.sigma = 2.5, .sigma_y = 0.6},
                                                         {.sigma = 3, .size = {1, 13}},
                                                         {.sigma = 5.3}});
  add_at_awkward_sizes(sample, format, Content::noise,
                       [&](const cv::Mat& input) { return gaussian_case(options, border, input); });
}

void sample_convolutions(Sample& sample, Format format) {
  const Border border = sample.border();
  const Size taps = sample.one_of<Size>({{3, 3}, {5, 5}, {4, 2}, {9, 7}, {15, 15}});
  const Finish finish = sampled_finish(sample);
  add_at_awkward_sizes(sample, format, Content::noise, [&](const cv::Mat& input) {
    return convolve_case(full_rank_kernel(taps), finish, border, input);
  });
}

CONFORMANCE("An 8-bit Gaussian is identical to cv::GaussianBlur", "[linear][gaussian]", 15) {
  sample_gaussians(sample, sample.format({Depth::u8}));
}

CONFORMANCE("A deeper Gaussian matches the model", "[linear][gaussian]", 12) {
  sample_gaussians(sample, sample.format(deep_depths));
}

CONFORMANCE("A Gaussian between two conversions matches the model", "[linear][gaussian]", 3) {
  const Format format = sample.one_of({Format::u16x3, Format::u16x4, Format::s16x2});
  const Border border = sample.one_of({Border::reflect, Border::wrap, Border::replicate});
  Case unaligned = gaussian_case({.sigma = 2, .sigma_y = 1.5, .size = {13, 9}}, border, picture({263, 37}, format));
  unaligned.filter = Convert({.to = Depth::f32}) | unaligned.filter | Convert({.to = depth_of(format)});
  unaligned.place = Place::unaligned;
  sample.add(unaligned);
}

CONFORMANCE("A Gaussian may be as wide as sigma 250", "[linear][gaussian]", 6) {
  const Format format = sample.each_of({Format::u8x3, Format::u8x1, Format::u16x2, Format::f32x1});
  const Border border = sample.border();
  sample.add(gaussian_case({.sigma = 250}, border, picture({331, 19}, format, Content::black_and_white)));
  sample.add(gaussian_case({.sigma = 30, .like = Gaussian::Like::opencv}, border, picture({97, 83}, format)));
  // Several tiles each way, and an axis that is narrow, or not blurred at all.
  sample.add(gaussian_case({.sigma = 12.3}, border, picture({611, 301}, format)));
  sample.add(gaussian_case({.sigma = 1, .sigma_y = 27}, border, picture({97, 283}, format, Content::black_and_white)));
  sample.add(gaussian_case({.sigma = 14, .sigma_y = 0.2}, border, picture({211, 9}, format)));
}

CONFORMANCE("A wide 8-bit Gaussian is exact in any view, and between other stages", "[linear][gaussian]", 4) {
  const Format format = sample.one_of({Format::u8x3, Format::u8x4, Format::u8x1});
  const Place place = sample.place();
  const bool between = sample.flag();
  for (const double sigma : {11.5, 19.0}) {
    Case wide = gaussian_case({.sigma = sigma}, Border::reflect101, picture({277, 211}, format));
    wide.place = place;
    sample.add(between ? between_inversions(wide) : wide);
  }
}

CONFORMANCE("An 8-bit Convolve matches cv::filter2D", "[linear][convolve]", 12) {
  sample_convolutions(sample, sample.format({Depth::u8}));
}

CONFORMANCE("A deeper Convolve matches the model", "[linear][convolve]", 9) {
  sample_convolutions(sample, sample.format(deep_depths));
}

CONFORMANCE("Convolve takes kernels of rank 1, of nearly rank 1 and of any size", "[linear][convolve]", 6) {
  const cv::Mat input = picture({83, 57}, sample.each_of({Format::u8x3, Format::u16x1, Format::f32x2}));
  const Border border = sample.border();
  cv::Mat_<double> kernel = outer_product(signed_weights(7, 4), signed_weights(6, 5));
  sample.add(convolve_case(kernel, {.name = " of rank 1"}, border, input));
  kernel(1, 2) += 0.01;
  sample.add(convolve_case(kernel, {.name = " nearly of rank 1"}, border, input));
  sample.add(convolve_case(full_rank_kernel({67, 61}), {}, border, input({0, 0, 37, 21})));
}

CONFORMANCE("Separable matches its product kernel", "[linear][separable]", 12) {
  const Format format = sample.format();
  const Border border = sample.border();
  const Size taps = sample.one_of<Size>({{3, 3}, {1, 6}, {8, 1}, {7, 11}, {33, 35}});
  const Finish finish = sampled_finish(sample);
  add_at_awkward_sizes(sample, format, Content::noise,
                       [&](const cv::Mat& input) { return separable_case(taps, finish, border, input); });
}

CONFORMANCE("Linear filters take very wide, very tall and harsh images", "[linear][extreme]", 6) {
  const Format format = sample.each_of({Format::u8x3, Format::u8x1, Format::f32x1});
  const Border border = sample.border();
  Mats inputs{picture({1201, 877}, format, Content::black_and_white)};
  for (const Size size : extreme_sizes) inputs.push_back(picture(size, format));
  for (const cv::Mat& input : inputs) {
    sample.add(gaussian_case({.sigma = 0.8, .size = {5, 5}}, border, input));
    sample.add(convolve_case(full_rank_kernel({3, 3}), {}, border, input));
  }
}

CONFORMANCE("In a linear filter, a NaN reaches only the windows that hold it", "[linear][nan]", 6) {
  const cv::Mat input = picture_with_nans(sample.each_of({1, 3, 4}));
  const Border border = sample.border();
  sample.add(gaussian_case({.sigma = 1.2}, border, input));
  sample.add(gaussian_case({.sigma = 9, .size = {67, 3}}, border, input));
  sample.add(convolve_case(full_rank_kernel({4, 3}), {}, border, input));
}

TEST_CASE("Linear filters refuse options that mean nothing", "[linear]") {
  CHECK_REFUSED(Gaussian({}), "sigma");
  CHECK_REFUSED(Gaussian({.sigma = -1}), "sigma");
  CHECK_REFUSED(Gaussian({.sigma = NAN}), "sigma");
  CHECK_REFUSED(Gaussian({.sigma = 1e9}), "limit");
  CHECK_REFUSED(Gaussian({.size = {4, 3}}), "odd");
  CHECK_REFUSED(Convolve({}), "kernel");
  CHECK_REFUSED(Convolve({.kernel = {{1, 2}, {3}}}), "kernel");
  CHECK_REFUSED(Convolve({.kernel = {{1, NAN}}}), "finite");
  CHECK_REFUSED(Convolve({.kernel = {{1, -1}}, .normalize = true}), "normalize");
  CHECK_REFUSED(Convolve({.kernel = {{1, 2}}, .anchor = Point{2, 0}}), "anchor");
  CHECK_REFUSED(Separable({.x = Weights{}}), "separable");
  CHECK_REFUSED(Separable({.x = Weights(70000, 1.0)}), "limit");
  CHECK_REFUSED(Gaussian({.sigma = 1, .border = Border::constant, .border_value = {1, 2, 3, 4, 5}}), "border_value");
}

}  // namespace
}  // namespace texflow::test
