#include <texflow/rank.hpp>

#include "filters/catalog/declaration.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Shape> = "rect|ellipse|cross";

namespace {

template <class Morphology>
void declare_morphology(std::vector<StageDeclaration>& stages, const std::string& name, std::string summary,
                        const std::string& reference) {
  using Options = MorphologyOptions;
  Declare<Morphology>(stages, name, Role::spatial, std::move(summary))
      .channels_apart()
      .ranks()
      .example(name + " size=5 shape=ellipse")
      .reference(reference + ", identical. NaNs are passed over; a window of nothing else gives an infinity.")
      .key("size", &Options::size, "The element's size, up to 4095 a side.")
      .key("shape", &Options::shape, "The element's shape.")
      .key("element", &Options::element, "Rows of 0 and 1, in place of size and shape.")
      .key("anchor", &Options::anchor, "The element's place over the output pixel. Default: its centre.")
      .key("iterations", &Options::iterations, "How often each erosion or dilation is done.")
      .key("border", &Options::border, "What lies beyond the edge. Default: it takes no part.")
      .key("border_value", &Options::border_value, "For border=constant: one value, or one for each channel.",
           Units::pixel);
}

}  // namespace

void declare_rank(std::vector<StageDeclaration>& stages) {
  Declare<Median>(stages, "median", Role::spatial, "Takes the middle value of a square, which removes specks.")
      .channels_apart()
      .ranks()
      .example("median size=7")
      .reference("cv::medianBlur, identical. A NaN counts as +infinity.")
      .key("size", &Median::Options::size, "The window's side: odd, up to 255.")
      .border();
  declare_morphology<Erode>(stages, "erode", "Takes the least value under an element, which shrinks bright shapes.",
                            "cv::erode");
  declare_morphology<Dilate>(stages, "dilate", "Takes the greatest value under an element, which grows bright shapes.",
                             "cv::dilate");
  declare_morphology<Open>(stages, "open", "Erodes, then dilates, which removes small bright shapes.",
                           "cv::morphologyEx");
  declare_morphology<Close>(stages, "close", "Dilates, then erodes, which fills small dark gaps.", "cv::morphologyEx");
}

}  // namespace texflow::text
