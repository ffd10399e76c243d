// Each thread gives BATCHES batches of four pixels, which lie in a row or, if they fill words by themselves, in a
// column. A batch that lies in the window, or wholly in a constant border, needs no border arithmetic; the others are
// left to `$pixel`.
// It is a GPU's default for warps without antialiasing. Its window is a tile (warp_tile.cl) where that saves loads: for
// several taps that no texture unit takes, or for three channels. Otherwise it is the image itself (warp_in_place.cl).
#define $ACROSS (DST_SPAN ? BLOCK_WIDTH / 4 : BLOCK_WIDTH)
#define $X(i) (x + (DST_SPAN ? (i) : 0))
#define $Y(batch, i) (y + (batch) * (BLOCK_HEIGHT / BATCHES) + (DST_SPAN ? 0 : (i)))

FUNCTION void $place_batch(CONTEXT_PARAMS, int x, int y, int batch, Position* positions) {
  UNROLL for (int i = 0; i < 4; ++i) positions[i] = $position(CONTEXT, $X(i), $Y(batch, i));
}

FUNCTION Pixel $interior(CONTEXT_PARAMS, SHARED const uint* tile, $Window window, Position p) {
#if TAPS == 2 && !TILE_WORDS
  return src_sample_inside(p.x, p.y);
#else
  const Position cell = {cell_of(TAPS, p.x), cell_of(TAPS, p.y)};
  Pixel rows[TAPS], taps[TAPS];
  UNROLL for (int j = 0; j < TAPS; ++j) {
    $read_taps(CONTEXT, tile, window, cell, j, taps);
    rows[j] = mix_taps(TAPS, taps, p.x - cell.x);
  }
  return mix_taps(TAPS, rows, p.y - cell.y) - (float)BIAS;
#endif
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * BLOCK_WIDTH + (uint)THREAD % $ACROSS * (DST_SPAN ? 4 : 1);
  const int y = GROUP_Y * BLOCK_HEIGHT + (uint)THREAD / $ACROSS * (DST_SPAN ? 1 : 4);
  Position positions[BATCHES][4];
#ifdef MAP_WIDTH
  // First, so that these loads are on their way while the window opens.
  UNROLL for (int batch = 0; batch < BATCHES; ++batch) $place_batch(CONTEXT, x, y, batch, positions[batch]);
#endif
  const $Window window = $open(CONTEXT, shared, GROUP_X * BLOCK_WIDTH, GROUP_Y * BLOCK_HEIGHT);
  const Position low = {(float)(window.left + TAPS_BEFORE(TAPS)), (float)(window.top + TAPS_BEFORE(TAPS))};
  const Position high = {(float)(window.right - TAPS / 2), (float)(window.bottom - TAPS / 2)};

  uint missed = 0;
  UNROLL for (int batch = 0; batch < BATCHES; ++batch) {
#ifndef MAP_WIDTH
    $place_batch(CONTEXT, x, y, batch, positions[batch]);
#endif
    const bool whole = $X(3) < DST_WIDTH && $Y(batch, 3) < DST_HEIGHT;
    bool inside = whole;
    UNROLL for (int i = 0; i < 4; ++i) {
      const Position p = positions[batch][i];
      inside = inside & (p.x >= low.x) & (p.x < high.x) & (p.y >= low.y) & (p.y < high.y);
    }
    Pixel values[4] = {$FILL, $FILL, $FILL, $FILL};
    if (inside) {
      UNROLL for (int i = 0; i < 4; ++i) values[i] = $interior(CONTEXT, shared, window, positions[batch][i]);
    } else {
      bool beyond = whole;
      UNROLL for (int i = 0; i < 4; ++i) beyond = beyond & $is_fill(CONTEXT, positions[batch][i]);
      if (!beyond) {
        missed |= 15 << 4 * batch;
        continue;
      }
    }
#if DST_SPAN
    float samples[DST_SPAN];
    UNROLL for (int i = 0; i < 4; ++i) put_pixel(DST_CHANNELS, samples, i, values[i]);
    dst_store(x * DST_CHANNELS, $Y(batch, 0), samples);
#else
    UNROLL for (int i = 0; i < 4; ++i) dst_write(x, $Y(batch, i), values[i]);
#endif
  }

  NO_UNROLL for (uint k = 0; missed != 0; ++k, missed >>= 1) {
    const int column = $X(k % 4), row = $Y(k / 4, k % 4);
    if ((missed & 1) && column < DST_WIDTH && row < DST_HEIGHT) dst_write(column, row, $pixel(CONTEXT, column, row));
  }
}
