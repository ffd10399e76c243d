#include <array>
#include <texflow/arithmetic.hpp>

#include "filters/common/formula.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace arithmetic {
namespace {

using common::formula_filter;
using common::Term;
using enum common::Formula::Operands;

/// The operands `a` and `b`, of which either may be the options' value.
template <class Options>
std::vector<Term> operands(const Options& options, Term::Fit fit = Term::Fit::none) {
  const bool swapped = options.value_first && !options.value.initial().empty();
  return {{swapped ? "b" : "a"}, {swapped ? "a" : "b", options.value, fit}};
}

Filter exact_filter(const char* name, const char* expression, const ArithmeticOptions& options) {
  const Term::Fit fit = options.to && is_float(*options.to) ? Term::Fit::none : Term::Fit::nearest;
  return formula_filter({name, expression, operands(options, fit), exact, options.to});
}

Filter scaled_filter(const char* name, const char* expression, const ProductOptions& options) {
  std::vector<Term> terms = operands(options);
  terms.push_back(Term::number(name, "scale", options.scale));
  return formula_filter({name, expression, terms, floats, options.to});
}

Filter bitwise_filter(const Bitwise::Options& options) {
  require(options.operation <= Bitwise::Operation::invert, "bitwise: operation must be both, either, differ or invert");
  if (options.operation == Bitwise::Operation::invert) return formula_filter({"bitwise", "~a", {{"a"}}, bits});
  constexpr std::array expressions{"a & b", "a | b", "a ^ b"};
  return formula_filter(
      {"bitwise", expressions[static_cast<std::size_t>(options.operation)], {{"a"}, {"b", options.value}}, bits});
}

Filter divide_filter(const ProductOptions& options) {
  const char* of_images =
      "b == 0.0f && !IS_FLOAT(DST_DEPTH) ? 0.0f : "
      "IN1_DEPTH == U8 && DST_DEPTH == U8 ? $over_whole(a * scale, b) : a * scale / b";
  const char* with_value = "b == 0.0f && !IS_FLOAT(DST_DEPTH) ? 0.0f : a * scale / b";
  return scaled_filter("divide", options.value.initial().empty() ? of_images : with_value, options);
}

Filter blend_filter(const Blend::Options& options) {
  const auto number = [](const char* key, const Number& value) { return Term::number("blend", key, value); };
  return formula_filter(
      {"blend",
       "fma(alpha, a, fma(beta, b, gamma))",
       {{"a"}, {"b"}, number("alpha", options.alpha), number("beta", options.beta), number("gamma", options.gamma)},
       floats,
       options.to});
}

Filter abs_filter(const Abs::Options& options) {
  return formula_filter(
      {"abs",
       "fabs(fma(a, scale, offset))",
       {{"a"}, Term::number("abs", "scale", options.scale), Term::number("abs", "offset", options.offset)},
       floats,
       options.to});
}

}  // namespace
}  // namespace arithmetic

Add::Add(const Options& options) : Filter(arithmetic::exact_filter("add", "a + b", options)) {}
Subtract::Subtract(const Options& options) : Filter(arithmetic::exact_filter("subtract", "a - b", options)) {}
AbsDiff::AbsDiff(const Options& options)
    : Filter(arithmetic::exact_filter("abs_diff", "a < b ? b - a : a - b", options)) {}
Min::Min(const Options& options) : Filter(arithmetic::exact_filter("min", "b < a ? b : a", options)) {}
Max::Max(const Options& options) : Filter(arithmetic::exact_filter("max", "b > a ? b : a", options)) {}
Multiply::Multiply(const Options& options) : Filter(arithmetic::scaled_filter("multiply", "a * b * scale", options)) {}
Divide::Divide(const Options& options) : Filter(arithmetic::divide_filter(options)) {}
Magnitude::Magnitude(const Options& options)
    : Filter(common::formula_filter({.name = "magnitude",
                                     .expression = "sqrt(a * a + b * b)",
                                     .terms = arithmetic::operands(options),
                                     .to = options.to})) {}
Blend::Blend(const Options& options) : Filter(arithmetic::blend_filter(options)) {}
Abs::Abs(const Options& options) : Filter(arithmetic::abs_filter(options)) {}
Bitwise::Bitwise(const Options& options) : Filter(arithmetic::bitwise_filter(options)) {}

}  // namespace texflow
