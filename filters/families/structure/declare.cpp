#include <texflow/structure.hpp>

#include "filters/catalog/declaration.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Distance::Metric> = "euclidean|city_block|chessboard|chamfer_3|chamfer_5";

void declare_structure(std::vector<StageDeclaration>& stages) {
  Declare<Canny>(stages, "canny", Role::unknown, "Makes an 8-bit mask of thin, connected edges.")
      .key("low", &Canny::Options::low, "An edge goes on while its gradient is above this. Default: 50.", Units::pixel)
      .key("high", &Canny::Options::high, "It must be above this somewhere. Default: 150.", Units::pixel)
      .key("size", &Canny::Options::size, "Of the Sobel operator: 3, 5 or 7.")
      .key("l2", &Canny::Options::l2, "A gradient's size is its length, and not the sum of its two parts.")
      .moves_nothing()
      .measures()
      .example("canny low=50 high=150")
      .reference("cv::Canny, identical. Deeper images are rounded to 8 bits first.");
  Declare<Components>(stages, "components", "Numbers the connected shapes of a mask from 1, as 32-bit integers.")
      .key("connectivity", &Components::Options::connectivity, "4, or 8 if pixels also join at their corners.");
  Declare<Distance>(stages, "distance", "Gives each pixel's distance from the nearest that is 0, as floats.")
      .key("metric", &Distance::Options::metric, "How a distance is measured.");
}

}  // namespace texflow::text
