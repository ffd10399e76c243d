#include <algorithm>
#include <cfloat>
#include <climits>
#include <cmath>
#include <texflow/custom.hpp>
#include <texflow/pointwise.hpp>

#include "filters/catalog/words.hpp"
#include "filters/common/collective.hpp"
#include "filters/common/options.hpp"
#include "filters/families/custom/embedded.hpp"
#include "filters/families/custom/translation.hpp"
#include "runtime/core/checks.hpp"
#include "runtime/core/hash.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/graph/description.hpp"
#include "runtime/kernel/footprint.hpp"
#include "runtime/system/encoding.hpp"
#include "runtime/system/files.hpp"

namespace texflow {
namespace custom {
namespace {

constexpr std::size_t most_source_bytes = std::size_t{1} << 20;

/// The value of each of the stage's parameters, in their order.
std::vector<Numbers> bind_parameters(const std::vector<StageParameter>& parameters,
                                     const std::map<std::string, Numbers>& given) {
  std::vector<std::string> names;
  for (const StageParameter& parameter : parameters) names.push_back(parameter.name);
  for (const auto& [name, value] : given) {
    if (std::ranges::count(names, name) > 0) continue;
    fail(ErrorKind::invalid_argument, "custom: the stage has no parameter {}{}", text::in_quotes(name),
         names.empty() ? "" : "; " + text::suggest(name, names));
  }

  std::vector<Numbers> values;
  for (const auto& [name, whole, count, is_array, defaults] : parameters) {
    const auto& numbers = values.emplace_back(given.contains(name) ? given.at(name) : defaults).initial();
    require(!numbers.empty(), "custom: the parameter {} needs a value", name);
    require(numbers.size() == count, "custom: the parameter {} takes {} number{}, not {}", name, count,
            count == 1 ? "" : "s", numbers.size());
    for (const double number : numbers) {
      require(whole ? number == std::rint(number) && std::abs(number) <= INT_MAX : std::abs(number) <= FLT_MAX,
              "custom: the parameter {} must be {}, not {}", name, whole ? "an int" : "a finite float", number);
    }
  }
  return values;
}

class CustomStage final : public kernel::Stage {
 public:
  CustomStage(Translation translation, const Custom::Options& options)
      : Stage("custom", translation.is_pointwise() ? Kind::pointwise : Kind::neighbourhood),
        translation_(std::move(translation)),
        options_(options),
        values_(bind_parameters(translation_.parameters, options.parameters)) {}

  [[nodiscard]] Format output_format(std::span<const Format> inputs) const override {
    return make_format(options_.to.value_or(depth_of(inputs.front())),
                       options_.channels.value_or(channels_of(inputs.front())));
  }

  [[nodiscard]] Size output_size(std::span<const kernel::Operand> inputs,
                                 const kernel::OptionReader& /*options*/) const override {
    const Size size = options_.size == Size{} ? inputs.front().size : options_.size;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      require(translation_.read_anywhere[input] || inputs[input].size == size,
              "custom: input {} is a Pixel, so it must be {} like the result, not {}; an Image may have any size",
              input, size, inputs[input].size);
    }
    return size;
  }

  [[nodiscard]] std::optional<kernel::Footprint> footprint(const kernel::Situation& /*whole*/) const override {
    return translation_.is_pointwise() ? std::optional(kernel::Footprint{.placed = translation_.placed}) : std::nullopt;
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    kernel::Code code{.source = source(),
                      .uses = {embedded::custom_functions},
                      .ports = {},
                      .arguments = [this](kernel::Arguments& arguments) { write_parameters(arguments); }};
    for (std::size_t input = 0; input < situation.inputs.size(); ++input) {
      code.ports.push_back({.name = fmt::format("in{}", input),
                            .border = options_.border,
                            .border_value = options_.border_value,
                            .reads_margin = !translation_.samples,
                            .samples = translation_.samples,
                            .averages = translation_.averages});
    }
    return code;
  }

  [[nodiscard]] bool is_light(const kernel::Situation& /*situation*/) const override {
    return !translation_.loops && !translation_.averages;
  }

