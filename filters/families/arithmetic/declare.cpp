#include <texflow/arithmetic.hpp>

#include "filters/catalog/declaration.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Bitwise::Operation> = "both|either|differ|invert";

namespace {

template <class Operator>
Declare<Operator> declare_operator(std::vector<StageDeclaration>& stages, const char* name, const char* summary) {
  using Options = typename Operator::Options;
  return Declare<Operator>(stages, name, summary)
      .key("value", &Options::value, "Stands for the second image: one number, or one for each channel.", Units::pixel)
      .key("value_first", &Options::value_first, "It stands for the first image instead.")
      .key("to", &Options::to, "The result's depth. With it, the images' depths may differ.");
}

}  // namespace

void declare_arithmetic(std::vector<StageDeclaration>& stages) {
  Declare<Abs>(stages, "abs", Role::colour, "Takes the magnitude of value * scale + offset, as of a gradient.")
      .key("scale", &Abs::Options::scale, "Multiplies every sample, but not the alpha of a file.")
      .key("offset", &Abs::Options::offset, "Added after scaling, in the result's own units.")
      .key("to", &Abs::Options::to, "The result's depth. Default: the input's.")
      // 32-bit integers are numbers, of which none is opaque.
      .keeps_flat_if([](const Abs::Options& options) { return options.to == Depth::s32; })
      .channels_apart()
      .example("abs scale=2 offset=-255")
      .reference("cv::convertScaleAbs, within 1 level; identical without scaling. A NaN stays NaN.");
  Declare<Channels>(stages, "channels", Role::colour, "Keeps some of the channels, in any order.")
      .key("pick", &Channels::Options::pick, "One to four channels, counted from 0. Required.")
      .example("color to=rgb | channels pick=2,1,0")
      .reference("cv::mixChannels, identical. A NaN stays NaN.");
  declare_operator<Add>(stages, "add", "Adds two images.");
  declare_operator<Subtract>(stages, "subtract", "Takes the second image from the first.");
  declare_operator<AbsDiff>(stages, "abs_diff", "Takes the magnitude of two images' difference.");
  declare_operator<Min>(stages, "min", "Takes the lesser of two images' samples.");
  declare_operator<Max>(stages, "max", "Takes the greater of two images' samples.");
  declare_operator<Magnitude>(stages, "magnitude", "Takes the length of the vector that two images make.");
  declare_operator<Multiply>(stages, "multiply", "Multiplies two images.")
      .key("scale", &ProductOptions::scale, "Multiplies the result.");
  declare_operator<Divide>(stages, "divide", "Divides the first image by the second. For integers, x / 0 is 0.")
      .key("scale", &ProductOptions::scale, "Multiplies the result.");
  Declare<Blend>(stages, "blend", "Computes first * alpha + second * beta + gamma of two images.")
      .key("alpha", &Blend::Options::alpha, "The first image's weight.")
      .key("beta", &Blend::Options::beta, "The second's.")
      .key("gamma", &Blend::Options::gamma, "Added to the result.", Units::pixel)
      .key("to", &Blend::Options::to, "The result's depth. Default: the images'.");
  Declare<Bitwise>(stages, "bitwise", "Combines the bits of two images, or inverts those of one.")
      .key("operation", &Bitwise::Options::operation, "And, or, exclusive or, or not.")
      .key("value", &Bitwise::Options::value, "Stands for the second image.");
  Declare<Select>(stages, "select", "Takes a mask, the image to show where that is not 0, and the one for elsewhere.")
      .key("otherwise", &Select::Options::otherwise, "Stands for the last image.", Units::pixel);
  Declare<Merge>(stages, "merge", "Joins the channels of several images.")
      .key("images", &Merge::Options::images, "How many it takes.");
}

}  // namespace texflow::text
