#include "filters/warp/clusters.hpp"

#include "filters/warp/embedded.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::warp {

std::string cluster_text(std::string_view general) { return fmt::format("{}\n{}", general, embedded::clusters.text); }

std::vector<kernel::Variant> cluster_variants(const kernel::Situation& situation, const kernel::Code& general,
                                              std::string_view text) {
  constexpr int threads = 128;
  const bool hardware = general.ports.front().samples && situation.inputs.front().can_interpolate;
  const auto clusters = [&](int width, int turns) {
    kernel::Code code = general;
    code.source = {embedded::clusters.path, text};
    code.defines.insert(code.defines.end(), {{"CLUSTER_WIDTH", width}, {"TURNS", turns}});
    return kernel::Variant{.name = fmt::format("clusters_{}x{}_{}", width, 32 / width, turns),
                           .code = std::move(code),
                           .threads = threads,
                           .block = situation.output.block({32, turns * threads / 32}),
                           .pattern = hardware ? kernel::Pattern::sample : kernel::Pattern::gather};
  };
  if (situation.device.is_cpu()) return {clusters(8, 4)};
  return {clusters(8, 2), clusters(8, 4), clusters(16, 2), clusters(16, 4), clusters(32, 2), clusters(32, 4)};
}

}  // namespace texflow::warp
