#include <texflow/guided.hpp>

#include "filters/catalog/declaration.hpp"

namespace texflow::text {

void declare_guided(std::vector<StageDeclaration>& stages) {
  using Options = Guided::Options;
  Declare<Guided>(stages, "guided", Role::spatial,
                  "Smooths and keeps edges, at a cost that hardly grows with the radius.")
      .example("guided radius=6 eps=900")
      .reference(
          "cv::ximgproc::guidedFilter, within 1 level. An eps below a millionth of the window's mean square is raised "
          "to that, since floats cannot resolve it. A NaN spoils the pixels within twice the radius.")
      .key("radius", &Options::radius, "Of the square window, in pixels.")
      .key("eps", &Options::eps, "The square of the contrast below which detail is smoothed. Required.",
           Units::pixel_squared)
      .key("border", &Options::border, "What lies beyond the edge. It cannot be constant.")
      .key("to", &Options::to, "The result's depth. Default: the input's.");
  Declare<JointGuided>(stages, "joint_guided", "Smooths an image, and keeps the edges of a second.")
      .key("radius", &Options::radius, "Of the square window, in pixels.")
      .key("eps", &Options::eps, "The square of the guide's contrast below which detail is smoothed. Required.",
           Units::pixel_squared)
      .key("border", &Options::border, "What lies beyond the edge. It cannot be constant.")
      .key("to", &Options::to, "The result's depth. Default: the image's.");
}

}  // namespace texflow::text
