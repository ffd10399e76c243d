#include "apps/bench/measure/contenders.hpp"
#include "apps/bench/measure/opencl.hpp"
#include "apps/bench/measure/pictures.hpp"

namespace texflow::bench {
namespace {

/// Sets of a trial's images as Mats or UMats.
template <class Array>
class ArrayRing {
 public:
  ArrayRing(const Trial& trial, int sets) : trial_(trial), inputs_(sets), outputs_(sets) {
    for (std::vector<Array>& set : inputs_) {
      for (const cv::Mat& pixels : trial.inputs()) pixels.copyTo(set.emplace_back());
    }
  }

  void run(int set) {
    const std::vector<Array>& inputs = inputs_[set];
    trial_.cell().operation.opencv(inputs.size() == 1 ? cv::_InputArray(inputs.front()) : cv::_InputArray(inputs),
                                   outputs_[set]);
  }

  Measurement measure(const std::function<void()>& wait) {
    Measurement measurement{
        .time = time_calls(wall_clock(wait), static_cast<int>(inputs_.size()), [&](int set) { run(set); })};
    cv::Mat result;
    outputs_.front().copyTo(result);
    check_pixels(result, trial_.expected(), peer_tolerance(trial_.expected(), true), measurement);
    return measurement;
  }

 private:
  const Trial& trial_;
  std::vector<std::vector<Array>> inputs_;
  std::vector<Array> outputs_;
};

/// A call that only queues kernels returns well within a millisecond.
bool falls_back_to_cpu(const Trial& trial) {
  ArrayRing<cv::UMat> ring(trial, 1);
  std::vector<double> times(3);
  for (double& time : times) {
    time = wall_time([&] { ring.run(0); });
    cv::ocl::finish();
    if (time < 1e3) return false;
  }
  return true;
}

}  // namespace

Contender umat_contender(const Rig& rig) {
  const auto entries = [&rig, context = opencl::opencv_context(rig.stream)](Trial& trial) {
    const auto warm_up = [context, &trial] {
      const cv::ocl::OpenCLExecutionContextScope scope(context.cloneWithNewQueue());
      ArrayRing<cv::UMat>(trial, 1).run(0);
      cv::ocl::finish();
    };
    const auto measure = [context, &rig, &trial] {
      const cv::ocl::OpenCLExecutionContextScope scope(context);
      const bool on_cpu = falls_back_to_cpu(trial);
      const int sets = on_cpu ? 1 : sets_beyond_caches(rig.device, trial.bytes_moved());
      Measurement measurement = ArrayRing<cv::UMat>(trial, sets).measure(cv::ocl::finish);
      if (on_cpu)
        measurement.caveat = "OpenCV spends over a millisecond a call on the host, as when it falls back to the CPU.";
      return measurement;
    };
    return std::vector<Entry>{{"UMat", warm_up, measure}};
  };
  return {{"UMat"}, entries};
}

Contender opencv_contender(const Rig& rig) {
  const auto entries = [&rig](Trial& trial) {
    const auto measure = [&rig, &trial] {
      return ArrayRing<cv::Mat>(trial, sets_beyond_caches(rig.device, trial.bytes_moved())).measure([] {});
    };
    return std::vector<Entry>{{.column = "OpenCV", .measure = measure}};
  };
  return {{"OpenCV"}, entries};
}

}  // namespace texflow::bench
