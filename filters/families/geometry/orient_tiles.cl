// Swaps the axes of a SIDE x SIDE tile in shared memory. The grid follows the columns of the input and of the result,
// so that loads and stores both start on spans, however the image is mirrored.
// It is the default for every quarter turn and transposition, where single pixels would touch a cache line each.
// With STAGED, the result leaves through shared memory too, since short runs that start at any byte are dear.
#define $PIXELS (DST_SPAN / DST_CHANNELS)
#define $PIXEL_BYTES (DST_CHANNELS * SAMPLE_BYTES(DST_DEPTH))

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int left = GROUP_X * SIDE, source_left = min(GROUP_Y, (SRC_WIDTH - 1) / SIDE) * SIDE;
  src_load_tile(shared, source_left * SRC_CHANNELS, MIRROR_Y ? SRC_HEIGHT - SIDE - left : left);
  BARRIER();
  const int rows = clamp(SRC_WIDTH - GROUP_Y * SIDE, 0, SIDE), top = MIRROR_X ? SRC_WIDTH - source_left - rows : source_left;
  SHARED uint* staged = shared + SIDE * SRC_PITCH;
  NO_UNROLL for (uint item = THREAD; item < SIDE * SIDE / $PIXELS; item += THREADS) {
    // More threads side by side store longer runs, but meet in the same banks.
    const int column = item / ACROSS % SIDE, first = (item % ACROSS + item / (ACROSS * SIDE) * ACROSS) * $PIXELS;
    if (column >= rows || left + first >= DST_WIDTH) continue;
    uint words[DST_WORDS];
    UNROLL for (int i = 0; i < $PIXELS; ++i) {
      SHARED const uint* row = shared + (MIRROR_Y ? SIDE - 1 - first - i : first + i) * SRC_PITCH;
#if $PIXEL_BYTES % 4 == 0
      MOVE_WORDS(load_shared, words + i * $PIXEL_BYTES / 4, row + column * ($PIXEL_BYTES / 4), $PIXEL_BYTES / 4, 16);
#else
      UNROLL for (int c = 0; c < DST_CHANNELS; ++c) {
        const uint bits = load_shared_bits(DST_DEPTH, (SHARED const uchar*)row, column * DST_CHANNELS + c);
        insert_bits(DST_DEPTH, words, i * DST_CHANNELS + c, bits);
      }
#endif
    }
    const int y = MIRROR_X ? rows - 1 - column : column;
#if STAGED
    MOVE_WORDS(store_shared, words, staged + y * SRC_PITCH + first * $PIXEL_BYTES / 4, DST_WORDS, 16);
#else
    dst_store_words((left + first) * DST_CHANNELS, top + y, words);
#endif
  }
#if STAGED
  BARRIER();
  dst_store_block(staged, SRC_PITCH, left * DST_CHANNELS, top, SIDE * DST_CHANNELS, rows);
#endif
}
