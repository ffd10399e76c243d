// What `devices --check` runs, with a model of each result in double precision that shares no code with the kernels.
#pragma once

#include <functional>
#include <string>
#include <texflow/image.hpp>
#include <vector>

namespace texflow::command {

/// Of a u8, u16 or f32 image. Beyond the edge lies the nearest pixel.
double sample_at(const Image& image, int x, int y, int channel);

using Model = std::function<double(int x, int y, int channel)>;

struct CheckCase {
  std::string pipeline;
  Format format;
  Size size;
  Size result_size;
  double tolerance;  ///< From the unrounded model, in the result's own units.
  Model (*model_of)(const Image& input);
};

std::vector<CheckCase> check_cases();

/// The same noise on every machine. Most of it is dark, so that its histogram is not flat.
Image check_noise(Size size, Format format);

}  // namespace texflow::command
