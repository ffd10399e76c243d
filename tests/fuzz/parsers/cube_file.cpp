#include "filters/families/lookup/cube_file.hpp"

#include <algorithm>
#include <cmath>

#include "tests/fuzz/parser.hpp"

namespace texflow::fuzz {
namespace {

bool is_usable(const lookup::CubeTable& table, int rows) {
  return table.side != 1 && std::ssize(table.triples) == 3L * rows &&
         std::ranges::all_of(table.triples, [](float value) { return std::isfinite(value); }) &&
         std::ranges::equal(table.domain.low, table.domain.high, std::less());
}

bool accepts_cube_file(std::string_view input) {
  lookup::CubeFile file;
  try {
    file = lookup::parse_cube(std::string(input), "name");
  } catch (const Error& error) {
    const std::string_view message = error.what();
    promise(message.starts_with("name, line ") || message.starts_with("name is UTF-16"), "a refusal says where");
    return false;
  }
  const int side = file.cube.side;
  promise(side + file.curves.side > 0 && is_usable(file.curves, file.curves.side) &&
              is_usable(file.cube, side * side * side),
          "a kernel can use the tables");
  return true;
}

}  // namespace

Parser cube_file() {
  const std::string rows = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n";
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string_view("LUT_1D_SIZE 2\r\n0 0 0\r\n1 1 1")) utf16 += {c, '\0'};
  return {"cube",
          accepts_cube_file,
          {"TITLE \"a\"\nLUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 4\nLUT_3D_SIZE 2\n# b\n0 0 0\n1.5 1e0 -1\n" + rows,
           "LUT_3D_SIZE 2\r\nDOMAIN_MIN 0 0 -1\r\nDOMAIN_MAX 1 2 3\r\n" + rows, utf16},
          {" ", "\t", "\r", "\n", "#", ".", "-", "+", "e", "0", "9", "nan", "1e30", "\xEF\xBB\xBF",
           "LUT_3D_INPUT_RANGE 0 1\n"},
          20000};
}

}  // namespace texflow::fuzz
