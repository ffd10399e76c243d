#include "filters/common/formula.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>

#include "filters/common/embedded.hpp"
#include "filters/common/options.hpp"
#include "filters/common/pixel_stage.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::common {
namespace {

bool is_image(const Term& term) { return term.value.initial().empty(); }

/// `$fitted` in formula.cl does the same for parameters that lie on the device.
double fitted(double value, Term::Fit fit, Depth depth) {
  if (fit == Term::Fit::of_white) value *= full_scale(depth);
  if (is_float(depth) || fit == Term::Fit::none) return value;
  if (fit == Term::Fit::or_infinite) return value == std::floor(value) ? value : HUGE_VAL;
  return fit == Term::Fit::nearest ? std::nearbyint(value)
         : fit == Term::Fit::above ? std::ceil(value)
                                   : std::floor(value);
}

class FormulaStage final : public kernel::Stage {
 public:
  explicit FormulaStage(Formula formula) : Stage(formula.name, Kind::pointwise), formula_(std::move(formula)) {
    std::string images;
    std::string terms;
    for (int count = 0; const Term& term : formula_.terms) {
      require(std::ranges::none_of(term.value.initial(), [](double value) { return std::isnan(value); }),
              "{}: a value is not a number", name());
      argument_names_.push_back('_' + term.name);
      if (is_image(term)) images += fmt::format(", Pixel in{}", count);
      terms += fmt::format("const $Number {} = {}; ", term.name,
                           is_image(term)
                               ? fmt::format("$number(IN{0}_DEPTH, channel(in{0}, c))", count++)
                               : fmt::format("$ARGUMENT($_{0}, ROW_{0}, {1})", term.name, static_cast<int>(term.fit)));
    }
    text_ = fmt::format("#define $IMAGES {}\n#define $TERMS {}\n#define $FORMULA ({})\n#line 1 \"{}\"\n{}", images,
                        terms, formula_.expression, embedded::formula.path, embedded::formula.text);
  }

  [[nodiscard]] Format output_format(std::span<const Format> inputs) const override {
    const Format first = inputs.front();
    for (const Format other : inputs) {
      require(formula_.to ? channels_of(other) == channels_of(first) : other == first,
              "{}: its images must have one {}, not {} and {}", name(), formula_.to ? "number of channels" : "format",
              to_string(first), to_string(other));
    }
    for (const Term& term : formula_.terms) {
      const auto count = std::ssize(term.value.initial());
      require(count <= 1 || count == channels_of(first) || count == computed_channels(first),
              "{}: it has numbers for {} channels, but the image is {}", name(), count, to_string(first));
    }
    // A Pixel does not keep which NaN a half float was.
    require(formula_.operands != Formula::Operands::bits || !is_float(depth_of(first)) || depth_of(first) == Depth::f32,
            "{}: it takes integers or f32, not {}", name(), to_string(first));
    if (formula_.result == Formula::Result::mask_of_all) return Format::u8x1;
    return with_depth(first, formula_.result == Formula::Result::mask ? Depth::u8 : formula_.to);
  }

  [[nodiscard]] kernel::Code function(const kernel::Situation& situation) const override {
    const Format format = situation.inputs.front().format;
    const bool whole = needs_integers(situation);
    kernel::Code code{.source = {embedded::formula.path, text_},
                      .defines = {{"BITS", formula_.operands == Formula::Operands::bits},
                                  {"WHOLE", whole},
                                  {"MASK", formula_.result != Formula::Result::samples},
                                  {"COMPUTED", computed_channels(format)}},
                      .ports = {}};
    std::vector<bool> on_device;
    for (const Term& term : formula_.terms) {
      on_device.push_back(situation.on_device(term.value));
      code.defines.emplace_back("ROW_" + term.name,
                                on_device.back() ? static_cast<int>(term.value.initial().size()) : 0);
    }
    code.arguments = [this, format, whole, on_device](kernel::Arguments& arguments) {
      for (std::size_t i = 0; i < on_device.size(); ++i) {
        const Term& term = formula_.terms[i];
        if (on_device[i]) arguments.pass(argument_names_[i], term.value);
        if (!on_device[i] && !is_image(term)) write_term(arguments, i, depth_of(format), whole);
      }
    };
    while (code.ports.size() < situation.inputs.size()) code.ports.push_back({fmt::format("in{}", code.ports.size())});
    return code;
  }

  [[nodiscard]] bool takes_s32() const override { return true; }

 private:
  [[nodiscard]] int computed_channels(Format format) const { return changed_channels(format, formula_.keep_alpha); }

  [[nodiscard]] bool needs_integers(const kernel::Situation& situation) const {
    std::vector depths{situation.output.depth()};
    for (const kernel::Operand& input : situation.inputs) depths.push_back(input.depth());
    return formula_.operands == Formula::Operands::exact && std::ranges::none_of(depths, is_float) &&
           std::ranges::count(depths, Depth::s32) > 0;
  }

  void write_term(kernel::Arguments& arguments, std::size_t index, Depth depth, bool whole) const {
    const Term& term = formula_.terms[index];
    const bool bits = formula_.operands == Formula::Operands::bits;
    const std::vector<double>& given = arguments.values(term.value);
    std::array<double, 8> parts{};
    for (std::size_t c = 0; c < 4; ++c) {
      double value = fitted(given[c % given.size()], term.fit, depth);
      if (std::abs(value) > FLT_MAX) value *= HUGE_VAL;
      if (bits) value = is_float(depth) ? std::bit_cast<int>(static_cast<float>(value)) : saturate(value, depth);
      if (bits || whole) value = std::clamp(std::nearbyint(value), -0x1p33, 0x1p33);
      if (bits || whole) parts[c + 4] = std::floor(value / 65536);
      parts[c] = value - parts[c + 4] * 65536;
    }
    arguments.set_array(argument_names_[index], std::span(parts).first(bits || whole ? 8 : 4));
  }

  Formula formula_;
  std::vector<std::string> argument_names_;
  std::string text_;
};

}  // namespace

Term Term::number(std::string_view stage, std::string option, const Number& number, Fit fitting) {
  check_number(stage, option, number);
  return {std::move(option), number.parameter() ? Numbers(*number.parameter()) : Numbers(number.initial()), fitting};
}

Filter formula_filter(Formula formula) {
  const auto images = static_cast<int>(std::ranges::count_if(formula.terms, is_image));
  return graph::stage_filter(std::make_shared<FormulaStage>(std::move(formula)), images);
}

}  // namespace texflow::common
