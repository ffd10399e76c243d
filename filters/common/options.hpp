// Checks of options that several families have.
#pragma once

#include <optional>
#include <string_view>
#include <texflow/parameter.hpp>
#include <texflow/types.hpp>

namespace texflow::common {

/// Throws unless every value is finite, also as the 32-bit float that a kernel gets.
void check_finite(std::string_view stage, std::string_view option, const std::vector<double>& values);
/// Throws unless the option is one such number.
void check_number(std::string_view stage, std::string_view option, const Number& number);
/// The value, if it is above 0 as a float. Parameters are checked so for each run, since a kernel divides by them.
double checked_divisor(std::string_view stage, std::string_view option, double value);
void check_border(std::string_view stage, Border border, const Numbers& border_value);
/// The anchor of a window of this size, by default its centre. Throws if it lies outside.
Point checked_anchor(std::string_view stage, std::optional<Point> anchor, Size size);

/// The most that the option can be in any run.
double largest(const Number& number);

}  // namespace texflow::common
