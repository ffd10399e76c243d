#include <opencv2/core.hpp>

#include "apps/bench/measure/contenders.hpp"

namespace texflow::bench {
namespace {

constexpr int copy_row_bytes = 16384;

Measurement measure_copy(const Rig& rig, const CopyKernel& kernel, int rows) {
  cv::Mat pixels(rows, copy_row_bytes / 4, CV_8UC4);
  cv::randu(pixels, 0, 255);
  Trial trial({.operation = {.opencv = [](cv::InputArray in, cv::OutputArray out) { in.copyTo(out); }},
               .inputs = {{.pixels = pixels}}});
  trial.compute_reference();
  Ring& ring = trial.ring(rig);
  const auto measure = [&](const CopyKernel& copy) {
    return trial.measure(rig, ring, {.max = 0}, [&](int set) { copy(ring.inputs(set).front(), ring.output(set)); });
  };
  return best_of(
      {measure(kernel), measure([&](const View& from, const View& to) { rig.device.copy(from, to, rig.stream); })});
}

}  // namespace

Contender floor_contender(const Rig& rig) {
  struct Shared {
    CopyKernel kernel;
    std::map<int, Measurement> by_rows;
  };
  const auto entries = [&rig, shared = std::make_shared<Shared>()](Trial& trial) {
    const auto measure = [&rig, &trial, shared] {
      const cv::Mat source = trial.inputs().front();
      const std::size_t bytes =
          trial.cell().floor_copies_source ? source.total() * source.elemSize() : trial.bytes_moved() / 2;
      const int rows = std::max(1, static_cast<int>((bytes + copy_row_bytes / 2) / copy_row_bytes));
      if (!shared->kernel) shared->kernel = copy_kernel(rig);
      if (!shared->by_rows.contains(rows)) shared->by_rows.emplace(rows, measure_copy(rig, shared->kernel, rows));
      return shared->by_rows.at(rows);
    };
    return std::vector<Entry>{{.column = "copy", .measure = measure}};
  };
  return {{"copy"}, entries};
}

}  // namespace texflow::bench
