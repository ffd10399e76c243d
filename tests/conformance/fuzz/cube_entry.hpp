// What the .cube reader promises for any text. libFuzzer and the seeded test both ask it.
#pragma once

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <texflow/error.hpp>

#include "filters/lookup/cube_file.hpp"

namespace texflow::test {

/// False if the text is refused with a line number. Throws if it is refused without one, or read into tables that a
/// kernel could not use.
inline bool reads_soundly(std::string_view text) {
  lookup::CubeFile file;
  try {
    file = lookup::parse_cube(text, "name");
  } catch (const Error& error) {
    if (!std::string_view(error.what()).starts_with("name, line ")) throw;
    return false;
  }
  const auto is_sound = [](const lookup::CubeTable& table, int rows) {
    return table.side != 1 && std::ssize(table.triples) == 3L * rows &&
           std::ranges::all_of(table.triples, [](float value) { return std::isfinite(value); }) &&
           std::ranges::equal(table.domain.low, table.domain.high, std::less());
  };
  const int side = file.cube.side;
  if (side + file.curves.side == 0 || !is_sound(file.curves, file.curves.side) ||
      !is_sound(file.cube, side * side * side)) {
    throw std::logic_error("unsound tables from: " + std::string(text));
  }
  return true;
}

}  // namespace texflow::test
