// A group makes a block of the result from a tile of its input, and stages the block in shared memory. So threads may
// divide the work in any way, and the block still leaves in whole spans.

// The tile for the block whose first row is `top`. Its first window begins SKEW samples into the first row.
#define LOAD_WINDOWS(tile, top) \
  src_load_tile(tile, GROUP_X * BLOCK_SAMPLES - ANCHOR_X * SRC_CHANNELS - SKEW, (top) - ANCHOR_Y)

#define STAGED_SPANS (BLOCK_SAMPLES / DST_SPAN)
#define STAGED_ALIGNMENT (STAGED_PITCH % 4 == 0 ? 16 : STAGED_PITCH % 2 == 0 ? 8 : 4)

// A barrier must come first.
#define STORE_BLOCK(staged, top)                                                                              \
  NO_UNROLL for (uint span = THREAD; span < STAGED_SPANS * BLOCK_ROWS; span += THREADS) {                     \
    const int span_row = span / STAGED_SPANS, span_column = span % STAGED_SPANS;                              \
    const int span_start = GROUP_X * BLOCK_SAMPLES + span_column * DST_SPAN;                                  \
    if (span_start >= DST_WIDTH * DST_CHANNELS || (top) + span_row >= DST_HEIGHT) continue;                   \
    uint span_words[DST_WORDS];                                                                               \
    MOVE_WORDS(load_shared, span_words, (staged) + span_row * STAGED_PITCH + span_column * DST_WORDS, DST_WORDS, \
               STAGED_ALIGNMENT);                                                                             \
    dst_store_words(span_start, (top) + span_row, span_words);                                                \
  }
