#pragma once

#include "runtime/kernel/stage.hpp"

namespace texflow::common {

/// The variant for CPU devices, in which one thread makes a strip of the result from whole rows of every input.
inline kernel::Variant strip_variant(kernel::Code code, const kernel::Situation& situation, Size strip) {
  for (kernel::Port& port : code.ports) port.rows = true;
  return {
      .name = "strips", .code = std::move(code), .threads = 1, .block = situation.output.block(strip), .rows = true};
}

}  // namespace texflow::common
