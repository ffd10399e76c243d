#include <texflow/overlay.hpp>

#include "filters/catalog/declaration.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Overlay::Place> =
    "top_left|top|top_right|left|center|right|bottom_left|bottom|bottom_right";

void declare_overlay(std::vector<StageDeclaration>& stages) {
  using Options = Overlay::Options;
  Declare<Overlay>(stages, "overlay", Role::colour, "Lays a picture, such as a logo, over the image.")
      .key("file", &Options::file, "The picture. Its alpha counts. Required.")
      .key("place", &Options::place, "Where it lies.")
      .key("margin", &Options::margin, "Pixels between it and the edges that place names.")
      .key("at", &Options::at, "Its top left corner, instead of place. What overhangs the image is cut off.")
      .key("scale", &Options::scale, "Multiplies its size.")
      .key("share", &Options::share, "Instead of scale: its width as a share of the image's, such as 0.2.")
      .key("opacity", &Options::opacity, "From 0 to 1.")
      .composites()
      .example("overlay file=docs/filters/source.png scale=0.35 margin=8 opacity=0.8")
      .reference(
          "the formulas of Pillow's bilinear resize and alpha_composite, within 1 level. A NaN under it stays NaN.");
}

}  // namespace texflow::text
