// The group copies a tile, from sample `first` (a multiple of the span) of row `top`, into shared memory. What lies
// outside the image gets the border, so the stage itself needs no border arithmetic. A barrier must follow.
#define $SPANS ($SAMPLES / $SPAN)
// A thread keeps to one column of spans, so that it computes little besides a row's address.
#define $COLUMN_TURNS DIVIDE_UP($SPANS, THREADS)
#define $ROW_STEP ($SPANS < THREADS ? THREADS / $SPANS : 1)
#define $TURNS DIVIDE_UP($ROWS, $ROW_STEP)
// Loads that a thread has in flight together.
#define $BATCH DIVIDE_UP($TURNS, DIVIDE_UP($TURNS, INLINE_PTX ? 8 : 2))

// A branch between two loads would make the second wait for whatever is done with the first, so rows come beforehand.
#define $FIND_ROWS(rows, count, row, step)                                                       \
  UNROLL for (int k = 0; k < (count); ++k) rows[k] = top + min((row) + k * (step), $ROWS - 1); \
  if (rows[0] < 0 || rows[(count)-1] >= $$HEIGHT) {                                              \
    UNROLL for (int k = 0; k < (count); ++k) rows[k] = $row_index(CONTEXT, rows[k]);           \
  }

// Where a thread has many pixels to fill beyond an edge, the groups there would keep the device waiting for each in turn.
#if INLINE_PTX && $$FLAT && $BORDER != BORDER_CONSTANT && $REACH * $ROWS >= 6 * THREADS
#define $FILLS 8

FUNCTION void $fill_pixels(CONTEXT_PARAMS, SHARED uint* tile, int first, int top, int x, int row, int from, int to) {
  const int column = $column_index(CONTEXT, x);
  int rows[$FILLS];
  uint bits[$$CHANNELS][$FILLS];
  $FIND_ROWS(rows, $FILLS, row, 1);
  UNROLL for (int k = 0; k < $FILLS; ++k) {
    UNROLL for (int c = 0; c < $$CHANNELS; ++c) bits[c][k] = load_global_bits($$DEPTH, $$row(CONTEXT, rows[k]) + column * $$PIXEL_BYTES, c);
  }
  UNROLL for (int c = 0; c < $$CHANNELS; ++c) {
    const int s = x * $$CHANNELS + c;
    UNROLL for (int k = 0; k < $FILLS; ++k) {
      if (s >= from && s < to && row + k < $ROWS) store_shared_bits($$DEPTH, (SHARED uchar*)(tile + (row + k) * $PITCH), s - first, bits[c][k]);
    }
  }
}
#else
#define $FILLS 1

FUNCTION void $fill_pixels(CONTEXT_PARAMS, SHARED uint* tile, int first, int top, int x, int row, int from, int to) {
  const Pixel p = $at(CONTEXT, x, top + row);
  UNROLL for (int c = 0; c < $$CHANNELS; ++c) {
    const int s = x * $$CHANNELS + c;
    if (s >= from && s < to) store_shared_bits($$DEPTH, (SHARED uchar*)(tile + row * $PITCH), s - first, to_bits($$DEPTH, channel(p, c)));
  }
}
#endif

// Fills samples [from, to) of every row, pixel by pixel.
FUNCTION void $fill_columns(CONTEXT_PARAMS, SHARED uint* tile, int first, int top, int from, int to) {
  if (from >= to) return;
  const int x0 = from < 0 ? -DIVIDE_UP(-from, $$CHANNELS) : from / $$CHANNELS;
  const int pixels = DIVIDE_UP(to - x0 * $$CHANNELS, $$CHANNELS);
  NO_UNROLL for (int i = THREAD; i < pixels * DIVIDE_UP($ROWS, $FILLS); i += THREADS) {
    const int x = $FILLS > 1 ? i % pixels : i / $ROWS, row = $FILLS > 1 ? i / pixels * $FILLS : i % $ROWS;
    $fill_pixels(CONTEXT, tile, first, top, x0 + x, row, from, to);
  }
}

FUNCTION void $border_span(CONTEXT_PARAMS, int s, uint* words) {
#if $BORDER == BORDER_CONSTANT
  float samples[$SPAN];
  UNROLL for (int i = 0; i < $SPAN; ++i) samples[i] = channel(PIXEL_OF($fill), (uint)(s + i) % $$CHANNELS);
  PACK($$DEPTH, words, samples, $WORDS);
#endif
}

