#pragma once

#include <texflow/pointwise.hpp>

namespace texflow::pointwise {

constexpr bool starts_with_blue(Color::Order order) {
  return order == Color::Order::bgr || order == Color::Order::bgra;
}
constexpr int channels_in(Color::Order order) { return static_cast<int>(order) + (starts_with_blue(order) ? -1 : 1); }
constexpr bool has_colours(Color::Order order) { return order >= Color::Order::rgb && order <= Color::Order::bgra; }
/// What an image's channels are taken for, unless an option says.
constexpr Color::Order usual_order(Format format) { return static_cast<Color::Order>(channels_of(format) - 1); }

}  // namespace texflow::pointwise
