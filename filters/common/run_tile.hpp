// A tile in shared memory for threads that work in registers. Each makes a run of samples, and loads that run with its
// neighbours, its window, in one piece.
#pragma once

#include "runtime/kernel/stage.hpp"

namespace texflow::common {

struct RunTile {
  int span = 0;  ///< Samples in one load from the image; divides `run * runs`.
  int run = 0;   ///< Samples that a thread gives in a row.
  int runs = 0;  ///< Across the tile.
  int left = 0;  ///< Pixels that the window reaches beyond the run.
  int right = 0;
  int rows = 0;
};

/// Gives the port its tile, and for a port named `src` defines what run_tile.cl needs: `SRC_PAD`, the samples left of
/// the first run; `SRC_WINDOW`, a window's words; `SRC_LEAD`, the samples in them before the leftmost tap; and so on.
void add_run_tile(kernel::Code& code, std::size_t port, Format format, const RunTile& shape);

/// The result's span, of about `bytes`, for a filter that treats all samples of a row alike.
int run_span(const kernel::Situation& situation, int bytes = 16);

}  // namespace texflow::common
