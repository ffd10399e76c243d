// OpenCV's linear resize of 8-bit pixels on CPU devices: as resize_strips.cl, but in 16-bit integers, with weights in
// 65536ths and sums in 256ths of a level. It is their default, since it takes a third of the instructions.
// A vector has 16 samples, in which three channels take the room of four.
#define $ROOM (DST_CHANNELS == 3 ? 4 : DST_CHANNELS)
#define $PIXELS (16 / $ROOM)
#define $VECTORS (MAX_WIDTH / $PIXELS)

FUNCTION ushort $whole_weight(float weight) { return (int)clamp(weight * 65536.0f, 0.0f, 65535.0f); }

FUNCTION ushort16 $times(ushort16 value, ushort16 weight) {
  return CONVERT(CONVERT(value, uint16) * CONVERT(weight, uint16) >> 16, ushort16);
}

// The two taps of a vector's pixels. `starts` has each pixel's first sample in the line.
FUNCTION void $fetch_taps(const uchar* line, const int* starts, ushort16* taps) {
#define $WIDENED(bytes) (CONVERT(as_uchar16(bytes), ushort16) << 8)
#if DST_CHANNELS == 1
  typedef ushort __attribute__((aligned(1))) LoosePair;
  ushort16 pairs = 0;
  UNROLL for (int p = 0; p < $PIXELS; ++p) pairs[p] = *(const LoosePair*)(line + starts[p]);
  taps[0] = pairs << 8, taps[1] = pairs & (ushort)0xff00;
#elif DST_CHANNELS == 2
  typedef uint __attribute__((aligned(1))) LoosePair;
  uint8 pairs = 0;
  UNROLL for (int p = 0; p < $PIXELS; ++p) pairs[p] = *(const LoosePair*)(line + starts[p]);
  taps[0] = $WIDENED(as_ushort16(pairs).even), taps[1] = $WIDENED(as_ushort16(pairs).odd);
#else
#define $EIGHT(p) (*(const LooseBytes*)(line + starts[p]))
  const uchar16 low = (uchar16)($EIGHT(0), $EIGHT(1)), high = (uchar16)($EIGHT(2), $EIGHT(3));
  taps[0] = $WIDENED((uchar16)(low.s012389ab, high.s012389ab));
  taps[1] = $WIDENED(DST_CHANNELS == 3 ? (uchar16)(low.s3456bcde, high.s3456bcde) : (uchar16)(low.s4567cdef, high.s4567cdef));
#endif
}

// Spare samples are overwritten by the next pixels.
FUNCTION void $put_sums(ushort* to, ushort16 sums) {
  if (DST_CHANNELS != 3) {
    *(ushort16*)to = sums;
    return;
  }
  *(LooseShorts*)to = sums.s01245677;
  *(LooseShorts*)(to + 6) = sums.s89acdeff;
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * $columns, count = min($columns, DST_WIDTH - x), top = GROUP_Y * HEIGHT;
  const int left = $first_x[x], length = $first_x[x + count - 1] + 2 - left, vectors = DIVIDE_UP(count, $PIXELS);
#if !FITTED
  if (length > MAX_SOURCE) {
    $resize_plainly(CONTEXT, x, top, count, HEIGHT);
    return;
  }
#endif
  uchar source[MAX_SOURCE * DST_CHANNELS + 8], row[MAX_WIDTH * DST_CHANNELS] __attribute__((aligned(32)));
  ushort ring[2][MAX_WIDTH * DST_CHANNELS + 16] __attribute__((aligned(32)));
  ushort16 weights[$VECTORS][2];
  int starts[MAX_WIDTH];
  NO_UNROLL for (int i = 0; i < vectors * $PIXELS; ++i) {
    const int column = x + min(i, count - 1);
    starts[i] = ($first_x[column] - left) * DST_CHANNELS;
    UNROLL for (int tap = 0; tap < 2; ++tap) {
      const ushort weight = $whole_weight($weights_x[tap * DST_WIDTH + column]);
      UNROLL for (int c = 0; c < $ROOM; ++c) ((ushort*)&weights[(uint)i / $PIXELS][tap])[(uint)i % $PIXELS * $ROOM + c] = weight;
    }
  }
  for (int y = top, next = 0; y < min(top + HEIGHT, DST_HEIGHT); ++y) {
    const int first = $first_y[y];
    NO_UNROLL for (next = max(next, first); next < first + 2; ++next) {
      src_load_bytes(source, left, length, next);
      const int coming = next == first || y + 1 == DST_HEIGHT ? next + 1 : max($first_y[y + 1], next + 1);
      NO_UNROLL for (long v = 0; v < vectors; ++v) {
        src_prefetch(left * DST_CHANNELS + (long)starts[v * $PIXELS], coming);
        ushort16 taps[2];
        $fetch_taps(source, starts + v * $PIXELS, taps);
        $put_sums(ring[next % 2] + v * $PIXELS * DST_CHANNELS, $times(taps[0], weights[v][0]) + $times(taps[1], weights[v][1]));
      }
    }
    const ushort16 *upper = (const ushort16*)ring[first % 2], *lower = (const ushort16*)ring[(first + 1) % 2];
    const ushort16 above = $whole_weight($weights_y[y]), below = $whole_weight($weights_y[DST_HEIGHT + y]);
    NO_UNROLL for (long v = 0; v < DIVIDE_UP(count * DST_CHANNELS, 16); v += 2) {
      dst_prefetch(x * DST_CHANNELS + v * 16, y + 1);
      // The products are rounded down, by two units in all on average.
      UNROLL for (int b = 0; b < 2; ++b) {
        ((uchar16*)row)[v + b] = CONVERT(($times(upper[v + b], above) + $times(lower[v + b], below) + (ushort)130) >> 8, uchar16);
      }
    }
    dst_store_bytes(row, x, count, y);
  }
}
