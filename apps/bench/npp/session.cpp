#include "apps/bench/npp/session.hpp"

#include <fmt/format.h>

#include "apps/bench/cuda/cuda.hpp"
#include "apps/bench/measure/pictures.hpp"

namespace texflow::bench::npp {

Session::Session(const Rig& rig) : device_(rig.device) {
  context_.hStream = static_cast<cudaStream_t>(rig.stream.handle());
  cuda::check(cudaStreamGetFlags(context_.hStream, &context_.nStreamFlags), "cudaStreamGetFlags");
  cuda::check(cudaGetDevice(&context_.nCudaDeviceId), "cudaGetDevice");
  const auto attribute = [&](cudaDeviceAttr name) {
    int value = 0;
    cuda::check(cudaDeviceGetAttribute(&value, name, context_.nCudaDeviceId), "cudaDeviceGetAttribute");
    return value;
  };
  context_.nMultiProcessorCount = attribute(cudaDevAttrMultiProcessorCount);
  context_.nMaxThreadsPerMultiProcessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  context_.nMaxThreadsPerBlock = attribute(cudaDevAttrMaxThreadsPerBlock);
  context_.nSharedMemPerBlock = attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  context_.nCudaDevAttrComputeCapabilityMajor = attribute(cudaDevAttrComputeCapabilityMajor);
  context_.nCudaDevAttrComputeCapabilityMinor = attribute(cudaDevAttrComputeCapabilityMinor);
}

View Session::scratch(Size size, Format format) {
  if (next_ == images_.size()) images_.push_back(device_.allocate(size, format));
  return images_[next_++];
}

cv::Mat Session::first_scratch() const {
  cv::Mat copy = make_mat(images_.front().size(), images_.front().format());
  device_.copy(images_.front().view(), view_of(copy));
  return copy;
}

const Npp32f* Session::weights(const cv::Mat& floats) {
  const bool is_new = next_ == images_.size();
  const View memory = scratch({static_cast<int>(floats.total()), 1}, Format::f32x1);
  if (is_new) device_.copy(view_of(floats.reshape(1, 1)), memory);
  return pixels<Npp32f>(memory);
}

void check(NppStatus status) {
  if (status < 0) throw std::runtime_error(fmt::format("NPP failed with status {}", static_cast<int>(status)));
}

Measurement measure(const Rig& rig, Trial& trial) {
  const Operation& operation = trial.cell().operation;
  const Tolerance tolerance = peer_tolerance(trial.expected(), operation.npp_difference.empty());
  Ring& ring = trial.ring(rig);
  std::vector<Measurement> routes;
  for (const Route& route : operation.npp_routes) {
    Session session(rig);
    Measurement measurement;
    const std::string error = failure_of([&] {
      measurement = trial.measure(rig, ring, tolerance, [&](int set) {
        session.start_call();
        route.queue(session, ring.inputs(set), ring.output(set));
      });
      if (!route.translate) return;
      measurement.error.clear();
      check_pixels(route.translate(session.first_scratch(), trial.expected()), trial.expected(), tolerance,
                   measurement);
    });
    if (!error.empty()) measurement.error = error;
    measurement.route = route.name;
    routes.push_back(measurement);
  }
  Measurement best = best_of(routes);
  // A route that was passed over may have been the fastest, so the reader is told.
  for (const Measurement& route : routes) {
    if (!best.error.empty() || route.error.empty()) continue;
    best.route += fmt::format(" (not {}, {:.1f} µs: {})", route.route, route.time.median, route.error);
  }
  return best;
}

std::vector<Route> then(const std::vector<Route>& first, Size size, Format format, const std::vector<Route>& second) {
  std::vector<Route> routes;
  for (const Route& head : first) {
    for (const Route& tail : second) {
      const auto queue = [=](Session& session, std::span<const View> inputs, const View& output) {
        const View between = session.scratch(size, format);
        head.queue(session, inputs, between);
        tail.queue(session, {&between, 1}, output);
      };
      routes.push_back({head.name + " + " + tail.name, queue});
    }
  }
  return routes;
}

}  // namespace texflow::bench::npp
