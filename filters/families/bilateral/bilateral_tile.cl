// Each thread gives PIXELS pixels in a row, and converts each line of their windows once. With UNPACKED, the group
// converts its tile of three bytes a pixel beforehand, which wins where the arithmetic sets the time.
#define $LENGTH (PIXELS + 2 * RADIUS)

// A packed 8-bit guide's distance takes one instruction.
typedef struct {
  Pixel value, guide;
  uint bytes;
} $Tap;

FUNCTION uint $pixel_bytes(const uint* words, int first) {
  const uint word = words[first / 4];
  const uint bytes = first % 4 + GUIDES > 4 ? shift_pair(word, words[first / 4 + 1], first % 4 * 8) : word >> first % 4 * 8;
  return GUIDES == 4 ? bytes : bytes & ((1u << GUIDES % 4 * 8) - 1);
}

#if UNPACKED
// A pixel is three floats and its bytes. An idle one after each run keeps the threads in different banks.
#define $PLACE(x, row) (GUIDE_TILE + 4 * ((row) * UNPACKED + (x) + (x) / PIXELS))
#define $QUADS DIVIDE_UP(ACROSS * PIXELS + 2 * RADIUS, 4)

FUNCTION void $unpack_tile(SHARED uint* shared) {
  const int skip = SRC_PAD - 3 * RADIUS, count = DIVIDE_UP(skip % 4 + 12, 4);
  NO_UNROLL for (uint quad = THREAD; quad < $QUADS * (THREADS / ACROSS + 2 * RADIUS); quad += THREADS) {
    const uint x = quad % $QUADS * 4, row = quad / $QUADS;
    uint words[4];
    UNROLL for (int w = 0; w < count; ++w) words[w] = shared[row * SRC_PITCH + skip / 4 + x / 4 * 3 + w];
    UNROLL for (int i = 0; i < 4; ++i) {
      uint tap[4];
      UNROLL for (int c = 0; c < 3; ++c) tap[c] = as_uint(unpack(U8, words, skip % 4 + 3 * i + c));
      tap[3] = $pixel_bytes(words, skip % 4 + 3 * i);
      store_shared(tap, shared + $PLACE(x, row) + 4 * i, 4);
    }
  }
}

FUNCTION void $load_line(CONTEXT_PARAMS, $Tap* taps, SHARED const uint* shared, int run, int row, bool masked) {
  UNROLL for (int i = 0; i < $LENGTH; ++i) {
    uint tap[4];
    load_shared(tap, shared + 4 * run * (PIXELS + 1) + $PLACE(i, row), 4);
    taps[i].value = taps[i].guide = pixel(as_float(tap[0]), as_float(tap[1]), as_float(tap[2]), 0.0f);
    taps[i].bytes = tap[3];
  }
}
#else
FUNCTION void $load_line(CONTEXT_PARAMS, $Tap* taps, SHARED const uint* shared, int run, int row, bool masked) {
  LOAD_WINDOW(words, SRC, shared, run, row);
#if JOINT
  LOAD_WINDOW(guide_words, GUIDE, shared + GUIDE_TILE, run, row);
#endif
  UNROLL for (int i = 0; i < $LENGTH; ++i) {
    Pixel value = splat(0.0f);
    EACH_CHANNEL(value, SRC_CHANNELS, WINDOW_SAMPLE(words, SRC, i * SRC_CHANNELS + c));
    Pixel guide = value;
#if JOINT
    EACH_CHANNEL(guide, GUIDES, WINDOW_SAMPLE(guide_words, GUIDE, i * GUIDES + c));
    taps[i].bytes = PACKED ? $pixel_bytes(guide_words, GUIDE_LEAD + i * GUIDES) : 0;
#else
    taps[i].bytes = PACKED ? $pixel_bytes(words, SRC_LEAD + i * GUIDES) : 0;
#endif
    mask_neighbour(FLOATS && masked, &value, &guide);
    taps[i].value = value, taps[i].guide = guide;
  }
}
#endif

