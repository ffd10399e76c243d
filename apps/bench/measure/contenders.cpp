#include "apps/bench/measure/contenders.hpp"

#include "apps/bench/npp/routes.hpp"

namespace texflow::bench {

Contender npp_contender([[maybe_unused]] const Rig& rig) {
  if constexpr (npp::available) {
    if (rig.stream.api() == Api::cuda) {
      return {{"NPP"}, [&rig](Trial& trial) {
                if (trial.cell().operation.npp_routes.empty()) return std::vector<Entry>{};
                return std::vector<Entry>{{.column = "NPP", .measure = [&] { return npp::measure(rig, trial); }}};
              }};
    }
  }
  return {{}, [](Trial&) { return std::vector<Entry>{}; }};
}

void describe(const Rig& rig, Results& results) {
  results.device = rig.description();
  results.method = rig.clock.method + "; buffers rotate to keep caches cold; the median round ± half the range.";
}

void run_beside_npp(const std::vector<Cell>& cells, const Options& options, Results& results) {
  const Rig rig(options.device);
  describe(rig, results);
  results.ratios = {{"NPP", "texflow"}, {"NPP", "tuned"}, {"texflow", "copy"}};
  run_cells(cells, {texflow_contender("texflow", rig, options), npp_contender(rig), floor_contender(rig)}, options,
            results);
}

void run_beside_peers(const std::vector<Cell>& cells, const Options& options, Results& results) {
  const Rig rig(options.device);
  describe(rig, results);
  results.ratios = {{"OpenCV", "texflow"},
                    {"NPP or CV-CUDA", "texflow"},
                    {"NPP", "texflow"},
                    {"CV-CUDA", "texflow"},
                    {"texflow", "copy"}};
  const bool on_cpu = rig.device.info().kind == DeviceKind::cpu;
  run_cells(cells,
            {texflow_contender("texflow", rig, options), on_cpu ? opencv_contender(rig) : npp_contender(rig),
             cvcuda_contender(rig, options), floor_contender(rig)},
            options, results);
}

}  // namespace texflow::bench
