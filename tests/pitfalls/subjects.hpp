// Each test in this folder is a fault that users reported of another library, and is named after the report.
// Where any filter could have the fault, the test runs the example of every stage in the catalog.
#pragma once

#include "filters/catalog/declaration.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {

/// False on a CPU device, where each kernel takes a second to compile, unless the run is a full one.
bool runs_everything(const Device& device);

/// Where a run's images lie.
struct Layout {
  Place place = Place::device;
  Storage storage = Storage::buffer;
  Margin margin{};  ///< This much of the input is a margin around the view.
};

/// Arrays or images, where the device has them.
Storage tiled_storage(const Device& device);

Pipeline pipeline_of_text(const std::string& text, Format format, const Device& device,
                          Storage storage = Storage::buffer);

/// Throws if a byte beside the output has changed.
cv::Mat result_of(const Pipeline& pipeline, const cv::Mat& input, const Layout& layout = {});
cv::Mat result_of(const std::string& text, const cv::Mat& input, const Device& device, const Layout& layout = {});

/// One stage of the catalog on one device.
struct Subject {
  const text::StageDeclaration& stage;
  Device device;

  /// With one channel, which no wide access suits, or with three if the example needs colours.
  [[nodiscard]] Format format(Depth depth) const;
  /// An odd size at which every example runs.
  [[nodiscard]] cv::Mat input(Depth depth, int seed = 0) const;
  /// Of the example.
  [[nodiscard]] cv::Mat result(const cv::Mat& pixels, const Layout& layout = {}) const;
  [[nodiscard]] bool moves_pixels() const;
  /// Whether it has no window, but the whole image. tests/values tries such stages on long images.
  [[nodiscard]] bool measures() const;
  /// Between two runs that may take different variants.
  [[nodiscard]] Tolerance tolerance() const;
};

/// Every stage on every device; or a stencil, a resize and a warp where not everything runs.
void for_each_subject(const std::function<void(const Subject&)>& check);

}  // namespace texflow::test
