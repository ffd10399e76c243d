#include <texflow/video.hpp>

#include "filters/text/declaration.hpp"

namespace texflow::text {

// A video frame is several images, so it has no stage in text.
void declare_video(std::vector<StageDeclaration>& stages) {
  Declare<Normalize>(stages, "normalize", Role::colour, "Computes (value - mean) / deviation, as floats.")
      .key("mean", &Normalize::Options::mean, "One number, or one for each channel. Default: 0.", Units::pixel)
      .key("deviation", &Normalize::Options::deviation, "Likewise. Default: 255, so that results run from 0 to 1.",
           Units::pixel)
      .key("to", &Normalize::Options::to, "The result's depth: f32, f16 or bf16.")
      .channels_apart([](const Normalize::Options& options) {
        return options.mean.initial().size() <= 1 && options.deviation.initial().size() <= 1;
      })
      .rescales()
      .example("color to=rgb | normalize mean=123.675,116.28,103.53 deviation=58.395,57.12,57.375")
      .reference("a double-precision model, within the tolerance of floats. A NaN stays NaN.");
}

}  // namespace texflow::text
