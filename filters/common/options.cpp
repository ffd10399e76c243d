#include "filters/common/options.hpp"

#include <cmath>

#include "runtime/core/report.hpp"

namespace texflow::common {

void check_finite(std::string_view stage, std::string_view option, const std::vector<double>& values) {
  for (const double value : values) {
    require(std::isfinite(value), "{}: {} must be finite, not {}", stage, option, value);
  }
}

void check_number(std::string_view stage, std::string_view option, const Number& number) {
  require(!number.parameter() || number.parameter()->initial().size() == 1,
          "{}: {} is one number, but its parameter has several", stage, option);
  check_finite(stage, option, {number.initial()});
}

void check_border(std::string_view stage, Border border, const Numbers& border_value) {
  require(border <= Border::constant, "{}: {} is no border", stage, static_cast<int>(border));
  require(border_value.initial().size() <= 4, "{}: border_value has at most 4 values, not {}", stage,
          border_value.initial().size());
}

double largest(const Number& number) { return number.parameter() ? number.parameter()->range().max : number.initial(); }

}  // namespace texflow::common
