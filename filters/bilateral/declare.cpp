#include <texflow/bilateral.hpp>

#include "filters/text/declaration.hpp"

namespace texflow::text {

void declare_bilateral(std::vector<StageDeclaration>& stages) {
  using Options = Bilateral::Options;
  Declare<Bilateral>(stages, "bilateral", Role::spatial, "Smooths and keeps edges.")
      .key("diameter", &Options::diameter, "Of the round window. 0 derives it from sigma_space.")
      .key("sigma_color", &Options::sigma_color, "How unlike pixels may be and still mix. 0 copies.", Units::pixel)
      .key("sigma_space", &Options::sigma_space, "How far apart they may be, in pixels. 0 copies.")
      .border()
      .example("bilateral diameter=9 sigma_color=30 sigma_space=3")
      .reference(
          "cv::bilateralFilter, within 1 level. A neighbour that is not finite has no weight, and a pixel with a "
          "NaN becomes NaN in every channel.");
}

}  // namespace texflow::text
