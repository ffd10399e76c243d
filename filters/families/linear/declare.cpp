#include <cmath>
#include <numeric>
#include <texflow/linear.hpp>

#include "filters/catalog/declaration.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Gaussian::Like> = "texflow|opencv";

namespace {

double sum_of(const std::vector<double>& weights) { return std::accumulate(weights.begin(), weights.end(), 0.0); }
double sum_of(const Separable::Options& options) { return sum_of(options.x.initial()) * sum_of(options.y.initial()); }
double sum_of(const Convolve::Options& options) {
  double sum = 0;
  for (const std::vector<double>& row : options.kernel) sum += sum_of(row);
  return sum;
}

template <class F>
void declare_kernel_keys(Declare<F>& stage) {
  using Options = typename F::Options;
  stage.keeps_flat_if([](const Options& options) {
    const double gain = (options.normalize ? 1 : sum_of(options)) * options.scale.initial();
    return std::abs(gain - 1) < 0.002 && options.delta.initial() == 0;  // To within half an 8-bit level.
  });
  stage.channels_apart()
      .key("normalize", &Options::normalize, "Divides the weights by their sum.")
      .key("scale", &Options::scale, "Multiplies the weights.")
      .key("delta", &Options::delta, "Added to the result.", Units::pixel)
      .key("anchor", &Options::anchor, "The tap over the output pixel. Default: the size / 2.")
      .border()
      .key("to", &Options::to, "The result's depth. Default: the input's.");
}

}  // namespace

void declare_linear(std::vector<StageDeclaration>& stages) {
  Declare<Gaussian>(stages, "gaussian", Role::spatial, "Blurs with a Gaussian.")
      .key("sigma", &Gaussian::Options::sigma, "In pixels. 0 derives it from the size.")
      .key("sigma_y", &Gaussian::Options::sigma_y, "Down the columns. 0 takes sigma.")
      .key("size", &Gaussian::Options::size, "Odd numbers of taps. Default: derived from the sigma.")
      .border()
      .key("like", &Gaussian::Options::like, "opencv keeps OpenCV's 8-bit weights above sigma 20, ripple and all.")
      .averages()
      .channels_apart()
      .example("gaussian sigma=2")
      .reference(
          "cv::GaussianBlur. 8-bit results are identical up to sigma 20, and beyond it within 1 level of unquantised "
          "weights. A NaN spreads over the window, which for a parameter may be up to that of its largest value.");

  Declare<Convolve> convolve(stages, "convolve", Role::spatial, "Filters with any 2D kernel, unflipped.");
  convolve.key("kernel", &Convolve::Options::kernel, "Rows of weights. One of rank 1 runs as two 1D passes.")
      .example("convolve kernel=0,-1,0;-1,5,-1;0,-1,0")
      .reference("cv::filter2D, within 1 level. A NaN spreads over the window.");
  declare_kernel_keys(convolve);

  Declare<Separable> separable(stages, "separable", Role::spatial, "Filters along rows, then down columns.");
  separable.key("x", &Separable::Options::x, "Weights along a row.")
      .key("y", &Separable::Options::y, "Weights down a column.")
      .example("separable x=1,1,1,1,1,1,1,1,1 y=1 normalize=true")
      .reference("cv::sepFilter2D, within 1 level. A NaN spreads over the window.");
  declare_kernel_keys(separable);
}

}  // namespace texflow::text
