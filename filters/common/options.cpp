#include "filters/common/options.hpp"

#include <cfloat>
#include <cmath>

#include "runtime/core/errors.hpp"

namespace texflow::common {

void check_finite(std::string_view stage, std::string_view option, const std::vector<double>& values) {
  for (const double value : values) {
    require(std::abs(value) <= FLT_MAX, "{}: {} must be finite and fit a float, not {}", stage, option, value);
  }
}

void check_number(std::string_view stage, std::string_view option, const Number& number) {
  const std::size_t count = number.parameter() ? number.parameter()->initial().size() : 1;
  require(count == 1, "{}: {} takes one number, not {}", stage, option, count);
  check_finite(stage, option, {number.initial()});
}

double checked_divisor(std::string_view stage, std::string_view option, double value) {
  require(value >= FLT_MIN && value <= FLT_MAX, "{}: {} must be above 0 and fit a float, not {}", stage, option, value);
  return value;
}

void check_border(std::string_view stage, Border border, const Numbers& border_value) {
  require(border <= Border::constant, "{}: border must be reflect101, reflect, replicate, wrap or constant", stage);
  require(border_value.initial().size() <= 4, "{}: border_value has at most 4 values, not {}", stage,
          border_value.initial().size());
}

Point checked_anchor(std::string_view stage, std::optional<Point> anchor, Size size) {
  const Point place = anchor.value_or(Point{size.width / 2, size.height / 2});
  require(place.x >= 0 && place.x < size.width && place.y >= 0 && place.y < size.height,
          "{}: anchor {},{} lies outside the {} window", stage, place.x, place.y, to_string(size));
  return place;
}

double largest(const Number& number) { return number.parameter() ? number.parameter()->range().max : number.initial(); }

}  // namespace texflow::common
