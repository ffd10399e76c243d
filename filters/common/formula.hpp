// A pointwise filter that is one expression, the same in every channel:
//
//   formula_filter({"hypot", "sqrt(a * a + b * b) * scale", {{"a"}, {"b"}, {"scale", options.scale}}})
#pragma once

#include <texflow/graph.hpp>

namespace texflow::common {

/// A name in a formula. With no value it is the filter's next image; with one number, or one for each channel, it is
/// an argument of the kernel.
struct Term {
  /// How a number is made whole for an image of integers. For floats it stays as it is.
  enum class Fit : std::uint8_t {
    none,
    nearest,
    below,
    above,
    or_infinite,  ///< A fraction becomes what no sample equals.
    of_white,     ///< It is a share of white, at every depth. Then as `below`.
  };

  Term(std::string term_name, Numbers numbers = {}, Fit fitting = Fit::none)
      : name(std::move(term_name)), value(std::move(numbers)), fit(fitting) {}
  /// Throws unless the option is one finite number.
  static Term number(std::string_view stage, std::string option, const Number& number, Fit fitting = Fit::none);

  std::string name;
  Numbers value;
  Fit fit;
};

struct Formula {
  /// What the names stand for.
  enum class Operands : std::uint8_t {
    floats,
    exact,  ///< Floats, or 64-bit integers where s32 needs them. The expression must suit both.
    bits,   ///< The stored bits, as a `uint`.
  };
  enum class Result : std::uint8_t {
    samples,
    mask,         ///< 255 where the expression is true and 0 elsewhere, as u8.
    mask_of_all,  ///< The same in one channel, where it is true in every channel.
  };

  std::string name;
  std::string expression;
  std::vector<Term> terms;
  Operands operands = Operands::floats;
  std::optional<Depth> to{};  ///< The depth of samples. Without it, the images must have one format.
  Result result = Result::samples;
  bool keep_alpha = false;  ///< The last of two or four channels is the first image's.
};

Filter formula_filter(Formula formula);

}  // namespace texflow::common
