#include <texflow/video.hpp>

#include "filters/catalog/declaration.hpp"
#include "filters/families/pointwise/names.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<FromNv12::Standard> = "bt601|bt709|bt2020";
template <>
inline constexpr std::string_view enum_names<FromNv12::Range> = "limited|full";
template <>
inline constexpr std::string_view enum_names<FromNv12::Like> = "texflow|opencv";

namespace {

template <class Conversion>
void declare_frame(std::vector<StageDeclaration>& stages, const char* name, const char* summary) {
  using Options = typename Conversion::Options;
  Declare<Conversion> frame(stages, name, summary);
  frame.key("standard", &Options::standard, "Whose matrix the frame uses.")
      .key("range", &Options::range, "limited has luma from 16 to 235.")
      .key("like", &Options::like, "opencv is the fixed point of cv::cvtColor.")
      .key("v_first", &Options::v_first, "V comes before U, as in NV21 and YV12.");
  if constexpr (std::is_same_v<Options, FromNv12::Options>) {
    frame.key("to", &Options::to, "The result's channels.")
        .key("stacked", &Options::stacked, "It takes one image, with the chroma below the luma.");
  } else {
    frame.key("from", &Options::from, "The input's channels. Default: rgb or rgba.");
  }
}

}  // namespace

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
  declare_frame<FromNv12>(stages, "from_nv12", "Makes colours of a 4:2:0 frame: luma, then chroma in two channels.");
  declare_frame<FromI420>(stages, "from_i420", "Makes colours of a 4:2:0 frame: luma, U and V.");
  declare_frame<ToNv12>(stages, "to_nv12", "Makes a 4:2:0 frame, with pairs of U and V below the luma.");
  declare_frame<ToI420>(stages, "to_i420", "Makes a 4:2:0 frame, with U and then V below the luma.");
}

}  // namespace texflow::text
