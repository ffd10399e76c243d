// The group copies a tile, from sample `first` (a multiple of the span) of row `top`, into shared memory. What lies
// outside the image gets the border, so the stage itself needs no border arithmetic. A barrier must follow.
#define $SPANS ($SAMPLES / $SPAN)
#define $TURNS DIVIDE_UP($SPANS* $ROWS, THREADS)
// Loads that a thread has in flight together.
#define $BATCH ($TURNS * $WORDS <= 48 ? $TURNS : DIVIDE_UP(24, $WORDS))

// Fills samples [from, to) of every row, pixel by pixel.
FUNCTION void $fill_columns(CONTEXT_PARAMS, SHARED uint* tile, int first, int top, int from, int to) {
  if (from >= to) return;
  const int x0 = from < 0 ? -DIVIDE_UP(-from, $$CHANNELS) : from / $$CHANNELS;
  const int pixels = DIVIDE_UP(to - x0 * $$CHANNELS, $$CHANNELS);
  NO_UNROLL for (int i = THREAD; i < pixels * $ROWS; i += THREADS) {
    const int row = i % $ROWS, x = x0 + i / $ROWS;
    const Pixel p = $at(CONTEXT, x, top + row);
    UNROLL for (int c = 0; c < $$CHANNELS; ++c) {
      const int s = x * $$CHANNELS + c;
      if (s >= from && s < to) store_shared_bits($$DEPTH, (SHARED uchar*)(tile + row * $PITCH), s - first, to_bits($$DEPTH, channel(p, c)));
    }
  }
}

FUNCTION void $load_span(CONTEXT_PARAMS, int s, int y, uint* words) {
  const int row = $row_index(CONTEXT, y);
#if $BORDER == BORDER_CONSTANT
  if (row != y) {
    float samples[$SPAN];
    UNROLL for (int i = 0; i < $SPAN; ++i) samples[i] = channel(PIXEL_OF($fill), (uint)(s + i) % $$CHANNELS);
    PACK($$DEPTH, words, samples, $WORDS);
    return;
  }
#endif
  $load(CONTEXT, s, row, words);
}

FUNCTION void $load_tile(CONTEXT_PARAMS, SHARED uint* tile, int first, int top) {
  const int row_samples = $$WIDTH * $$CHANNELS;
  const int whole = (uint)row_samples / $SPAN * $SPAN;
  UNROLL for (int batch = 0; batch < $TURNS; batch += $BATCH) {
    uint words[$BATCH][$WORDS];
    UNROLL for (int turn = 0; turn < $BATCH; ++turn) {
      const uint i = (batch + turn) * THREADS + THREAD;
      const int s = first + i % $SPANS * $SPAN;
      if (i < $SPANS * $ROWS && (uint)s < (uint)whole) $load_span(CONTEXT, s, top + i / $SPANS, words[turn]);
    }
    // The edges are read while the first loads are on their way.
    if (batch == 0 && (first < 0 || first + $SAMPLES > whole)) {
      const int reach = $REACH < 0 ? $SAMPLES * 4 : $REACH * $$CHANNELS;
      NO_UNROLL for (int side = 0; side < 2; ++side) {
        $fill_columns(CONTEXT, tile, first, top, max(first, side == 0 ? -reach : whole), min(first + $SAMPLES, side == 0 ? 0 : row_samples + reach));
      }
    }
    UNROLL for (int turn = 0; turn < $BATCH; ++turn) {
      const uint i = (batch + turn) * THREADS + THREAD;
      const int s = first + i % $SPANS * $SPAN;
      if (i < $SPANS * $ROWS && (uint)s < (uint)whole) {
        MOVE_WORDS(store_shared, words[turn], tile + i / $SPANS * $PITCH + i % $SPANS * $WORDS, $WORDS, 16);
      }
    }
  }
}
