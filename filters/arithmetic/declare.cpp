#include <texflow/arithmetic.hpp>

#include "filters/text/declaration.hpp"

namespace texflow::text {

// The rest take several images.
void declare_arithmetic(std::vector<StageDeclaration>& stages) {
  Declare<Abs>(stages, "abs", Role::colour, "Takes the magnitude of value * scale + offset, as of a gradient.")
      .key("scale", &Abs::Options::scale, "Multiplies every sample, alpha too.")
      .key("offset", &Abs::Options::offset, "Added after scaling, in the result's own units.")
      .key("to", &Abs::Options::to, "The result's depth. Default: the input's.")
      .channels_apart()
      .example("abs scale=2 offset=-255")
      .reference("cv::convertScaleAbs, within 1 level; identical without scaling. A NaN stays NaN.");
  Declare<Channels>(stages, "channels", Role::colour, "Keeps some of the channels, in any order.")
      .key("pick", &Channels::Options::pick, "One to four channels, counted from 0. Required.")
      .example("color to=rgb | channels pick=2,1,0")
      .reference("cv::mixChannels, identical. A NaN stays NaN.");
}

}  // namespace texflow::text
