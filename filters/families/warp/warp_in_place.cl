// Reads taps from the input itself, so the window is all of it.
typedef struct {
  int left, top, right, bottom;
} $Window;

FUNCTION $Window $open(CONTEXT_PARAMS, SHARED uint* tile, int x, int y) {
  const $Window window = {0, 0, SRC_WIDTH, SRC_HEIGHT};
  return window;
}

// Row `j` of the taps around a cell.
FUNCTION void $read_taps(CONTEXT_PARAMS, SHARED const uint* tile, $Window window, Position cell, int j, Pixel* taps) {
  UNROLL for (int i = 0; i < TAPS; ++i) {
    taps[i] = src_read((int)cell.x - TAPS_BEFORE(TAPS) + i, (int)cell.y - TAPS_BEFORE(TAPS) + j);
  }
}
