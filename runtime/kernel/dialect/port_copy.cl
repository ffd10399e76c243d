// Copies a span inside the image to shared memory. It may be under way until `finish_copies`.
#define $ASYNC (ASYNC_COPIES && $$FLAT && $$ALIGNMENT == 16 && $WORDS == 4)

FUNCTION void $copy(CONTEXT_PARAMS, int s, int y, SHARED uint* to) {
#if $ASYNC
  start_copy(to, $$row(CONTEXT, y) + s * SAMPLE_BYTES($$DEPTH));
#else
  uint words[$WORDS];
  $load(CONTEXT, s, y, words);
  MOVE_WORDS(store_shared, words, to, $WORDS, 16);
#endif
}

// Loads a span that a whole one follows in its row. Where rows start at any byte, it can then be cut out of three loads.
// The first of those may begin up to 7 bytes before the row: inside the same aligned word, so it cannot fault.
#define $CUTS (INLINE_PTX && $$FLAT && $$ALIGNMENT < 4 && SAMPLE_BYTES($$DEPTH) < 4 && $WORDS == 4)

FUNCTION void $load_inner(CONTEXT_PARAMS, int s, int y, uint* words) {
#if $CUTS
  GLOBAL const uchar* first = $$row(CONTEXT, y) + s * SAMPLE_BYTES($$DEPTH);
  const int skew = (int)(size_t)first & 7;
  uint around[6];
  MOVE_WORDS(load_global, around, (GLOBAL const uint*)(first - skew), 6, 8);
  UNROLL for (int w = 0; w < 5; ++w) around[w] = skew >= 4 ? around[w + 1] : around[w];
  UNROLL for (int w = 0; w < 4; ++w) words[w] = shift_pair(around[w], around[w + 1], skew * 8);
#else
  $load(CONTEXT, s, y, words);
#endif
}

// Copies the span of every `step`th row from `top` to `bottom`, to lines `pitch` words apart.
FUNCTION void $copy_rows(CONTEXT_PARAMS, int s, int top, int bottom, int step, SHARED uint* to, int pitch) {
#if $CUTS
  NO_UNROLL for (; top < bottom && s + 2 * $SPAN <= $$WIDTH * $$CHANNELS; top += 8 * step, to += 8 * pitch) {
    uint words[8][$WORDS];
    UNROLL for (int i = 0; i < 8; ++i) $load_inner(CONTEXT, s, min(top + i * step, bottom - 1), words[i]);
    UNROLL for (int i = 0; i < 8; ++i) if (top + i * step < bottom) store_shared(words[i], to + i * pitch, 4);
  }
#endif
  _Pragma("unroll 4") for (; top < bottom; top += step, to += pitch) $copy(CONTEXT, s, top, to);
}
