#include <texflow/structure.hpp>

#include "filters/text/declaration.hpp"

namespace texflow::text {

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
}

}  // namespace texflow::text
