#include "filters/warp/clusters.hpp"

#include "filters/warp/embedded.hpp"

namespace texflow::warp {

std::vector<kernel::Variant> cluster_variants(const kernel::Situation& situation, const kernel::Code& general,
                                              bool has_quads) {
  constexpr int threads = 128;
  const bool hardware = general.ports.front().samples && situation.inputs.front().can_interpolate;
  const auto clusters = [&](int width, int side, int turns) {
    kernel::Code code = general;
    code.parts.push_back(std::exchange(code.source, embedded::clusters));
    code.defines.insert(code.defines.end(), {{"CLUSTER_WIDTH", width}, {"SIDE", side}, {"TURNS", turns}});
    return kernel::Variant{
        .name = fmt::format("{}_{}x{}_{}", side == 2 ? "quads" : "clusters", width, 32 / width, turns),
        .code = std::move(code),
        .threads = threads,
        .block = situation.output.block({32 * side, threads / 32 * turns * side}),
        .pattern = hardware ? kernel::Pattern::sample : kernel::Pattern::gather};
  };
  if (situation.device.is_cpu()) return {clusters(8, has_quads ? 2 : 1, 1)};
  std::vector all{clusters(8, 1, 2), clusters(16, 1, 2), clusters(32, 1, 2)};
  if (has_quads) {
    all.insert(all.begin(), {clusters(8, 2, 1), clusters(16, 2, 1), clusters(32, 2, 1), clusters(16, 2, 2)});
  }
  return all;
}

}  // namespace texflow::warp