FUNCTION void $load_batch(CONTEXT_PARAMS, int s, int top, int row, uint words[$BATCH][$WORDS]) {
  int rows[$BATCH];
  $FIND_ROWS(rows, $BATCH, row, $ROW_STEP);
#if $CUTS
  if (s + 2 * $SPAN <= $$WIDTH * $$CHANNELS) {
    UNROLL for (int turn = 0; turn < $BATCH; ++turn) $load_inner(CONTEXT, s, rows[turn], words[turn]);
  } else
#endif
  {
    UNROLL for (int turn = 0; turn < $BATCH; ++turn) $load(CONTEXT, s, rows[turn], words[turn]);
  }
  UNROLL for (int turn = 0; turn < $BATCH; ++turn) {
    if ($BORDER == BORDER_CONSTANT && rows[turn] != top + row + turn * $ROW_STEP) $border_span(CONTEXT, s, words[turn]);
  }
}

FUNCTION void $fill_edges(CONTEXT_PARAMS, SHARED uint* tile, int first, int top, int whole) {
  if (first >= 0 && first + $SAMPLES <= whole) return;
  const int reach = $REACH < 0 ? $SAMPLES * 4 : $REACH * $$CHANNELS;
  NO_UNROLL for (int side = 0; side < 2; ++side) {
    $fill_columns(CONTEXT, tile, first, top, max(first, side == 0 ? -reach : whole),
                  min(first + $SAMPLES, side == 0 ? 0 : $$WIDTH * $$CHANNELS + reach));
  }
}

// The edges are filled while the first loads are on their way. The copy may be under way until `finish_copies`.
FUNCTION void $start_tile(CONTEXT_PARAMS, SHARED uint* tile, int first, int top) {
  const int whole = (uint)($$WIDTH * $$CHANNELS) / $SPAN * $SPAN;
  UNROLL for (int column_turn = 0; column_turn < $COLUMN_TURNS; ++column_turn) {
    const int span = column_turn * THREADS + (uint)THREAD % $SPANS, row = (uint)THREAD / $SPANS;
    const int s = first + span * $SPAN;
    const bool loads = span < $SPANS && row < $ROW_STEP && (uint)s < (uint)whole;
    SHARED uint* column = tile + span * $WORDS;
#if $ASYNC
    if (loads && top >= 0 && top + $ROWS <= $$HEIGHT) {
      GLOBAL const uchar* from = $$row(CONTEXT, top + row) + s * SAMPLE_BYTES($$DEPTH);
      UNROLL for (int turn = 0; turn < $TURNS; ++turn, from += (long)$ROW_STEP * $$PLACE.pitch) {
        if (turn + 1 < $TURNS || $ROWS % $ROW_STEP == 0 || row + turn * $ROW_STEP < $ROWS) start_copy(column + (row + turn * $ROW_STEP) * $PITCH, from);
      }
    } else if (loads) {
      NO_UNROLL for (int r = row; r < $ROWS; r += $ROW_STEP) {
        const int y = $row_index(CONTEXT, top + r);
        if ($BORDER == BORDER_CONSTANT && y != top + r) {
          uint words[4];
          $border_span(CONTEXT, s, words);
          store_shared(words, column + r * $PITCH, 4);
        } else {
          $copy(CONTEXT, s, y, column + r * $PITCH);
        }
      }
    }
    if (column_turn + 1 == $COLUMN_TURNS) $fill_edges(CONTEXT, tile, first, top, whole);
#else
    NO_UNROLL for (int batch = 0; batch < $TURNS; batch += $BATCH) {
      uint words[$BATCH][$WORDS];
      if (loads) $load_batch(CONTEXT, s, top, row + batch * $ROW_STEP, words);
      if (batch == 0 && column_turn == 0) $fill_edges(CONTEXT, tile, first, top, whole);
      UNROLL for (int turn = 0; turn < $BATCH; ++turn) {
        const int r = row + (batch + turn) * $ROW_STEP;
        if (loads && r < $ROWS) {
          MOVE_WORDS(store_shared, words[turn], column + r * $PITCH, $WORDS, 16);
        }
      }
    }
#endif
  }
}

FUNCTION void $load_tile(CONTEXT_PARAMS, SHARED uint* tile, int first, int top) {
  $start_tile(CONTEXT, tile, first, top);
#if $ASYNC
  finish_copies();
#endif
}
