// How each type of option is written in pipeline text.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <texflow/catalog.hpp>
#include <texflow/parameter.hpp>
#include <texflow/words.hpp>
#include <type_traits>
#include <vector>

namespace texflow::text {

struct ValueContext {
  double unit = 1;  ///< Multiplies real numbers: what 1 on text's 0-255 scale is at the image's depth.
  std::filesystem::path directory;
  std::vector<std::filesystem::path>* files = nullptr;  ///< If set, collects the paths that values name.
};

/// Specialise for an enum, with its enumerators' names in order, separated by `|`.
template <class Enum>
[[gnu::visibility("hidden")]] inline constexpr std::string_view enum_names{};  // GCC would export specialisations.
template <>
inline constexpr std::string_view enum_names<Border> = "reflect101|reflect|replicate|wrap|constant";
template <>
inline constexpr std::string_view enum_names<Depth> = "u8|u16|s16|f16|f32|bf16|s32";

std::vector<std::string> split_choices(std::string_view names);

/// Defined for bool, int, double, Number, Numbers, Size, Point, Margin, std::string, std::filesystem::path, lists of
/// ints and rows of doubles.
template <class Type>
struct Value {
  static Type parse(std::string_view text, const ValueContext& context);
  static KeyType type();
  static std::string syntax();
  /// Empty for a value that stands for "not given".
  static std::string show(const Type& value);
};

template <class Enum>
requires std::is_enum_v<Enum>
struct Value<Enum> {
  static Enum parse(std::string_view text, const ValueContext& /*context*/) {
    return static_cast<Enum>(parse_choice(text, enum_names<Enum>));
  }
  static KeyType type() { return KeyType::choice; }
  static std::string syntax() { return std::string(enum_names<Enum>); }
  static std::string show(Enum value) { return split_choices(enum_names<Enum>).at(static_cast<std::size_t>(value)); }
};

template <class Type>
struct Value<std::optional<Type>> : Value<Type> {
  static std::string show(const std::optional<Type>& value) { return value ? Value<Type>::show(*value) : ""; }
};

}  // namespace texflow::text
