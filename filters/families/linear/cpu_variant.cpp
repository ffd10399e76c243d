// The convolution for CPU devices, in which one thread makes a strip of the result.
#include <algorithm>

#include "filters/common/strips.hpp"
#include "filters/families/linear/embedded.hpp"
#include "filters/families/linear/stencil.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::linear {
namespace {

kernel::Variant long_runs(const Stencil& stencil, const kernel::Situation& situation) {
  constexpr Size run{256, 1};
  kernel::Code code = stencil_code(stencil, situation, embedded::stencil_long, false);
  code.defines.insert(code.defines.end(), {{"WIDTH", run.width}, {"CHUNK", 512}});
  return common::strip_variant(std::move(code), situation, run);
}

/// The ring should stay in the first-level cache, which holds `cached` of its samples.
kernel::Variant ring_strips(const Stencil& stencil, const kernel::Situation& situation, const Source& source,
                            int cached, int widest) {
  constexpr int overhang = 64;  // Whole vectors are read and written.
  const int channels = situation.output.channels();
  kernel::Code code = stencil_code(stencil, situation, source, false);
  code.defines.insert(code.defines.end(), {{"MOST_TAPS", max_fused_taps},
                                           {"LINE", (widest + max_fused_taps) * channels + 2 * overhang},
                                           {"RING", cached + max_fused_taps * (128 * channels + overhang)}});
  code.arguments = [=, weights = code.arguments, most = stencil.taps,
                    own = code.setup ? nullptr : stencil.own_taps](kernel::Arguments& arguments) {
    weights(arguments);
    const int lines = own ? std::min(own(arguments).height, most.height) : most.height;
    const Size strip{std::clamp(round_up(cached / (lines * channels), 32), 64, widest), std::max(64, 8 * lines)};
    arguments.set_int("width", strip.width);
    arguments.set_int("height", strip.height);
    const Size size = arguments.output_size();
    arguments.set_groups({divide_up(size.width, strip.width), divide_up(size.height, strip.height)});
  };
  return common::strip_variant(std::move(code), situation, {});
}

}  // namespace

kernel::Variant cpu_variant(const Stencil& stencil, const kernel::Situation& situation) {
  if (std::max(stencil.taps.width, stencil.taps.height) > max_fused_taps) return long_runs(stencil, situation);
  const bool in_bytes = stencil.byte_weights && !stencil.in_words && situation.inputs[0].depth() == Depth::u8 &&
                        situation.output.depth() == Depth::u8;
  return in_bytes ? ring_strips(stencil, situation, embedded::stencil_byte_strips, 20000, 4096)
                  : ring_strips(stencil, situation, embedded::stencil_strips, 6000, 1024);
}

}  // namespace texflow::linear
