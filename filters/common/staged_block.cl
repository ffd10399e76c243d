// A group makes a block of the result from a tile of its input, and stages the block in shared memory. So threads may
// divide the work in any way, and the block still leaves in whole spans.

// The tile for the block whose first row is `top`. Its first window begins SKEW samples into the first row.
#define LOAD_WINDOWS(tile, top) \
  src_load_tile(tile, GROUP_X * BLOCK_SAMPLES - ANCHOR_X * SRC_CHANNELS - SKEW, (top) - ANCHOR_Y)

// A barrier must come first.
#define STORE_BLOCK(staged, top) dst_store_block(staged, STAGED_PITCH, GROUP_X * BLOCK_SAMPLES, top, BLOCK_SAMPLES, BLOCK_ROWS)
