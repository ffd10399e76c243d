#include <array>
#include <texflow/box.hpp>
#include <texflow/threshold.hpp>

#include "filters/common/formula.hpp"
#include "filters/families/linear/stages.hpp"
#include "filters/families/threshold/levels.hpp"
#include "runtime/core/errors.hpp"

namespace texflow {
namespace thresholds {
namespace {

using common::formula_filter;
using common::Term;
using Fit = Term::Fit;
using enum common::Formula::Operands;
using enum common::Formula::Result;

Term given_or_share(const char* stage, const char* key, const std::optional<Number>& given, double share,
                    Fit fit = Fit::none) {
  return given ? Term::number(stage, key, *given, fit) : Term(key, share, Fit::of_white);
}

Filter threshold_filter(const Threshold::Options& options) {
  constexpr std::array expressions{"a > level ? value : 0", "a > level ? 0 : value", "a > level ? level : a",
                                   "a > level ? a : 0", "a > level ? 0 : a"};
  require(options.mode <= Threshold::Mode::to_zero_inverted,
          "threshold: mode must be binary, binary_inverted, truncate, to_zero or to_zero_inverted");
  if (options.method != Threshold::Method::fixed) return measured_threshold(options);
  return formula_filter({.name = "threshold",
                         .expression = expressions[static_cast<std::size_t>(options.mode)],
                         .terms = {{"a"},
                                   given_or_share("threshold", "level", options.level, 0.5, Fit::below),
                                   given_or_share("threshold", "value", options.value, 1)},
                         .operands = exact,
                         .keep_alpha = options.keep_alpha});
}

/// Where a mean of reduced precision could round the other way, it stays in floats until it is compared.
Filter window_mean(const AdaptiveThreshold::Options& options, Depth depth) {
  if (options.method == AdaptiveThreshold::Method::mean) {
    return Box({.size = {options.size, options.size},
                .border = Border::replicate,
                .to = options.size <= 5 ? Depth::f32 : depth});
  }
  const Numbers weights = linear::gaussian_weights("adaptive_threshold", options.size);
  return Separable({.x = weights, .y = weights, .border = Border::replicate, .to = Depth::f32});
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
      Term::number(name, "offset", options.offset, options.inverted ? Fit::below : Fit::above),
      given_or_share(name, "value", options.value, 1)};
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
  return formula_filter({.name = "in_range",
                         .expression = "(a >= low) & (a <= high)",
                         .terms = {{"a"}, {"low", options.low, Fit::above}, {"high", options.high, Fit::below}},
                         .operands = exact,
                         .result = mask_of_all});
}

Filter compare_filter(const Compare::Options& options) {
  constexpr std::array<std::pair<const char*, Fit>, 6> relations{{{"a == b", Fit::or_infinite},
                                                                  {"a > b", Fit::below},
                                                                  {"a >= b", Fit::above},
                                                                  {"a < b", Fit::above},
                                                                  {"a <= b", Fit::below},
                                                                  {"a != b", Fit::or_infinite}}};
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
