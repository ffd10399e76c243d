// CV-CUDA as a contender on single frames.
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "apps/bench/cvcuda/embedded.hpp"
#include "apps/bench/cvcuda/script.hpp"
#include "apps/bench/measure/contenders.hpp"
#include "apps/bench/measure/pictures.hpp"

namespace texflow::bench {
namespace {

/// Pixels in a file without a name, which the script opens through /proc.
class SharedPixels {
 public:
  SharedPixels() = default;
  SharedPixels(const SharedPixels&) = delete;
  SharedPixels& operator=(const SharedPixels&) = delete;
  ~SharedPixels() { close(descriptor_); }

  nlohmann::json add(const cv::Mat& pixels) {
    const auto offset = static_cast<std::size_t>(file_.tellp());
    const cv::Mat packed = pixels.isContinuous() ? pixels : pixels.clone();
    file_.write(packed.ptr<char>(), static_cast<std::streamsize>(packed.total() * packed.elemSize())).flush();
    return {{"path", path_},
            {"offset", offset},
            {"depth", pixels.depth()},
            {"shape", {pixels.rows, pixels.cols, pixels.channels()}}};
  }

 private:
  int descriptor_ = memfd_create("pixels", MFD_CLOEXEC);
  std::string path_ = fmt::format("/proc/{}/fd/{}", getpid(), descriptor_);
  std::ofstream file_{path_, std::ios::binary};
};

Measurement ask_script(const cvcuda::Script& script, const Rig& rig, const Trial& trial) {
  const CvCudaWork& work = trial.cell().operation.cvcuda;
  SharedPixels shared;
  nlohmann::json job{{"kind", work.kind},
                     {"numbers", work.numbers},
                     {"sets", sets_beyond_caches(rig.device, trial.bytes_moved())},
                     {"tolerance", peer_tolerance(trial.expected(), true).mean},
                     {"expected", shared.add(trial.expected())}};
  for (const cv::Mat& input : trial.inputs()) job["inputs"].push_back(shared.add(input));
  return script.measure(job).value_or(Measurement{.route = "no CV-CUDA"});
}

}  // namespace

Contender cvcuda_contender(const Rig& rig, const Options& options) {
  if (rig.stream.api() != Api::cuda || options.once || options.list) {
    return {{}, [](Trial&) { return std::vector<Entry>{}; }};
  }
  return {{"CV-CUDA"}, [&rig, script = cvcuda::Script(embedded::cvcuda_frames)](Trial& trial) {
            if (trial.cell().operation.cvcuda.kind.empty()) return std::vector<Entry>{};
            const auto measure = [script, &rig, &trial] { return ask_script(script, rig, trial); };
            return std::vector<Entry>{{.column = "CV-CUDA", .measure = measure}};
          }};
}

}  // namespace texflow::bench
