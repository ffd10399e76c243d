// Each thread gives PIXELS pixels in a row, and converts each line of their windows once.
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

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int left = GROUP_X * ACROSS * PIXELS, top = GROUP_Y * (THREADS / ACROSS);
  src_load_tile(shared, left * SRC_CHANNELS - SRC_PAD, top - RADIUS);
#if JOINT
  guide_load_tile(shared + GUIDE_TILE, left * GUIDES - GUIDE_PAD, top - RADIUS);
#endif
  BARRIER();
  const int run = (uint)THREAD % ACROSS, row = (uint)THREAD / ACROSS, x = left + run * PIXELS;
  if (x >= DST_WIDTH || top + row >= DST_HEIGHT) return;

  $Tap centres[$LENGTH], taps[$LENGTH];
  $load_line(CONTEXT, centres, shared, run, row + RADIUS, false);
  Pixel sums[PIXELS];
  float totals[PIXELS];
  UNROLL for (int i = 0; i < PIXELS; ++i) sums[i] = centres[RADIUS + i].value, totals[i] = 1.0f;
#if UNROLLED
  UNROLL
#else
  NO_UNROLL
#endif
  for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
    $load_line(CONTEXT, taps, shared, run, row + RADIUS + dy, true);
    UNROLL for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
      const int squared = dx * dx + dy * dy;
      if (squared == 0 || squared > RADIUS * RADIUS) continue;
      const float space = $spaces[squared];
      UNROLL for (int i = 0; i < PIXELS; ++i) {
        const $Tap centre = centres[RADIUS + i], tap = taps[RADIUS + i + dx];
        // Scaling the distance where it lies in the mantissa of 2^23 is exact too, and saves an instruction.
        const float unlike = PACKED ? fma(biased_byte_distance(centre.bytes, tap.bytes), $color, $color * -8388608.0f)
                                    : channel_distance(GUIDES, centre.guide, tap.guide) * $color;
        const float weight = bilateral_weight(unlike, space);
        sums[i] = add_weighted(sums[i], weight, tap.value);
        totals[i] += weight;
      }
    }
  }
  float samples[DST_SPAN];
  UNROLL for (int i = 0; i < PIXELS; ++i) put_pixel(DST_CHANNELS, samples, i, sums[i] * fast_reciprocal(totals[i]));
  dst_store(x * DST_CHANNELS, top + row, samples);
}
