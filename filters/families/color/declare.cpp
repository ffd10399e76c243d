#include <texflow/color.hpp>

#include "filters/catalog/declaration.hpp"
#include "filters/families/pointwise/names.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Space> = "hsv|hls|lab|ycrcb|yuv";
template <>
inline constexpr std::string_view enum_names<Demosaic::Pattern> = "rggb|grbg|gbrg|bggr";

void declare_color(std::vector<StageDeclaration>& stages) {
  Declare<Adjust>(stages, "adjust", Role::colour, "Changes brightness, contrast, saturation and hue, in that order.")
      .key("brightness", &Adjust::Options::brightness, "Multiplies the colours.")
      .key("contrast", &Adjust::Options::contrast, "Multiplies their distance from the whole image's mean grey.")
      .key("saturation", &Adjust::Options::saturation, "Multiplies their distance from the pixel's own grey.")
      .key("hue", &Adjust::Options::hue, "Added, in turns: from -0.5 to 0.5.")
      .measures([](const Adjust::Options& options) { return options.contrast.initial() != 1; })
      .example("adjust brightness=1.1 saturation=1.6 hue=0.05")
      .reference(
          "torchvision's formulas for float tensors, within 1 level. Its 8-bit results are truncated after each step, "
          "so they may be a level darker for each. Colours are clipped to black and white, and a NaN becomes black.");
  Declare<Transform>(stages, "transform", Role::colour, "Multiplies each pixel by a matrix.")
      .key("matrix", &Transform::Options::matrix,
           "A row for each channel of the result. A square one that is too small by alpha leaves that alone. Required.")
      .key("offset", &Transform::Options::offset, "Added afterwards: one number, or one for each row.", Units::pixel)
      .example("color to=rgb | transform matrix=0.39,0.77,0.19;0.35,0.69,0.17;0.27,0.53,0.13")
      .reference("cv::transform, within 1 level. A NaN spoils its pixel.");
  const std::string spaces =
      "cv::cvtColor. In 8 bits it is identical, but for HLS and from HSV, which are within 1 level. Lab of floats "
      "follows the formulas, from which OpenCV's table strays by up to 0.5. A NaN spoils its pixel.";
  Declare<ToSpace>(stages, "to_space", Role::colour, "Turns RGB into HSV, HLS, Lab, YCrCb or YUV, on OpenCV's scales.")
      .key("space", &ToSpace::Options::space, "The result's.")
      .key("from", &ToSpace::Options::from, "The input's channels. Default: rgb or rgba.")
      .key("full_hue", &ToSpace::Options::full_hue, "A turn of 8-bit hue is 256, and not 180.")
      .key("linear", &ToSpace::Options::linear, "For Lab: the colours are linear light, and not sRGB.")
      .key("drop_alpha", &ToSpace::Options::drop_alpha, "Leaves out alpha, which otherwise stays.")
      .example("color to=rgb | to_space space=lab")
      .reference(spaces);
  Declare<FromSpace>(stages, "from_space", Role::colour, "Turns such a space back into RGB.")
      .key("space", &FromSpace::Options::space, "The input's.")
      .key("to", &FromSpace::Options::to, "The result's channels. Default: rgb or rgba.")
      .key("full_hue", &FromSpace::Options::full_hue, "A turn of 8-bit hue is 255, and not 180.")
      .key("linear", &FromSpace::Options::linear, "For Lab: the result is linear light, and not sRGB.")
      .example("color to=rgb | to_space space=hsv | gain gain=1,0.4,1 | from_space space=hsv")
      .reference(spaces);
  Declare<Demosaic>(stages, "demosaic", Role::unknown, "Makes colours of a sensor's Bayer mosaic, bilinearly.")
      .key("pattern", &Demosaic::Options::pattern, "The colours of the top left 2x2 pixels. OpenCV's BayerBG is rggb.")
      .key("to", &Demosaic::Options::to, "The result's channels.")
      .moves_nothing()
      .example("color to=grey | demosaic pattern=rggb")
      .reference("cv::cvtColor, identical; grey is within 1 level. A NaN spoils the pixels around it.");
}

}  // namespace texflow::text
