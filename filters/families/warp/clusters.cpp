#include "filters/families/warp/clusters.hpp"

#include "filters/families/warp/embedded.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::warp {

std::vector<kernel::Variant> cluster_variants(const kernel::Situation& situation, const kernel::Code& general,
                                              bool has_quads) {
  constexpr int threads = 128;
  const bool hardware = general.ports.front().samples && situation.inputs.front().can_interpolate;
  const auto clusters = [&](int width, int side) {
    kernel::Code code = general;
    code.parts.push_back(std::exchange(code.source, embedded::clusters));
    code.defines.insert(code.defines.end(), {{"CLUSTER_WIDTH", width}, {"SIDE", side}});
    return kernel::Variant{.name = fmt::format("{}_{}x{}", side == 2 ? "quads" : "clusters", width, 32 / width),
                           .code = std::move(code),
                           .threads = threads,
                           .block = situation.output.block({32 * side, threads / 32 * side}),
                           .shared_words = side == 2 ? threads / 2 : 0,
                           .pattern = hardware ? kernel::Pattern::sample : kernel::Pattern::gather};
  };
  if (situation.device.is_cpu()) return {clusters(8, has_quads ? 2 : 1)};
  if (!has_quads) return {clusters(8, 1), clusters(16, 1)};
  std::vector all{clusters(16, 2), clusters(8, 2), clusters(32, 2), clusters(16, 1)};
  // A small result has too few quads to fill the device, and each of its pixels takes many taps.
  const bool fills = pixel_count(situation.output.size) >= std::uint64_t{4096} * situation.device.compute_units;
  if (situation.fitted && !fills) std::swap(all.front(), all.back());
  return all;
}

}  // namespace texflow::warp
