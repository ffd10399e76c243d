// Reads .cube files: Adobe's format, with DaVinci Resolve's input ranges, video ranges and shapers.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace texflow::lookup {

inline constexpr int longest_curve = 65536;
inline constexpr int longest_cube_side = 256;

/// The inputs at a table's first and last entries, for red, green and blue. White is 1.
struct Domain {
  std::array<double, 3> low{0, 0, 0};
  std::array<double, 3> high{1, 1, 1};

  friend bool operator==(const Domain&, const Domain&) = default;
};

struct CubeTable {
  int side = 0;  ///< 0 if the file has no such table.
  Domain domain{};
  std::vector<float> triples{};  ///< In a 3D table, red changes fastest.
};

/// It has at least one of the two, and applies them in this order.
struct CubeFile {
  CubeTable curves;
  CubeTable cube;
};

/// Throws a `file` error that starts with `name` and the number of the line.
CubeFile parse_cube(std::string bytes, std::string_view name);
CubeFile read_cube(const std::filesystem::path& path);

}  // namespace texflow::lookup
