// OpenCV's functions that compare. Its flags are in the order of our enums.
#include <algorithm>
#include <cmath>
#include <texflow/threshold.hpp>

#include "filters/faces/calls/arguments.hpp"

namespace texflow::calls {
namespace {

bool holds_integers(ArrayType type) { return type.depth <= cv_32s; }

}  // namespace

Call threshold(const Varying& thresh, const Varying& maxval, int type) {
  require(type >= 0 && type / 8 <= 2 && type % 8 <= 4, "{} is no threshold type", type);
  const auto mode = static_cast<Threshold::Mode>(type % 8);
  const auto method = static_cast<Threshold::Method>(type / 8);
  const auto build = [=](const Given& given) {
    if (method == Threshold::Method::fixed) return given | Threshold({given.number(0), given.number(1), mode});
    require(channels_of(given.format()) == 1, "THRESH_OTSU and THRESH_TRIANGLE take one channel");
    const Node level = given.inputs[0] | ThresholdLevel({method});
    const Threshold at_level({.value = given.number(1), .mode = mode, .method = Threshold::Method::given});
    return std::vector{at_level(given.inputs[0], level), level};
  };
  return {build, {thresh.values, maxval.values}};
}

double threshold_used(double thresh, ArrayType source) { return holds_integers(source) ? std::floor(thresh) : thresh; }

Call adaptiveThreshold(const Varying& max_value, int method, int type, int block_size, const Varying& c) {
  require(method == 0 || method == 1, "{} is no adaptive method", method);
  require(type == 0 || type == 1, "the type must be THRESH_BINARY or THRESH_BINARY_INV, not {}", type);
  const auto build = [=](const Given& given) {
    return given | AdaptiveThreshold({.size = block_size,
                                      .offset = given.number(1),
                                      .method = static_cast<AdaptiveThreshold::Method>(method),
                                      .value = given.number(0),
                                      .inverted = type == 1});
  };
  return {build, {max_value.values, c.values}};
}

Call inRange(const Varying& lower, const Varying& upper, ArrayType source) {
  Call call{[](const Given& given) {
              return given | InRange({given.numbers(0), given.numbers(1)});
            },
            {lower.values, upper.values},
            cv_8u};
  for (std::vector<double>& bound : call.values) {
    for (double& value : bound) value = holds_integers(source) ? std::nearbyint(value) : value;
  }
  return call;
}

Call compare(const Varying& scalar, bool scalar_first, int operation, int version) {
  constexpr std::array mirrored{0, 3, 4, 1, 2, 5};
  require(operation >= 0 && operation < std::ssize(mirrored), "{} is no comparison", operation);
  const auto relation = static_cast<Compare::Relation>(scalar_first ? mirrored[operation] : operation);
  std::vector<double> values = scalar.values;
  if (version < 501 && values.size() > 1) values.resize(1);  // Every channel was compared with the first number.
  return {[=](const Given& given) { return given | Compare({relation, given.numbers(0)}); }, {values}, cv_8u};
}

}  // namespace texflow::calls
