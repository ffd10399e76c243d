#include <texflow/geometry.hpp>

#include "filters/families/geometry/embedded.hpp"
#include "runtime/core/checks.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace {

class PatchesStage final : public kernel::Stage {
 public:
  explicit PatchesStage(Size patch) : Stage("patches", Kind::map), patch_(patch) {
    check_size(patch, name());
    check_side(pixel_count(patch), "pixels in a patch");
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    const Size image = inputs.front().size;
    if (image.width % patch_.width != 0 || image.height % patch_.height != 0) {
      fail(ErrorKind::invalid_argument, "patches: whole patches of {} do not fill {}; resize, crop or pad it first",
           to_string(patch_), to_string(image));
    }
    const std::uint64_t count = pixel_count(image) / pixel_count(patch_);
    check_side(count, "patches");
    return {patch_.width * patch_.height, static_cast<int>(count)};
  }
  [[nodiscard]] kernel::Code function(const kernel::Situation& /*situation*/) const override {
    return {.source = embedded::patches, .defines = {{"PATCH_WIDTH", patch_.width}, {"PATCH_HEIGHT", patch_.height}}};
  }
  [[nodiscard]] MapHelpers map_helpers() const override { return {.place = true, .shift = true}; }

 private:
  static void check_side(std::uint64_t count, const char* what) {
    if (count > limits::side)
      fail(ErrorKind::limit, "patches: {} {} are beyond the limit of {}", count, what, limits::side);
  }

  Size patch_;
};

}  // namespace

Patches::Patches(const Options& options) : Filter(graph::stage_filter(std::make_shared<PatchesStage>(options.size))) {}

}  // namespace texflow
