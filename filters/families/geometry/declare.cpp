#include <texflow/geometry.hpp>

#include "filters/catalog/declaration.hpp"
#include "filters/families/resize/names.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Flip::Direction> = "horizontal|vertical|both|diagonal";

namespace {

Point corner_of(Size inner, Size outer, std::optional<Point> at) {
  return at.value_or(Point{(outer.width - inner.width) / 2, (outer.height - inner.height) / 2});
}

Mapping shifted_by(double x, double y) { return {1, 0, x, 0, 1, y}; }

std::optional<Mapping> crop_mapping(const Crop::Options& options, Size from, Size to) {
  const Point corner = corner_of(to, from, options.at);
  return shifted_by(-corner.x, -corner.y);
}

std::optional<Mapping> pad_mapping(const Pad::Options& options, Size from, Size to) {
  if (options.size == Size{}) return shifted_by(options.margin.left, options.margin.top);
  const Point corner = corner_of(from, to, options.at);
  return shifted_by(corner.x, corner.y);
}

std::optional<Mapping> flip_mapping(const Flip::Options& options, Size from, Size /*to*/) {
  if (options.direction == Flip::Direction::diagonal) return Mapping{0, 1, 0, 1, 0, 0};
  const double across = options.direction != Flip::Direction::vertical ? 1 : 0;
  const double down = options.direction != Flip::Direction::horizontal ? 1 : 0;
  return Mapping{1 - 2 * across, 0, across * from.width, 0, 1 - 2 * down, down * from.height};
}

std::optional<Mapping> turn_mapping(const Turn::Options& options, Size from, Size /*to*/) {
  const double width = from.width;
  const double height = from.height;
  const std::array<Mapping, 4> by_quarters{
      {{1, 0, 0, 0, 1, 0}, {0, 1, 0, -1, 0, width}, {-1, 0, width, 0, -1, height}, {0, -1, height, 1, 0, 0}}};
  return by_quarters.at((options.degrees / 90 % 4 + 4) % 4);
}

std::optional<Mapping> letterbox_mapping(const Letterbox::Options& options, Size from, Size /*to*/) {
  const Letterbox::Placement place = Letterbox(options).placement(from);
  return Mapping{place.scale_x, 0, 1.0 * place.offset.x, 0, place.scale_y, 1.0 * place.offset.y};
}

}  // namespace

void declare_geometry(std::vector<StageDeclaration>& stages) {
  Declare<Crop>(stages, "crop", Role::placement, "Keeps a part of the image. A smaller image is an error.")
      .key("size", &Crop::Options::size, "The part's size. Required.")
      .key("at", &Crop::Options::at, "Its top left corner. Default: centred.")
      .graph_key("corner", &Crop::Options::corner, "In place of at: a whole x and y.")
      .graph_key("box", &Crop::Options::box, "In place of size: the part's whole left, top, right and bottom edges.")
      .moves(crop_mapping)
      .example("crop size=32x24")
      .reference("a cv::Mat ROI, identical. A NaN stays NaN.");
  Declare<Pad>(stages, "pad", Role::placement, "Adds a border. Give margin or size.")
      .key("margin", &Pad::Options::margin, "Pixels to add: one number, X,Y, or one for each side.")
      .key("size", &Pad::Options::size, "The result's size. A larger image is an error.")
      .key("at", &Pad::Options::at, "With size, the image's top left corner. Default: centred.")
      .border()
      .moves(pad_mapping)
      .example("pad margin=16 border_value=255")
      .reference("cv::copyMakeBorder, identical. A NaN stays NaN.");
  Declare<Flip>(stages, "flip", Role::placement, "Mirrors the image.")
      .key("direction", &Flip::Options::direction, "horizontal swaps left and right; diagonal swaps rows and columns.")
      .graph_key("when", &Flip::Options::when, "0 leaves the image as it is.")
      .moves(flip_mapping)
      .example("flip direction=vertical")
      .reference("cv::flip and cv::transpose, identical. A NaN stays NaN.");
  Declare<Turn>(stages, "turn", Role::placement, "Turns by quarters.")
      .key("degrees", &Turn::Options::degrees, "Counter-clockwise; a multiple of 90.")
      .moves(turn_mapping)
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
      .moves(letterbox_mapping)
      .example("letterbox size=640x640 border_value=114")
      .reference("cv::resize and cv::copyMakeBorder, with the tolerance and the rule for NaN of resize.");
}

}  // namespace texflow::text
