#include <texflow/resize.hpp>

#include "filters/catalog/declaration.hpp"
#include "filters/families/resize/geometry.hpp"
#include "filters/families/resize/names.hpp"

namespace texflow::text {
namespace {

std::optional<Mapping> resize_mapping(const Resize::Options& options, Size from, Size to) {
  const auto [x, y] = resize::axes_for(options, from, to);
  return Mapping{1 / x.step, 0, -x.start / x.step, 0, 1 / y.step, -y.start / y.step};
}

}  // namespace

void declare_resize(std::vector<StageDeclaration>& stages) {
  using Options = Resize::Options;
  Declare<Resize>(stages, "resize", Role::resampling,
                  "Resizes. Give size, width or height, fit, cover, short_side or scale.")
      .key("size", &Options::size, "Exactly this.")
      .key("width", &Options::width, "This width. Without height, the shape is kept.")
      .key("height", &Options::height, "This height. Without width, the shape is kept.")
      .key("fit", &Options::fit, "The largest size within this that keeps the shape.")
      .key("cover", &Options::cover, "Exactly this, from the largest centred part of that shape.")
      .key("short_side", &Options::short_side, "The shorter side; the other is truncated, as in torchvision.")
      .key("scale", &Options::scale, "A factor.")
      .key("scale_y", &Options::scale_y, "The factor for the height. 0 takes scale.")
      .key("enlarge", &Options::enlarge, "Whether fit may make an image larger.")
      .key("method", &Options::method, "How pixels are weighed.")
      .key("like", &Options::like, "pillow antialiases when shrinking; opencv is cv::resize, where only area does.")
      .graph_key("target", &Options::target, "In place of size: a width and a height.")
      .graph_key("box", &Options::box, "With size or target, the part that is resized: left, top, right and bottom.")
      .for_masks([](Options& options) {
        options.method = Resize::Method::nearest;
        options.like = Resize::Like::pillow;
      })
      .moves(resize_mapping)
      .example("resize fit=96x96")
      .reference(
          "Pillow's Image.resize band by band, or cv::resize. nearest is identical; the rest is within 1 level, or on "
          "tensor cores within 2 with at most 0.1% of samples above 1. A NaN or an infinity spoils the results that "
          "give it a weight. In kernels that are fitted to a large image, windows may be padded to 8 taps, and move "
          "inwards at an edge.");
}

}  // namespace texflow::text
