#include <texflow/contrast.hpp>

#include "filters/catalog/declaration.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Stretch::By> = "range|l1|l2|infinity";

void declare_contrast(std::vector<StageDeclaration>& stages) {
  Declare<Equalize>(stages, "equalize", Role::colour,
                    "Spreads the levels of each channel so that all are about as frequent. For 8 or 16 bits.")
      .key("keep_alpha", &Equalize::Options::keep_alpha, "Leaves alpha alone.")
      .channels_apart()
      .measures()
      .example("convert to=u8 rescale=true | equalize")
      .reference("cv::equalizeHist of each channel, identical.");
  Declare<Clahe>(stages, "clahe", Role::colour,
                 "Equalizes lightness tile by tile, which brings out detail in shadows. For 8 or 16 bits.")
      .key("clip", &Clahe::Options::clip, "The most contrast that it adds. 0 sets no limit.")
      .key("tiles", &Clahe::Options::tiles, "How many across and down.")
      .measures()
      .example("convert to=u8 rescale=true | clahe clip=2 tiles=8x8")
      .reference("cv::CLAHE, within 1 level; of a colour image, on the L of cv::cvtColor's Lab.");
  Declare<AutoContrast>(stages, "autocontrast", Role::colour,
                        "Takes each channel's least sample to black, and its greatest to white.")
      .key("keep_alpha", &AutoContrast::Options::keep_alpha, "Leaves alpha alone.")
      .channels_apart()
      .measures()
      .example("gain gain=0.4 bias=70 | autocontrast")
      .reference(
          "cv::normalize of each channel with NORM_MINMAX, within 1 level. A channel that is flat or holds an "
          "infinity stays as it is.");
  Declare<Stretch>(stages, "stretch", "Scales all channels alike, so that the image has a given range or norm.")
      .key("by", &Stretch::Options::by, "What is measured.")
      .key("low", &Stretch::Options::low, "What the least sample becomes, for by=range.", Units::pixel)
      .key("high", &Stretch::Options::high, "What the greatest or the norm becomes. Default: white.", Units::pixel)
      .key("to", &Stretch::Options::to, "The result's depth. Default: the input's.")
      .key("masked", &Stretch::Options::masked, "Takes a mask as a second image, and measures where that is not 0.");
}

}  // namespace texflow::text
