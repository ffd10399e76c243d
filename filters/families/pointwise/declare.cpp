#include <texflow/pointwise.hpp>

#include "filters/catalog/declaration.hpp"
#include "filters/families/pointwise/names.hpp"

namespace texflow::text {

void declare_pointwise(std::vector<StageDeclaration>& stages) {
  Declare<Convert>(stages, "convert", Role::colour, "Changes the depth: value * scale + offset, rounded and saturated.")
      .key("to", &Convert::Options::to, "The result's depth. Default: the input's.")
      .key("scale", &Convert::Options::scale, "Multiplies every sample, alpha too. gain leaves alpha alone.")
      .key("offset", &Convert::Options::offset, "Added after scaling, in the result's own units.")
      .key("rescale", &Convert::Options::rescale, "First maps white to white: 255, 65535, 32767, or 1 for floats.")
      .channels_apart()
      .rescales([](const Convert::Options& options) {
        return options.rescale || (options.to && options.scale.initial() != 1);
      })
      .example("convert to=u16 rescale=true")
      .reference("cv::Mat::convertTo, within 1 level; identical without scaling. A NaN stays NaN.");
  Declare<Color>(stages, "color", Role::colour, "Changes between grey, RGB and BGR, and adds or drops alpha.")
      .key("to", &Color::Options::to, "The result's channels. Added alpha is opaque.")
      .key("from", &Color::Options::from, "The input's channels. Default: grey, grey_alpha, rgb or rgba.")
      .example("color to=grey")
      .reference(
          "cv::cvtColor, identical, except that grey from deeper colours has the tolerance of its depth. A NaN in any "
          "colour makes grey NaN.");
  Declare<Gain> gain(stages, "gain", Role::colour, "Computes value * gain + bias in each channel.");
  stages.back().defaults = Gain::Options{.keep_alpha = true};  // One pipeline meets files with and without alpha.
  gain.key("gain", &Gain::Options::gain, "One number for all channels, or a list for the first channels.")
      .key("bias", &Gain::Options::bias, "The same, added afterwards.", Units::pixel)
      .key("keep_alpha", &Gain::Options::keep_alpha, "A single number leaves alpha alone. In C++ the default is false.")
      .channels_apart([](const Gain::Options& options) {
        return options.gain.initial().size() <= 1 && options.bias.initial().size() <= 1;
      })
      .example("gain gain=1.1,1,0.9 bias=4,0,0")
      .reference("cv::transform with a diagonal matrix, within 1 level. A NaN stays NaN.");
  Declare<Premultiply>(stages, "premultiply", Role::colour, "Multiplies colours by alpha.")
      .example("color to=rgba | premultiply")
      .reference("cv::COLOR_RGBA2mRGBA, within 1 level. A NaN in alpha spoils the pixel.");
  Declare<Unpremultiply>(stages, "unpremultiply", Role::colour,
                         "Divides colours by alpha. A transparent pixel becomes 0.")
      .example("color to=rgba | unpremultiply")
      .reference("cv::COLOR_mRGBA2RGBA, within 1 level. A NaN in alpha spoils the pixel.");
  Declare<ToLinear>(stages, "to_linear", Role::colour, "Decodes sRGB into linear light.")
      .key("to", &ToLinear::Options::to, "The result's depth.")
      .rescales()
      .example("to_linear to=u16")
      .reference("IEC 61966-2-1 in double precision, within 1 level. Alpha is only rescaled. A NaN stays NaN.");
  Declare<ToSrgb>(stages, "to_srgb", Role::colour, "Encodes linear light as sRGB.")
      .key("to", &ToSrgb::Options::to, "The result's depth. Default: the input's.")
      .rescales()
      .example("to_linear | to_srgb to=u8")
      .reference("IEC 61966-2-1 in double precision, within 1 level. Alpha is only rescaled. A NaN stays NaN.");
}

}  // namespace texflow::text
