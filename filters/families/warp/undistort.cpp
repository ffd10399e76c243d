#include <algorithm>
#include <array>

#include "filters/common/options.hpp"
#include "filters/families/warp/camera.hpp"
#include "filters/families/warp/embedded.hpp"
#include "filters/families/warp/warp_stage.hpp"
#include "runtime/core/checks.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace warp {
namespace {

void write_lens(kernel::Arguments& arguments, const Undistort::Options& options) {
  const Camera lens = camera_of(arguments.values(options.camera));
  const Camera view = options.new_camera.initial().empty() ? lens : camera_of(arguments.values(options.new_camera));
  std::array<double, 12> terms{};
  std::ranges::copy(arguments.values(options.distortion), terms.begin());
  const auto [k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4] = terms;
  set_pairs(arguments, "ray_shift", std::array{-view.cx, -view.cy});
  set_pairs(arguments, "ray_scale", std::array{1 / view.fx, 1 / view.fy, -view.skew / view.fx});
  set_pairs(arguments, "radial", std::array{k1, k2, k3, k4, k5, k6});
  // The tangential terms, split into a part along the ray and a part that grows with the radius alone.
  set_pairs(arguments, "tilt", std::array{2 * p2, 2 * p1});
  set_pairs(arguments, "lean", std::array{p2 + s1, s2, p1 + s3, s4});
  set_pairs(arguments, "focal", std::array{lens.fx, lens.fy});
  set_pairs(arguments, "centre", std::array{lens.cx, lens.cy});
}

class UndistortStage final : public WarpStage {
 public:
  explicit UndistortStage(const Undistort::Options& options)
      : WarpStage("undistort", embedded::lens_position, sampling_of(options)), options_(options) {
    check_camera(name(), "camera", options.camera);
    if (!options.new_camera.initial().empty()) check_camera(name(), "new_camera", options.new_camera);
    require(options.distortion.initial().size() <= 12,
            "undistort: distortion takes at most 12 numbers, not {}; for a tilted sensor, use remap",
            options.distortion.initial().size());
    common::check_finite("undistort", "distortion", options.distortion.initial());
    if (options.size != Size{}) check_size(options.size, name());
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    return chosen_size(options_.size, inputs);
  }

 private:
  [[nodiscard]] Mapping mapping(const kernel::Situation& /*situation*/) const override {
    return {.defines = {{"EXTENDED", options_.distortion.initial().size() > 5}},
            .arguments = [this](kernel::Arguments& arguments) { write_lens(arguments, options_); }};
  }

  Undistort::Options options_;
};

}  // namespace
}  // namespace warp

Undistort::Undistort(const Options& options)
    : Filter(graph::stage_filter(std::make_shared<warp::UndistortStage>(options))) {}

}  // namespace texflow
