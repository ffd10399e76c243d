// Convolutions for other families, whose stages and errors carry those families' names.
#pragma once

#include <texflow/linear.hpp>

namespace texflow::linear {

Filter separable(const std::string& name, const Separable::Options& options);
Filter convolve(const std::string& name, const Convolve::Options& options);
Filter gaussian(const std::string& name, const Gaussian::Options& options);
/// Those of `cv::getGaussianKernel` for a size alone.
std::vector<double> gaussian_weights(const std::string& name, int taps);

}  // namespace texflow::linear
