// A median of any depth, bit by bit from the highest. The tile lies in shared memory as planes of bits, so that one
// count of a word's bits looks at 32 samples. Each thread keeps a mask of those in its window that still agree with the
// median. It wins where the window is too large for a network and the samples too deep for a histogram.
#define $SIZE WINDOW_WIDTH
#define $BITS (8 * SAMPLE_BYTES(SRC_DEPTH))
#if STRIDE
// A word has 16 columns of two rows. One starts every STRIDE columns, so that a window needs no shift.
#define $ACROSS (32 / STRIDE)
#define $DOWN ((THREADS / 32 + $SIZE - 1) / 2)
#define $WORDS (($SIZE + 1) / 2)
#else
// A word has 32 columns of one row.
#define $PIECES DIVIDE_UP($SIZE, 32)
#define $ACROSS ($PIECES + 1)
#define $DOWN (THREADS / 32 + $SIZE - 1)
#define $WORDS ($SIZE * $PIECES)
#endif
#define $PLANE ($ACROSS * $DOWN)
// Whether registers have room for a plane's words beside the masks.
#define $HOLDS ($WORDS <= 32)
#if $WORDS <= 128
#define $OVER_WORDS UNROLL
#else
#define $OVER_WORDS NO_UNROLL
#endif

// Keys are in the order of their samples. A NaN counts as +infinity.
FUNCTION uint $key(float sample) {
  if (!IS_FLOAT(SRC_DEPTH)) return small_to_int(sample) + (SRC_DEPTH == S16 ? 32768 : 0);
  const uint bits = to_bits(SRC_DEPTH, fmin(sample, INFINITY)), sign = 1u << ($BITS - 1);
  return bits ^ (bits & sign ? 2 * sign - 1 : sign);
}

FUNCTION float $sample_of(uint key) {
  const uint sign = 1u << ($BITS - 1);
  if (!IS_FLOAT(SRC_DEPTH)) return from_bits(SRC_DEPTH, SRC_DEPTH == S16 ? key ^ sign : key);
  return from_bits(SRC_DEPTH, key ^ (key & sign ? sign : 2 * sign - 1));
}

// Makes one word of each of 16 planes, from bit `lowest` up, by transposing two squares of 16x16 bits.
FUNCTION void $slice(CONTEXT_PARAMS, SHARED uint* planes, int x, int y, int c, int lowest) {
  uint words[16];
  UNROLL for (int i = 0; i < 16; ++i) {
    const uint first = $key(channel(src_at(x + i, y), c));
    const uint second = $key(channel(STRIDE ? src_at(x + i, y + 1) : src_at(x + i + 16, y), c));
    words[i] = permute_bytes(first >> lowest, second >> lowest, 0x5410);
  }
  UNROLL for (int i = 0; i < 32; ++i) {
    const int apart = 8 >> i / 8, upper = i % 8 / apart * 2 * apart + i % apart;
    const uint differing = (words[upper] >> apart ^ words[upper + apart]) & 0xffffffffu / ((1 << apart) + 1);
    words[upper + apart] ^= differing;
    words[upper] ^= differing << apart;
  }
  UNROLL for (int bit = 0; bit < ($BITS < 16 ? $BITS : 16); ++bit) planes[(lowest + bit) * $PLANE] = words[bit];
}

FUNCTION uint $window_word(SHARED const uint* plane, int i, int x) {
#if STRIDE
  return plane[i * $ACROSS];
#else
  uint pair[2];
  MOVE_WORDS(load_shared, pair, plane + i / $PIECES * $ACROSS + i % $PIECES, 2, $PIECES == 1 ? 8 : 4);
  return shift_pair(pair[0], pair[1], x);
#endif
}

FUNCTION uint $window_mask(int i, int x, int y) {
#if STRIDE
  const uint rows = y % 2 == 1 && i == 0 ? 0x10000 : y % 2 == 0 && i == $WORDS - 1 ? 1 : 0x10001;
  return rows * ((1 << $SIZE) - 1) << x % STRIDE;
#else
  return i % $PIECES == $PIECES - 1 ? (1u << $SIZE % 32) - 1 : 0xffffffff;
#endif
}

FUNCTION uint $median_key(SHARED const uint* planes, uint x, uint y) {
  SHARED const uint* plane = planes + ($BITS - 1) * $PLANE + (STRIDE ? y / 2 * $ACROSS + x * $ACROSS / 32 : y * $ACROSS);
  uint agreeing[$WORDS], held[$HOLDS ? $WORDS : 1], key = 0;
  $OVER_WORDS for (int i = 0; i < $WORDS; ++i) agreeing[i] = $window_mask(i, x, y);
  int above = $SIZE * $SIZE / 2;  // Of the samples that agree.
  NO_UNROLL for (int bit = $BITS - 1;; --bit, plane -= $PLANE) {
    int ones = 0;
    $OVER_WORDS for (int i = 0; i < $WORDS; ++i) {
      const uint word = held[$HOLDS ? i : 0] = $window_word(plane, i, x);
      ones += popcount(agreeing[i] & word);
    }
    const uint flip = ones > above ? 0 : 0xffffffff;
    above -= ones & flip;
    key = 2 * key + 1 + flip;
    if (bit == 0) return key;
    // A compiler must not keep all the words where they do not fit.
    SHARED const volatile uint* again = plane;
    $OVER_WORDS for (int i = 0; i < $WORDS; ++i) {
#if $HOLDS
      agreeing[i] &= held[i] ^ flip;
#else
      const int at = i / $PIECES * $ACROSS + i % $PIECES;
      agreeing[i] &= shift_pair(again[at], again[at + 1], x) ^ flip;
#endif
    }
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int left = GROUP_X * 32, top = GROUP_Y * (THREADS / 32), x = (uint)THREAD % 32, y = (uint)THREAD / 32;
  const bool inside = left + x < DST_WIDTH && top + y < DST_HEIGHT;
  Pixel result = splat(0.0f);
  NO_UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) {
    NO_UNROLL for (uint i = THREAD; i < $PLANE * DIVIDE_UP($BITS, 16); i += THREADS) {
      const uint word = i % $PLANE, column = word % $ACROSS * (STRIDE ? STRIDE : 32), row = word / $ACROSS * (STRIDE ? 2 : 1);
      $slice(CONTEXT, shared + word, left + column - ANCHOR_X, top + row - ANCHOR_Y, c, $BITS > 16 ? i / $PLANE * 16 : 0);
    }
    BARRIER();
    if (inside) result = with_channel(result, c, $sample_of($median_key(shared, x, y)));
    BARRIER();
  }
  if (inside) dst_write(left + x, top + y, result);
}
