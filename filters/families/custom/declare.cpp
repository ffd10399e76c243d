#include <texflow/custom.hpp>

#include "filters/catalog/declaration.hpp"
#include "filters/common/still_image.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::text {
namespace {

/// Text has one image at a time, so a stage's further inputs are files.
struct CustomInText : Custom::Options {
  std::filesystem::path input2;
  std::filesystem::path input3;
  std::filesystem::path input4;
};

Filter with_input_files(const CustomInText& options) {
  const Custom filter(options);
  require(filter.input_count() <= 4, "custom: in text a stage takes up to 4 images, not {}", filter.input_count());
  std::vector<common::StillImage> files;
  for (int input = 2; const auto& file : {options.input2, options.input3, options.input4}) {
    const bool taken = input <= filter.input_count();
    require(!taken || !file.empty(), "custom: the stage takes {} images, so name a file for input{}",
            filter.input_count(), input);
    require(taken || file.empty(), "custom: input{} is given, but the stage takes only {}", input,
            filter.input_count());
    if (taken) files.emplace_back("custom", file);
    ++input;
  }
  return {"custom", 1, [filter, files](std::vector<Node> inputs) {
            for (const common::StillImage& file : files) inputs.push_back(file.node(inputs.front()));
            return filter(inputs);
          }};
}

struct CustomWithFiles : Filter {
  explicit CustomWithFiles(const CustomInText& options) : Filter(with_input_files(options)) {}
};

}  // namespace

void declare_custom(std::vector<StageDeclaration>& stages) {
  using Options = CustomInText;
  Declare<CustomWithFiles, Options>(stages, "custom", Role::unknown,
                                    "Runs a stage of your own; see custom-stages.md. Other keys set its parameters.")
      .key("file", &Options::file, "The stage's source.")
      .key("source", &Options::source, "The source itself, instead of a file.")
      .key("input2", &Options::input2, "The image file for the stage's second Pixel or Image.")
      .key("input3", &Options::input3, "For its third.")
      .key("input4", &Options::input4, "For its fourth.")
      .border()
      .key("to", &Options::to, "The result's depth. Default: the input's.")
      .key("channels", &Options::channels, "The result's channels. Default: the input's.")
      .key("size", &Options::size, "The result's size. Default: the input's.")
      .other_keys([](Options& options, std::string_view key, std::string_view value) {
        options.parameters[std::string(key)] = Value<Numbers>::parse(value, {});
      })
      .only_in_text()
      .rescales([](const Options& options) { return options.to.has_value(); })
      .example(R"(custom source="Pixel stage(Pixel p, float k) { return pow(p / WHITE, k) * WHITE; }" k=0.8)")
      .reference("cv::filter2D, cv::remap and cv::LUT, each written as a stage, within 1 level.");
  Declare<Custom>(stages, "custom", "Runs a stage of your own; see custom-stages.md. Other keys set its parameters.")
      .key("source", &Custom::Options::source, "The stage's source.")
      .key("file", &Custom::Options::file, "A file that holds it.")
      .border()
      .key("to", &Custom::Options::to, "The result's depth. Default: the first input's.")
      .key("channels", &Custom::Options::channels, "The result's channels. Default: the first input's.")
      .key("size", &Custom::Options::size, "The result's size. Default: the first input's.")
      .other_numbers();
  Declare<Reduce>(stages, "reduce", "Joins all pixels into one, by a stage of your own that joins two.",
                  FilterResult::value)
      .key("source", &Reduce::Options::source, "The stage's source.")
      .key("file", &Reduce::Options::file, "A file that holds it.")
      .other_numbers();
}

}  // namespace texflow::text
