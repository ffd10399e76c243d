// How a filter declares its name and its keys. The parser, the help, the reference page and Python all read this.
#pragma once

#include <any>
#include <array>
#include <functional>
#include <string>
#include <texflow/filter_catalog.hpp>
#include <vector>

#include "filters/catalog/values.hpp"

namespace texflow::text {

using Role = StageRole;
using Units = KeyUnits;
/// See `Script::Mapping`.
using Mapping = std::array<double, 6>;

struct KeyDeclaration : KeyInfo {
  /// Stores the value in the options, or throws the reason.
  std::function<void(std::any& options, std::string_view value, const ValueContext&)> assign;
  /// Stores a parameter. Null if the option takes none.
  std::function<void(std::any& options, const Parameter&)> bind{};
  bool in_text = true;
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
  /// Whether it may be given alpha like any channel, since it leaves a flat image as it is. Null means yes.
  std::function<bool(const std::any& options)> keeps_flat;
  /// Whether a spatial stage is a mean with no negative weight, which can pass over holes. Null means no.
  std::function<bool(const std::any& options)> averages;
  /// Whether a spatial stage picks samples by their rank, which no rising curve changes. Null means no.
  std::function<bool(const std::any& options)> ranks;
  /// Whether a colour or spatial stage does the same to every channel, and to each alone. Null means no.
  std::function<bool(const std::any& options)> channels_apart;
  /// Whether any pixel of its result may depend on the whole image. Null means no.
  std::function<bool(const std::any& options)> measures;
  /// Whether a signed or float result is on its own depth's scale, and not on its input's. Null means no.
  std::function<bool(const std::any& options)> rescales;
  /// Whether it makes a mask from the colours, in which alpha must have no say. Null means no.
  std::function<bool(const std::any& options)> tests_colours;
  /// Whether it lays something over the image by that image's alpha. Null means no.
  std::function<bool(const std::any& options)> composites;
  /// Where a stage that moves pixels takes them. Null, or nothing, means that it is not affine.
  std::function<std::optional<Mapping>(const std::any& options, Size from, Size to)> mapping;
  /// Turns the options into those for a label image. Null leaves them.
  std::function<void(std::any& options)> for_masks;
  /// Takes keys that are not declared, as the parameters of a user's stage. Null refuses them.
  std::function<void(std::any& options, std::string_view key, std::string_view value)> other_key;
  /// The same for graphs, where such a key may be a parameter.
  std::function<void(std::any& options, std::string_view key, const Numbers& value)> other_numbers;
  bool in_text = true;
  bool in_graphs = true;
  FilterResult result = FilterResult::image;

  /// Null if it has none of that name.
  [[nodiscard]] const KeyDeclaration* key(std::string_view key_name) const {
    for (const KeyDeclaration& declared : keys) {
      if (declared.name == key_name) return &declared;
    }
    return nullptr;
  }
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

  /// One that text cannot hold, since it takes several images or gives none.
  Declare(std::vector<StageDeclaration>& stages, std::string name, std::string summary,
          FilterResult result = FilterResult::image)
      : Declare(stages, std::move(name), Role::unknown, std::move(summary)) {
    stage_.in_text = false;
    stage_.result = result;
  }

  Declare& example(std::string text) {
    stage_.example = std::move(text);
    return *this;
  }
  Declare& reference(std::string text) {
    stage_.reference = std::move(text);
    return *this;
  }

  template <class Field, class Owner>
  Declare& key(std::string name, Field Owner::*field, std::string help, Units units = Units::plain) {
    auto assign = [field, units](std::any& options, std::string_view value, ValueContext context) {
      if (units == Units::plain) context.unit = 1;
      if (units == Units::pixel_squared) context.unit *= context.unit;
      std::any_cast<Options&>(options).*field = Value<Field>::parse(value, context);
    };
    const KeyType type = Value<Field>::type();
    const std::string syntax = Value<Field>::syntax();
    stage_.keys.push_back(
        {{std::move(name), type, type == KeyType::choice ? split_choices(syntax) : std::vector<std::string>(), syntax,
          Value<Field>::show(defaults().*field), std::move(help), units},
         assign});
    if constexpr (std::is_assignable_v<Field&, Parameter>) {
      stage_.keys.back().bind = [field](std::any& options, const Parameter& parameter) {
        std::any_cast<Options&>(options).*field = parameter;
      };
    }
    return *this;
  }

  /// A key that is of use only as a parameter, which text has none of.
  template <class Field, class Owner>
  Declare& graph_key(std::string name, Field Owner::*field, std::string help) {
    key(std::move(name), field, std::move(help));
    stage_.keys.back().in_text = false;
    return *this;
  }

  /// For a stage whose name graphs give to another.
  Declare& only_in_text() {
    stage_.in_graphs = false;
    return *this;
  }

  /// The `border` and `border_value` keys.
  Declare& border() {
    key("border", &Options::border, "What lies beyond the edge.");
    return key("border_value", &Options::border_value, "For border=constant: one value, or one for each channel.",
               Units::pixel);
  }

  using Test = bool (*)(const Options&);
  Declare& keeps_flat_if(Test test) { return set(stage_.keeps_flat, test); }
  Declare& averages(Test test = always) { return set(stage_.averages, test); }
  Declare& ranks(Test test = always) { return set(stage_.ranks, test); }
  Declare& channels_apart(Test test = always) { return set(stage_.channels_apart, test); }
  Declare& measures(Test test = always) { return set(stage_.measures, test); }
  Declare& tests_colours(Test test) { return set(stage_.tests_colours, test); }
  Declare& composites(Test test = always) { return set(stage_.composites, test); }
  Declare& rescales(Test test = always) { return set(stage_.rescales, test); }

  /// For a stage of unknown role that leaves every point in its place.
  Declare& moves_nothing() {
    return moves([](const Options& /*options*/, Size /*from*/, Size /*to*/) {
      return std::optional(Mapping{1, 0, 0, 0, 1, 0});
    });
  }

  Declare& moves(std::optional<Mapping> (*mapping)(const Options&, Size from, Size to)) {
    stage_.mapping = [mapping](const std::any& options, Size from, Size to) {
      return mapping(std::any_cast<const Options&>(options), from, to);
    };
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

  /// Keys that are not declared go into the options' `parameters`.
  Declare& other_numbers() {
    stage_.other_numbers = [](std::any& options, std::string_view key, const Numbers& value) {
      std::any_cast<Options&>(options).parameters[std::string(key)] = value;
    };
    return *this;
  }

 private:
  static bool always(const Options& /*options*/) { return true; }
  Declare& set(std::function<bool(const std::any&)>& trait, Test test) {
    trait = [test](const std::any& options) { return test(std::any_cast<const Options&>(options)); };
    return *this;
  }
  [[nodiscard]] const Options& defaults() const { return std::any_cast<const Options&>(stage_.defaults); }
  StageDeclaration& stage_;
};

}  // namespace texflow::text
