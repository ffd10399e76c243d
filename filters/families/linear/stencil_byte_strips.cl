// For an 8-bit Gaussian on CPU devices: as stencil_strips.cl, but in 16-bit integers, twice as many to a vector. Columns
// are summed first. Their sums are split into bytes, so that those along the row fit in 16 bits too, and stay exact.
// It is a CPU's default for such Gaussians, as long as their window fits a ring.
#define $BLOCK 2
typedef ushort16 __attribute__((aligned(2))) $LooseWords;

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * $width, top = GROUP_Y * $height;
  if (top >= DST_HEIGHT) return;
  const int count = min($width, DST_WIDTH - x), lines = min($height, DST_HEIGHT - top) + $taps_y - 1;
  const int reach = count + $taps_x - 1, pitch = ROUND_UP(reach * SRC_CHANNELS, 16 * $BLOCK);
  uchar ring[RING] __attribute__((aligned(32))), row[LINE] __attribute__((aligned(32)));
  ushort high[LINE] __attribute__((aligned(32))), low[LINE] __attribute__((aligned(32)));
  ushort16 across[MOST_TAPS], down[MOST_TAPS];
  for (int k = 0; k < $taps_x; ++k) across[k] = (ushort)($x[k] * 256.0f);
  for (int k = 0; k < $taps_y; ++k) down[k] = (ushort)($y[k] * 256.0f);
  uchar* slots[2 * MOST_TAPS];
  for (int k = 0; k < $taps_y; ++k) slots[k] = slots[k + $taps_y] = ring + k * pitch;
  for (int newest = 0, slot = 0; newest < lines; ++newest) {
    src_load_bytes(slots[slot], x - $anchor_x, reach, top + newest - $anchor_y);
    slot = slot + 1 == $taps_y ? 0 : slot + 1;
    if (newest < $taps_y - 1) continue;
    for (int s = 0; s < pitch; s += 32 * $BLOCK) {
      src_prefetch(x * SRC_CHANNELS + s, top + newest + 1 - $anchor_y);
      ushort16 sums[2 * $BLOCK] = {0, 0, 0, 0};
      for (int k = 0; k < $taps_y; ++k) {
        const uchar16* taps = (const uchar16*)(slots[slot + k] + s);
        UNROLL for (int b = 0; b < 2 * $BLOCK; ++b) sums[b] += down[k] * convert_ushort16(taps[b]);
      }
      UNROLL for (int b = 0; b < 2 * $BLOCK; ++b) {
        ((ushort16*)(high + s))[b] = sums[b] >> 8;
        ((ushort16*)(low + s))[b] = sums[b] & (ushort)255;
      }
    }
    for (int s = 0; s < count * SRC_CHANNELS; s += 16 * $BLOCK) {
      dst_prefetch(x * SRC_CHANNELS + s, top + newest + 1 - ($taps_y - 1));
      ushort16 highs[$BLOCK] = {128, 128}, lows[$BLOCK] = {0, 0};
      for (int k = 0; k < $taps_x; ++k) {
        UNROLL for (int b = 0; b < $BLOCK; ++b) {
          highs[b] += across[k] * *(const $LooseWords*)(high + s + k * SRC_CHANNELS + b * 16);
          lows[b] += across[k] * *(const $LooseWords*)(low + s + k * SRC_CHANNELS + b * 16);
        }
      }
      UNROLL for (int b = 0; b < $BLOCK; ++b) ((uchar16*)(row + s))[b] = convert_uchar16((highs[b] + (lows[b] >> 8)) >> 8);
    }
    dst_store_bytes(row, x, count, top + newest - ($taps_y - 1));
  }
}
