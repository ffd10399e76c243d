// How pipeline text spells the options of resizing.
#pragma once

#include <texflow/resize.hpp>

#include "filters/catalog/values.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Resize::Method> = "nearest|linear|cubic|lanczos|area";
template <>
inline constexpr std::string_view enum_names<Resize::Like> = "pillow|opencv";

}  // namespace texflow::text
