#include "filters/families/video/frames.hpp"

#include "filters/families/video/embedded.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/graph/description.hpp"

namespace texflow::video {
namespace {

class PlaneStage final : public kernel::Stage {
 public:
  PlaneStage(std::string stage_name, Plane plane) : Stage(std::move(stage_name), Kind::map), plane_(plane) {}

  [[nodiscard]] Format output_format(std::span<const Format> inputs) const override {
    require(channels_of(inputs[0]) == 1, "{}: a frame of stacked planes has one channel, but the image is {}", name(),
            to_string(inputs[0]));
    return make_format(depth_of(inputs[0]), plane_ == Plane::both_chromas ? 2 : 1);
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    const Size frame = inputs[0].size;
    if (frame.width % 2 != 0 || frame.height % 3 != 0) {
      fail(ErrorKind::invalid_argument,
           "{}: a frame of stacked planes has an even width and a multiple of 3 rows, but the image is {}", name(),
           to_string(frame));
    }
    return plane_ == Plane::luma ? Size{frame.width, frame.height / 3 * 2} : Size{frame.width / 2, frame.height / 3};
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    return {.source = embedded::frame_plane, .defines = {{"PLANE", static_cast<int>(plane_)}}};
  }
  [[nodiscard]] MapHelpers map_helpers() const override { return {.shift = true}; }

 private:
  Plane plane_;
};

}  // namespace

Filter plane_of_frame(const std::string& stage, Plane plane) {
  return graph::stage_filter(std::make_shared<PlaneStage>(stage, plane));
}

void check_matrix(std::string_view stage, FromNv12::Standard standard, FromNv12::Range range, FromNv12::Like like) {
  require(standard <= FromNv12::Standard::bt2020, "{}: standard must be bt601, bt709 or bt2020", stage);
  require(range <= FromNv12::Range::full, "{}: range must be limited or full", stage);
  require(like == FromNv12::Like::texflow || (like == FromNv12::Like::opencv && standard == FromNv12::Standard::bt601 &&
                                              range == FromNv12::Range::limited),
          "{}: like must be texflow, or with bt601 and the limited range opencv", stage);
}

}  // namespace texflow::video
