#include "filters/common/run_tile.hpp"

#include <algorithm>
#include <numeric>

#include "filters/common/embedded.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/kernel/source_writer.hpp"

namespace texflow::common {

void add_run_tile(kernel::Code& code, std::size_t port, Format format, const RunTile& shape) {
  const int bytes = sample_bytes(depth_of(format));
  const int alignment = std::gcd(16, shape.run * bytes);
  const int unit = alignment / bytes;
  const int before = round_up(shape.left * channels_of(format), unit);
  const int after = round_up(shape.right * channels_of(format), unit);
  const int pad = round_up(before, std::lcm(shape.span, unit));
  const int samples = round_up(pad + shape.run * shape.runs + after, shape.span);

  kernel::Port& target = code.ports.at(port);
  target.span = shape.span;
  target.reach = std::max(shape.left, shape.right);
  // An odd number of 16-byte units puts neighbouring rows in different banks.
  target.tile = {samples, shape.rows, round_up(samples * bytes / 4, 4) | 4};

  const std::string name = kernel::capitals(target.name);
  code.defines.insert(code.defines.end(), {{name + "_PAD", pad},
                                           {name + "_SKIP", (pad - before) * bytes / 4},
                                           {name + "_STEP", shape.run * bytes / 4},
                                           {name + "_WINDOW", (before + shape.run + after) * bytes / 4},
                                           {name + "_LEAD", before - shape.left * channels_of(format)},
                                           {name + "_ALIGN", alignment}});
  code.uses.push_back(embedded::run_tile);
}

int run_span(const kernel::Situation& situation, int bytes) {
  const kernel::Operand& input = situation.inputs.front();
  const kernel::Operand& output = situation.output;
  const kernel::Operand& wider = pixel_bytes(input.format) > pixel_bytes(output.format) ? input : output;
  return input.plain && output.plain ? std::max(wider.span(bytes), 4) : wider.pixel_span(bytes);
}

}  // namespace texflow::common
