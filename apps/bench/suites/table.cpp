// The main table, beside each peer and at other sizes.
#include <fmt/format.h>

#include <algorithm>
#include <opencv2/core/utility.hpp>

#include "apps/bench/cells/operations.hpp"
#include "apps/bench/measure/contenders.hpp"
#include "apps/bench/measure/opencl.hpp"

namespace texflow::bench {
namespace {

constexpr Size frame_4k{3840, 2160};

void run_main_table(const Options& options, Results& results) {
  run_beside_npp(table_cells(frame_4k), options, results);
}

void run_other_sizes(const Options& options, Results& results) {
  std::vector<Cell> cells;
  const auto add = [&](const std::string& name, Size frame, bool unaligned) {
    for (Cell& cell : table_cells(frame)) {
      cell.name = name + " " + cell.name;
      cell.unaligned = unaligned;
      cells.push_back(std::move(cell));
    }
  };
  add("720p", {1280, 720}, false);
  add("1080p", {1920, 1080}, false);
  add("odd", {2999, 1687}, true);
  add("8K", {7680, 4320}, false);
  run_beside_npp(cells, options, results);
}

void run_on_opencl(const Options& options, Results& results) {
  const Rig rig(options.device.empty() ? "opencl" : options.device);
  if (rig.stream.api() != Api::opencl) throw std::runtime_error("this suite needs an OpenCL device");
  describe(rig, results);
  results.ratios = {{"UMat", "OpenCL"}, {"UMat", "tuned"}, {"OpenCL", "CUDA"}, {"OpenCL", "copy"}};
  std::vector<Contender> contenders{texflow_contender("OpenCL", rig, options)};

  const std::vector<DeviceInfo> devices = Device::list();
  const auto same_card = std::ranges::find_if(devices, [&](const DeviceInfo& info) {
    return info.api == Api::cuda && info.problem.empty() && info.name == rig.device.info().name;
  });
  std::optional<Rig> cuda_rig;
  if (!options.once) {
    const std::string failure = failure_of([&] { contenders.push_back(umat_contender(rig)); });
    if (!failure.empty())
      results.method += " There is no UMat column, because OpenCV cannot use the device: " + failure;
    if (same_card != devices.end()) {
      Rig& cuda = cuda_rig.emplace(same_card->id);
      cuda.clock = wall_clock(cuda.clock.wait);  // As on OpenCL.
      contenders.push_back(texflow_contender("CUDA", cuda, {}));
    }
    contenders.push_back(floor_contender(rig));
  }
  run_cells(table_cells(frame_4k), contenders, options, results);
}

void run_on_cpu(const Options& options, Results& results) {
  const Rig rig(options.device.empty() ? "cpu" : options.device);
  if (rig.device.info().kind != DeviceKind::cpu) throw std::runtime_error("this suite needs a CPU device");
  describe(rig, results);
  cv::setNumThreads(opencl::compute_units(rig.stream));
  results.method += fmt::format(" OpenCV {}; both sides on {} threads.", cv::getVersionString(), cv::getNumThreads());
  results.ratios = {{"OpenCV", "texflow"}, {"OpenCV", "tuned"}};
  run_cells(table_cells(frame_4k), {texflow_contender("texflow", rig, options), opencv_contender(rig)}, options,
            results);
}

const Registration main_table({"npp", "4K frames beside NPP's best route and a plain copy", run_main_table});
const Registration other_sizes({"sizes", "720p, 1080p, 8K and odd unaligned frames beside NPP", run_other_sizes});
const Registration on_opencl({"opencl", "4K frames on OpenCL beside OpenCV's UMat path and CUDA", run_on_opencl});
const Registration on_cpu({"cpu", "4K frames on a CPU device beside OpenCV's CPU functions", run_on_cpu});

}  // namespace
}  // namespace texflow::bench
