#include <texflow/bilateral.hpp>

#include "filters/catalog/declaration.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::text {
namespace {

/// A sigma of 0 copies, which in text would hide a key that was left out.
struct BilateralWithSigmas : Bilateral {
  explicit BilateralWithSigmas(const Options& options) : Bilateral(options) {
    require(options.sigma_color.initial() > 0, "bilateral: give a sigma_color above 0");
    require(options.sigma_space.initial() > 0, "bilateral: give a sigma_space above 0");
  }
};

}  // namespace

void declare_bilateral(std::vector<StageDeclaration>& stages) {
  using Options = Bilateral::Options;
  Declare<BilateralWithSigmas>(stages, "bilateral", Role::spatial, "Smooths and keeps edges.")
      .key("diameter", &Options::diameter, "Of the round window. 0 derives it from sigma_space.")
      .key("sigma_color", &Options::sigma_color, "How unlike pixels may be and still mix. Required.", Units::pixel)
      .key("sigma_space", &Options::sigma_space, "How far apart they may be, in pixels. Required.")
      .border()
      .example("bilateral diameter=9 sigma_color=30 sigma_space=3")
      .reference(
          "cv::bilateralFilter, within 1 level. A neighbour that is not finite has no weight, and a pixel with a "
          "NaN becomes NaN in every channel.");
  Declare<JointBilateral>(stages, "joint_bilateral", "Smooths an image, and keeps the edges of a second.")
      .key("diameter", &Options::diameter, "Of the round window. 0 derives it from sigma_space.")
      .key("sigma_color", &Options::sigma_color, "How unlike the guide's pixels may be. Required.", Units::pixel)
      .key("sigma_space", &Options::sigma_space, "How far apart they may be, in pixels. Required.")
      .border();
}

}  // namespace texflow::text
