// How a filter declares its place in pipeline text. The parser, the help and the reference page all read this.
#pragma once

#include <any>
#include <functional>
#include <string>
#include <texflow/graph.hpp>
#include <vector>

#include "filters/text/values.hpp"

namespace texflow::text {

/// What a stage does with positions, which decides how alpha, linear light and masks treat it.
enum class Role : std::uint8_t {
  colour,      ///< Changes each pixel alone.
  spatial,     ///< Mixes neighbours and moves nothing.
  resampling,  ///< Mixes neighbours and moves them. A mask follows it, by `StageDeclaration::for_masks`.
  placement,   ///< Moves pixels unchanged. A mask follows it.
  unknown,     ///< A user's own. It sees the pixels as they are, and no mask follows it.
};

/// How a key's value in text relates to the option in C++.
enum class Units : std::uint8_t {
  plain,
  pixel,          ///< On a 0-255 scale in text, whatever the depth.
  pixel_squared,  ///< Its square root is.
};

struct KeyDeclaration {
  std::string name;
  std::string syntax;         ///< Such as `WxH` or `nearest|linear`.
  std::string default_value;  ///< Empty where the help says it.
  std::string help;
  Units units;
  /// Stores the value in the options, or throws the reason.
  std::function<void(std::any& options, std::string_view value, const ValueContext&)> assign;
};

struct StageDeclaration {
  std::string name;
  Role role;
  std::string summary;
  std::string example;    ///< A whole stage, which the docs run.
  std::string reference;  ///< What its results are tested against, and the tolerance.
  std::vector<KeyDeclaration> keys;
  std::any defaults;
  std::function<Filter(const std::any& options)> make;
  /// Whether a spatial stage leaves a flat image as it is. One that does not must keep off alpha. Null means yes.
  std::function<bool(const std::any& options)> keeps_flat;
  /// Turns the options into those for a label image. Null leaves them.
  std::function<void(std::any& options)> for_masks;
  /// Takes keys that are not declared, as the parameters of a user's stage. Null refuses them.
  std::function<void(std::any& options, std::string_view key, std::string_view value)> other_key;
};

/// Fills the declaration of filter class `F`.
template <class F, class Options = typename F::Options>
class Declare {
 public:
  Declare(std::vector<StageDeclaration>& stages, std::string name, Role role, std::string summary)
      : stage_(stages.emplace_back()) {
    stage_.name = std::move(name);
    stage_.role = role;
    stage_.summary = std::move(summary);
    stage_.defaults = Options{};
    stage_.make = [](const std::any& options) -> Filter { return F(std::any_cast<const Options&>(options)); };
  }

  Declare& example(std::string text) {
    stage_.example = std::move(text);
    return *this;
  }
  Declare& reference(std::string text) {
    stage_.reference = std::move(text);
    return *this;
  }

  template <class Field>
  Declare& key(std::string name, Field Options::*field, std::string help, Units units = Units::plain) {
    auto assign = [field, units](std::any& options, std::string_view value, ValueContext context) {
      if (units == Units::plain) context.unit = 1;
      if (units == Units::pixel_squared) context.unit *= context.unit;
      std::any_cast<Options&>(options).*field = Value<Field>::parse(value, context);
    };
    stage_.keys.push_back({std::move(name), Value<Field>::syntax(), Value<Field>::show(defaults().*field),
                           std::move(help), units, assign});
    return *this;
  }

  /// The `border` and `border_value` keys.
  Declare& border() {
    key("border", &Options::border, "What lies beyond the edge.");
    return key("border_value", &Options::border_value, "For border=constant: one value, or one for each channel.",
               Units::pixel);
  }

  Declare& keeps_flat_if(bool (*test)(const Options&)) {
    stage_.keeps_flat = [test](const std::any& options) { return test(std::any_cast<const Options&>(options)); };
    return *this;
  }

  Declare& for_masks(void (*change)(Options&)) {
    stage_.for_masks = [change](std::any& options) { change(std::any_cast<Options&>(options)); };
    return *this;
  }

  Declare& other_keys(void (*take)(Options&, std::string_view key, std::string_view value)) {
    stage_.other_key = [take](std::any& options, std::string_view key, std::string_view value) {
      take(std::any_cast<Options&>(options), key, value);
    };
    return *this;
  }

 private:
  [[nodiscard]] const Options& defaults() const { return std::any_cast<const Options&>(stage_.defaults); }
  StageDeclaration& stage_;
};

}  // namespace texflow::text
