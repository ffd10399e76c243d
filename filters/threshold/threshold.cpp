#include <array>
#include <texflow/box.hpp>
#include <texflow/linear.hpp>
#include <texflow/pointwise.hpp>
#include <texflow/threshold.hpp>

#include "filters/common/formula.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/core/report.hpp"

namespace texflow {
namespace thresholds {
namespace {

using common::formula_filter;
using common::Term;
using enum common::Formula::Operands;
using enum common::Formula::Result;

Term value_or_white(const char* stage, const std::optional<Number>& value) {
  if (value) return Term::number(stage, "value", *value);
  return {"value", 1, [](double /*share*/, Depth depth) { return full_scale(depth); }};
}

Term level_or_middle(const std::optional<Number>& level) {
  if (level) return Term::number("threshold", "level", *level, common::whole_below);
  return {"level", 0.5,
          [](double share, Depth depth) { return common::whole_below(share * full_scale(depth), depth); }};
}

Filter threshold_filter(const Threshold::Options& options) {
  constexpr std::array expressions{"a > level ? value : 0", "a > level ? 0 : value", "a > level ? level : a",
                                   "a > level ? a : 0", "a > level ? 0 : a"};
  require(options.mode <= Threshold::Mode::to_zero_inverted,
          "threshold: mode must be binary, binary_inverted, truncate, to_zero or to_zero_inverted");
  return formula_filter({.name = "threshold",
                         .expression = expressions[static_cast<std::size_t>(options.mode)],
                         .terms = {{"a"}, level_or_middle(options.level), value_or_white("threshold", options.value)},
                         .operands = exact,
                         .keep_alpha = options.keep_alpha});
}

/// Where a mean of reduced precision could round the other way, it stays in floats until it is compared.
Filter window_mean(const AdaptiveThreshold::Options& options, Depth depth) {
  const Size window{options.size, options.size};
  if (options.method == AdaptiveThreshold::Method::mean) {
    return Box({.size = window, .border = Border::replicate, .to = options.size <= 5 ? Depth::f32 : depth});
  }
  return Convert({.to = Depth::f32}) | Gaussian({.size = window, .border = Border::replicate});
}

Filter adaptive_filter(const AdaptiveThreshold::Options& options) {
  static constexpr const char* name = "adaptive_threshold";
  require(options.size >= 3 && options.size % 2 == 1, "{}: size must be odd and at least 3, not {}", name,
          options.size);
  require(options.method <= AdaptiveThreshold::Method::gaussian, "{}: method must be mean or gaussian", name);
  window_mean(options, Depth::u8);  // Refuses a window beyond the limits now.
  // OpenCV rounds the offset one way for each of its two types.
  const std::vector<Term> terms{
      {"a"},
      {"mean"},
      Term::number(name, "offset", options.offset, options.inverted ? common::whole_below : common::whole_above),
      value_or_white(name, options.value)};
  return {name, 1, [options, terms](const std::vector<Node>& inputs) {
            const Depth depth = depth_of(inputs[0].format());
            require(depth != Depth::s32, "{}: it computes in floats, which cannot hold every s32 sample", name);
            const std::string expression = fmt::format("a - round_sample(DST_DEPTH, mean) > -offset ? {}",
                                                       options.inverted ? "0.0f : value" : "value : 0.0f");
            return formula_filter({name, expression, terms, floats, depth})(inputs[0],
                                                                            inputs[0] | window_mean(options, depth));
          }};
}

Filter in_range_filter(const InRange::Options& options) {
  return formula_filter(
      {.name = "in_range",
       .expression = "(a >= low) & (a <= high)",
       .terms = {{"a"}, {"low", options.low, common::whole_above}, {"high", options.high, common::whole_below}},
       .operands = exact,
       .result = mask_of_all});
}

/// No integer sample equals a fraction, nor this.
double whole_or_beyond(double value, Depth depth) {
  return is_float(depth) || value == std::floor(value) ? value : HUGE_VAL;
}

Filter compare_filter(const Compare::Options& options) {
  constexpr std::array<std::pair<const char*, Term::Fit>, 6> relations{{{"a == b", whole_or_beyond},
                                                                        {"a > b", common::whole_below},
                                                                        {"a >= b", common::whole_above},
                                                                        {"a < b", common::whole_above},
                                                                        {"a <= b", common::whole_below},
                                                                        {"a != b", whole_or_beyond}}};
  require(options.relation <= Compare::Relation::not_equal, "compare: {} is no relation",
          static_cast<int>(options.relation));
  const auto [expression, fit] = relations[static_cast<std::size_t>(options.relation)];
  return formula_filter({"compare", expression, {{"a"}, {"b", options.value, fit}}, exact, {}, mask});
}

}  // namespace
}  // namespace thresholds

Threshold::Threshold(const Options& options) : Filter(thresholds::threshold_filter(options)) {}
AdaptiveThreshold::AdaptiveThreshold(const Options& options) : Filter(thresholds::adaptive_filter(options)) {}
InRange::InRange(const Options& options) : Filter(thresholds::in_range_filter(options)) {}
Compare::Compare(const Options& options) : Filter(thresholds::compare_filter(options)) {}

}  // namespace texflow
