#include <texflow/denoise.hpp>

#include "filters/catalog/declaration.hpp"

namespace texflow::text {

void declare_denoise(std::vector<StageDeclaration>& stages) {
  using Options = NlMeans::Options;
  // It takes 8 bits, and so neither premultiplied floats nor linear light.
  Declare<NlMeans>(stages, "nl_means", Role::unknown, "Removes noise from an 8-bit image by non-local means.")
      .key("strength", &Options::strength, "In levels: about the noise's standard deviation.")
      .key("color_strength", &Options::color_strength,
           "Filters lightness and colour apart, and colour with this strength. Alpha then stays as it is.")
      .key("patch", &Options::patch, "The side of the surroundings that are compared: odd, up to 15.")
      .key("search", &Options::search, "The side of the window that is searched: odd, up to 63.")
      .moves_nothing()
      .example("convert to=u8 rescale=true | nl_means strength=12 patch=5 search=11")
      .reference("cv::fastNlMeansDenoising and cv::fastNlMeansDenoisingColored, identical.");
}

}  // namespace texflow::text
