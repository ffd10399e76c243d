// How pipeline text spells channel orders.
#pragma once

#include <texflow/pointwise.hpp>

#include "filters/catalog/values.hpp"

namespace texflow::text {

template <>
inline constexpr std::string_view enum_names<Color::Order> = "grey|grey_alpha|rgb|rgba|bgr|bgra";

}  // namespace texflow::text
