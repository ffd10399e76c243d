#include "tests/pitfalls/subjects.hpp"

#include <texflow/text.hpp>

#include "filters/faces/text/catalog.hpp"
#include "tests/support/conformance/staging.hpp"

namespace texflow::test {

bool runs_everything(const Device& device) { return is_full_run() || device.info().kind != DeviceKind::cpu; }

Storage tiled_storage(const Device& device) { return device.info().api == Api::cuda ? Storage::array : Storage::image; }

Pipeline pipeline_of_text(const std::string& text, Format format, const Device& device, Storage storage) {
  return compile(parse_pipeline(text, {.directory = TEXFLOW_ROOT}), format, device,
                 {.storage = storage, .use_records = false});
}

cv::Mat result_of(const Pipeline& pipeline, const cv::Mat& input, const Layout& layout) {
  const Case where{.place = layout.place, .margin = layout.margin, .options = {.storage = layout.storage}};
  const StagedImage from = StagedImage::input(input, where, pipeline.device());
  const StagedImage to = StagedImage::output(pipeline.output_size(from.view().size()),
                                             pipeline.output_formats().front(), where, pipeline.device());
  pipeline.run(from.view(), to.view());
  return to.read_back();
}

cv::Mat result_of(const std::string& text, const cv::Mat& input, const Device& device, const Layout& layout) {
  return result_of(pipeline_of_text(text, format_of(input), device, layout.storage), input, layout);
}

Format Subject::format(Depth depth) const {
  const bool takes_grey =
      error_of([&] { pipeline_of_text(stage.example, make_format(depth, 1), device); }) == "no error";
  return make_format(depth, takes_grey ? 1 : 3);
}

cv::Mat Subject::input(Depth depth, int seed) const { return picture({301, 97}, format(depth), Content::noise, seed); }

cv::Mat Subject::result(const cv::Mat& pixels, const Layout& layout) const {
  return result_of(stage.example, pixels, device, layout);
}

bool Subject::moves_pixels() const {
  return stage.role == text::Role::resampling || stage.role == text::Role::placement;
}

bool Subject::measures() const {
  return std::ranges::any_of(Script(stage.example, TEXFLOW_ROOT).steps(), &Script::Step::measures);
}

// Only the texture unit and the tensor cores may be two levels off, and only here and there.
Tolerance Subject::tolerance() const {
  if (stage.role == text::Role::placement) return identical();
  return {.outliers = device.info().kind == DeviceKind::cpu ? 0 : sampling_outliers, .relative = 1e-4};
}

void for_each_subject(const std::function<void(const Subject&)>& check) {
  for (const Device& device : devices()) {
    for (const text::StageDeclaration& stage : text::catalog()) {
      const bool is_sampled = stage.name == "gaussian" || stage.name == "resize" || stage.name == "affine";
      if (!is_sampled && !runs_everything(device)) continue;
      INFO(stage.example << " on " << device.info().id);
      CHECK_NOTHROW(check({stage, device}));
    }
  }
}

}  // namespace texflow::test