// Adds the taps of line `dy` that lie within `reach` and the disc.
FUNCTION void $add_line(CONTEXT_PARAMS, SHARED const uint* shared, int run, int row, int dy, int reach, const $Tap* centres,
                        Pixel* sums, float* totals) {
  $Tap taps[$LENGTH];
  $load_line(CONTEXT, taps, shared, run, row + RADIUS + dy, true);
  UNROLL for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
    const int squared = dx * dx + dy * dy;
    if (reach < 0 ? squared == 0 || squared > RADIUS * RADIUS : dx * dx > reach * reach) continue;
    const float space = $spaces[squared];
    UNROLL for (int i = 0; i < PIXELS; ++i) {
      const $Tap centre = centres[RADIUS + i], tap = taps[RADIUS + i + dx];
      // The left pixel comes first, so that two of a thread's own share their weight.
      const uint first = dx < 0 ? tap.bytes : centre.bytes, second = dx < 0 ? centre.bytes : tap.bytes;
      // Scaling the distance where it lies in the mantissa of 2^23 is exact too, and saves an instruction.
      const float unlike = PACKED ? fma(biased_byte_distance(first, second), $color, $color * -8388608.0f)
                                  : channel_distance(GUIDES, centre.guide, tap.guide) * $color;
      const float weight = bilateral_weight(unlike, space);
      sums[i] = add_weighted(sums[i], weight, tap.value);
      totals[i] += weight;
    }
  }
}

FUNCTION bool $line_reaches(int dy, int reach) {
  return dy * dy + reach * reach <= RADIUS * RADIUS && dy * dy + (reach + 1) * (reach + 1) > RADIUS * RADIUS;
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int left = GROUP_X * ACROSS * PIXELS, top = GROUP_Y * (THREADS / ACROSS);
  src_load_tile(shared, left * SRC_CHANNELS - SRC_PAD, top - RADIUS);
#if JOINT
  guide_load_tile(shared + GUIDE_TILE, left * GUIDES - GUIDE_PAD, top - RADIUS);
#endif
  BARRIER();
#if UNPACKED
  $unpack_tile(shared);
  BARRIER();
#endif
  const int run = (uint)THREAD % ACROSS, row = (uint)THREAD / ACROSS, x = left + run * PIXELS;
  if (x >= DST_WIDTH || top + row >= DST_HEIGHT) return;

  $Tap centres[$LENGTH];
  $load_line(CONTEXT, centres, shared, run, row + RADIUS, false);
  Pixel sums[PIXELS];
  float totals[PIXELS];
  UNROLL for (int i = 0; i < PIXELS; ++i) sums[i] = centres[RADIUS + i].value, totals[i] = 1.0f;
#if BY_REACH
  // Lines of one length share their code, which all of them apart would not leave in the instruction cache.
  NO_UNROLL for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
    if (dy == 0) $add_line(CONTEXT, shared, run, row, 0, -1, centres, sums, totals);
    UNROLL for (int reach = 0; reach < RADIUS; ++reach) {
      bool occurs = false;
      UNROLL for (int any = 1; any <= RADIUS; ++any) occurs |= $line_reaches(any, reach);
      if (occurs && $line_reaches(dy, reach)) $add_line(CONTEXT, shared, run, row, dy, reach, centres, sums, totals);
    }
  }
#else
#if UNROLLED
  UNROLL
#else
  NO_UNROLL
#endif
  for (int dy = -RADIUS; dy <= RADIUS; ++dy) $add_line(CONTEXT, shared, run, row, dy, -1, centres, sums, totals);
#endif
  float samples[DST_SPAN];
  UNROLL for (int i = 0; i < PIXELS; ++i) put_pixel(DST_CHANNELS, samples, i, sums[i] * fast_reciprocal(totals[i]));
  dst_store(x * DST_CHANNELS, top + row, samples);
}
