#include <texflow/geometry.hpp>

#include "filters/resize/names.hpp"
#include "filters/text/declaration.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Flip::Direction> = "horizontal|vertical|both|diagonal";

void declare_geometry(std::vector<StageDeclaration>& stages) {
  Declare<Crop>(stages, "crop", Role::placement, "Keeps a part of the image. A smaller image is an error.")
      .key("size", &Crop::Options::size, "The part's size. Required.")
      .key("at", &Crop::Options::at, "Its top left corner. Default: centred.")
      .example("crop size=32x24")
      .reference("a cv::Mat ROI, identical. A NaN stays NaN.");
  Declare<Pad>(stages, "pad", Role::placement, "Adds a border. Give margin or size.")
      .key("margin", &Pad::Options::margin, "Pixels to add: one number, X,Y, or one for each side.")
      .key("size", &Pad::Options::size, "The result's size. A larger image is an error.")
      .key("at", &Pad::Options::at, "With size, the image's top left corner. Default: centred.")
      .border()
      .example("pad margin=16 border_value=255")
      .reference("cv::copyMakeBorder, identical. A NaN stays NaN.");
  Declare<Flip>(stages, "flip", Role::placement, "Mirrors the image.")
      .key("direction", &Flip::Options::direction, "horizontal swaps left and right; diagonal swaps rows and columns.")
      .example("flip direction=vertical")
      .reference("cv::flip and cv::transpose, identical. A NaN stays NaN.");
  Declare<Turn>(stages, "turn", Role::placement, "Turns by quarters.")
      .key("degrees", &Turn::Options::degrees, "Counter-clockwise; a multiple of 90.")
      .example("turn degrees=-90")
      .reference("cv::rotate, identical. A NaN stays NaN.");
  Declare<Patches>(stages, "patches", Role::placement, "Makes each patch a row, as vision transformers take them.")
      .key("size", &Patches::Options::size, "A patch's size. Whole patches must fill the image.")
      .example("crop size=48x32 | patches size=8")
      .reference("a reshape and transposition of the tensor, identical. A NaN stays NaN.");
  Declare<Letterbox>(stages, "letterbox", Role::resampling, "Resizes to fit within a size, then pads to that size.")
      .key("size", &Letterbox::Options::size, "The result's size. Required.")
      .key("enlarge", &Letterbox::Options::enlarge, "Whether a small image may grow.")
      .key("method", &Letterbox::Options::method, "As for resize.")
      .key("like", &Letterbox::Options::like, "As for resize: pillow antialiases when shrinking.")
      .border()
      .for_masks([](Letterbox::Options& options) {
        options.method = Resize::Method::nearest;
        options.like = Resize::Like::pillow;  // OpenCV's nearest is half a pixel off its other methods.
      })
      .example("letterbox size=640x640 border_value=114")
      .reference("cv::resize and cv::copyMakeBorder, with the tolerance and the rule for NaN of resize.");
}

}  // namespace texflow::text
