#pragma once

#include "filters/common/run_tile.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::common {

/// How the threads of a group lie over the result, each with a few pixels in each of a few rows.
struct RunGrid {
  int across = 32;
  int down = 4;
  int pixels = 4;  ///< A multiple of 4.
  int rows = 1;
};

/// The variant whose code gets ACROSS, PIXELS and ROWS, and stores a thread's pixels of one row as a span. Its shared
/// memory holds the first port's tile.
inline kernel::Variant run_variant(std::string name, kernel::Code code, const kernel::Situation& situation,
                                   RunGrid grid) {
  code.defines.insert(code.defines.end(), {{"ACROSS", grid.across}, {"PIXELS", grid.pixels}, {"ROWS", grid.rows}});
  const int tile_words = code.ports.front().tile.words();
  return {.name = std::move(name),
          .code = std::move(code),
          .threads = grid.across * grid.down,
          .block = situation.output.block({grid.across * grid.pixels, grid.down * grid.rows}),
          .shared_words = tile_words,
          .span = grid.pixels * situation.output.channels()};
}

}  // namespace texflow::common
