// Shares the pixels of a rectangle among threads, in wide loads. The stage defines what is done with them.
#define $PIXELS (SRC_SPAN / SRC_CHANNELS)
// Loads that a thread has in flight together.
#define $AT_ONCE (ON_CPU ? 1 : SRC_WORDS <= 4 ? 4 : 2)
#define IS_TAKEN(mask, i) (!MASKED || extract_bits(U8, mask, i) != 0)

struct $State;
// `count` pixels from x, y. It is a constant.
FUNCTION void $take(CONTEXT_PARAMS, struct $State* state, int x, int y, const uint* words, const uint* mask, int count);

FUNCTION int $whole_sample(const uint* words, int i) {
  const uint bits = extract_bits(SRC_DEPTH, words, i);
  return SRC_DEPTH == S16 ? (int)(short)bits : (int)bits;
}

FUNCTION void $walk_spans(CONTEXT_PARAMS, struct $State* state, int left, int top, int across, int height, int worker, int workers) {
  const int step_y = workers / across, step_x = workers - step_y * across;
  int y = worker / across, x = worker - y * across;
  while (y < height) {
    int columns[$AT_ONCE], rows[$AT_ONCE];
    bool inside[$AT_ONCE];
    UNROLL for (int i = 0; i < $AT_ONCE; ++i) {
      columns[i] = left + x * $PIXELS;
      rows[i] = $src_row_index(CONTEXT, top + min(y, height - 1));
      inside[i] = y < height;
      x += step_x;
      y += step_y + (x >= across);
      x -= x >= across ? across : 0;
    }
    uint words[$AT_ONCE][SRC_WORDS], mask[$AT_ONCE][$PIXELS / 4];
    UNROLL for (int i = 0; i < $AT_ONCE; ++i) {
      src_load(columns[i] * SRC_CHANNELS, rows[i], words[i]);
#if MASKED
      mask_load(columns[i], rows[i], mask[i]);
#endif
    }
    UNROLL for (int i = 0; i < $AT_ONCE; ++i) {
      if (inside[i]) $take(CONTEXT, state, columns[i], rows[i], words[i], mask[i], $PIXELS);
    }
  }
}

// The rectangle may pass the right and the lower edge, where it has the port's border.
FUNCTION void $walk(CONTEXT_PARAMS, struct $State* state, int left, int top, int width, int height, int worker, int workers) {
  const int first = ROUND_UP(left, $PIXELS), across = max(min(left + width, SRC_WIDTH) - first, 0) / $PIXELS;
  if (across > 0) $walk_spans(CONTEXT, state, first, top, across, height, worker, workers);

  const uint rest = width - across * $PIXELS;
  NO_UNROLL for (uint i = worker; i < rest * height; i += workers) {
    const int column = left + (int)(i % rest), x = column < first ? column : column + across * $PIXELS, y = top + (int)(i / rest);
    const Pixel p = src_at(x, y);
    uint words[4], mask[1];
    UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) insert_bits(SRC_DEPTH, words, c, to_bits(SRC_DEPTH, channel(p, c)));
#if MASKED
    mask[0] = to_bits(U8, mask_read(x, y).x);
#endif
    $take(CONTEXT, state, x, y, words, mask, 1);
  }
}