  [[nodiscard]] std::string workload(const kernel::Situation& /*situation*/) const override {
    return fmt::format("{:016x}", hash64(translation_.text));
  }

  [[nodiscard]] Source source() const { return {"custom", translation_.text}; }

  void write_parameters(kernel::Arguments& arguments) const {
    if (translation_.placed) {
      arguments.set_int("rows_above", arguments.strip().top);
      arguments.set_int("whole_height", arguments.strip().result.height);
    }
    for (std::size_t index = 0; index < values_.size(); ++index) {
      const std::string name = fmt::format("parameter{}", index);
      const Numbers& option = values_[index];
      if (translation_.parameters[index].is_array) {
        arguments.pass(name, option);
      } else if (translation_.parameters[index].whole) {
        const double value = std::rint(arguments.values(option).front());
        arguments.set_int(name, static_cast<int>(std::clamp<double>(value, INT_MIN, INT_MAX)));
      } else {
        arguments.pass_first(name, option);
      }
    }
  }

 private:
  Translation translation_;
  Custom::Options options_;
  std::vector<Numbers> values_;
};

Translation checked_translation(const Custom::Options& options) {
  require(!options.source.empty() || !options.file.empty(), "custom: it needs a file or a source");
  if (options.source.size() > most_source_bytes) {
    fail(ErrorKind::limit, "custom: the source is beyond the limit of {} bytes", most_source_bytes);
  }
  const int channels = options.channels.value_or(1);
  require(channels >= 1 && channels <= 4, "custom: channels must be 1 to 4, not {}", channels);
  common::check_border("custom", options.border, options.border_value);
  if (options.size != Size{}) check_size(options.size, "custom");

  const std::string name = options.file.empty() ? "source" : options.file.string();
  const std::string bytes = options.source.empty() ? read_file(options.file, most_source_bytes) : options.source;
  return translate({name, decoded_text(bytes, name)});
}

Filter custom_filter(const Custom::Options& options) {
  Translation translation = checked_translation(options);
  const auto inputs = static_cast<int>(translation.read_anywhere.size());
  return graph::stage_filter(std::make_shared<CustomStage>(std::move(translation), options), inputs);
}

/// Joins the pixels into a row of at most `groups`.
Node joined(const Node& image, const std::shared_ptr<const CustomStage>& stage, std::uint64_t groups) {
  const auto size = [groups](std::span<const kernel::Operand> inputs) {
    common::check_countable("reduce", inputs[0].size);
    const auto filled = divide_up<std::uint64_t>(pixel_count(inputs[0].size), common::group_threads);
    return Size{static_cast<int>(std::min(filled, groups)), 1};
  };
  const int channels = channels_of(image.format());
  const kernel::Code code{.source = embedded::reduce,
                          .uses = {embedded::custom_functions},
                          .ports = {{"in0"}},
                          .arguments = [stage](kernel::Arguments& arguments) { stage->write_parameters(arguments); },
                          .parts = {stage->source()}};
  return common::add_collective(
      {image}, make_format(Depth::f32, channels), size,
      {{.name = "reduce", .code = code, .block = {channels, 1}, .shared_words = 4 * common::group_threads}});
}

Filter reduce_filter(const Custom::Options& options) {
  Translation translation = checked_translation(options);
  require(translation.read_anywhere == std::vector{false, false}, "reduce: stage must take two Pixels, and no Image");
  const auto stage = std::make_shared<const CustomStage>(std::move(translation), options);
  return {"reduce", 1, [stage](const std::vector<Node>& inputs) {
            require(depth_of(inputs[0].format()) != Depth::s32, "reduce: it computes in floats; convert s32 first");
            return joined(joined(inputs[0] | Convert({.to = Depth::f32}), stage, 1024), stage, 1);
          }};
}

}  // namespace
}  // namespace custom

Custom::Custom(const Options& options) : Filter(custom::custom_filter(options)) {}
Reduce::Reduce(const Options& options)
    : Filter(custom::reduce_filter({options.source, options.file, options.parameters})) {}

}  // namespace texflow
