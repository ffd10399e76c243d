#include <texflow/pyramid.hpp>

#include "filters/catalog/declaration.hpp"

namespace texflow::text {

void declare_pyramid(std::vector<StageDeclaration>& stages) {
  Declare<PyrDown>(stages, "pyr_down", "Blurs, and keeps every second row and column.")
      .key("size", &PyrDown::Options::size, "The result's size. Default: half, rounded up.")
      .border();
  Declare<PyrUp>(stages, "pyr_up", "Puts zeros between the rows and the columns, and blurs.")
      .key("size", &PyrUp::Options::size, "The result's size. Default: twice the input's.");
}

}  // namespace texflow::text
