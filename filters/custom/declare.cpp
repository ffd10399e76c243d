#include <texflow/custom.hpp>

#include "filters/text/declaration.hpp"

namespace texflow::text {
namespace {

/// Text has one image at a time, so every input is that one.
struct CustomOnOneImage : Filter {
  explicit CustomOnOneImage(const Custom::Options& options)
      : Filter("custom", 1, [filter = Custom(options)](const std::vector<Node>& inputs) {
          return filter(std::vector(filter.input_count(), inputs.front()));
        }) {}
};

}  // namespace

void declare_custom(std::vector<StageDeclaration>& stages) {
  using Options = Custom::Options;
  Declare<CustomOnOneImage, Options>(stages, "custom", Role::unknown,
                                     "Runs a stage of your own; see custom-stages.md. Other keys set its parameters.")
      .key("file", &Options::file, "The stage's source.")
      .key("source", &Options::source, "The source itself, instead of a file.")
      .border()
      .key("to", &Options::to, "The result's depth. Default: the input's.")
      .key("channels", &Options::channels, "The result's channels. Default: the input's.")
      .key("size", &Options::size, "The result's size. Default: the input's.")
      .other_keys([](Options& options, std::string_view key, std::string_view value) {
        options.parameters[std::string(key)] = Value<Numbers>::parse(value, {});
      })
      .rescales([](const Options& options) { return options.to.has_value(); })
      .example(R"(custom source="Pixel stage(Pixel p, float k) { return pow(p / WHITE, k) * WHITE; }" k=0.8)")
      .reference("cv::filter2D, cv::remap and cv::LUT, each written as a stage, within 1 level.");
}

}  // namespace texflow::text
