// An integral is made in bands of BAND rows. First comes the sum of each column above each band, one channel beside the
// other. A band then adds its own rows to those, and sums across.
#if WHOLE
typedef uint Sum;
#else
typedef Real Sum;
#endif
#define PADDED_WIDTH ROUND_UP(SRC_WIDTH + 1, 4)

FUNCTION Sum $term(Pixel p, int c) {
  const Sum v = WHOLE ? (Sum)small_to_int(channel(p, c)) : (Sum)channel(p, c);
  return SQUARES ? v * v : v;
}

// Four columns of a band. What lies outside the image reaches no sum that is kept, so it may be anything.
FUNCTION void $load_band(CONTEXT_PARAMS, int x, int band, int c, Sum terms[BAND][4]) {
  if (x + 4 <= SRC_WIDTH) {
    UNROLL for (int r = 0; r < BAND; ++r) {
      uint words[SRC_WORDS];
      src_load(x * SRC_CHANNELS, min(band * BAND + r, SRC_HEIGHT - 1), words);
      UNROLL for (int i = 0; i < 4; ++i) terms[r][i] = $term(unpack_pixel(SRC_DEPTH, SRC_CHANNELS, words, i), c);
    }
  } else {
    UNROLL for (int r = 0; r < BAND; ++r) {
      UNROLL for (int i = 0; i < 4; ++i) terms[r][i] = i < 3 && x + i < SRC_WIDTH ? $term(src_at(x + i, band * BAND + r), c) : 0;
    }
  }
}
