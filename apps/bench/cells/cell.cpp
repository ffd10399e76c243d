#include "apps/bench/cells/cell.hpp"

#include <fmt/format.h>

namespace texflow::bench {

std::string Cell::label() const {
  const Input& first = inputs.front();
  return fmt::format("{} {} {}x{}", name, to_string(first.format), first.size.width, first.size.height);
}

}  // namespace texflow::bench
