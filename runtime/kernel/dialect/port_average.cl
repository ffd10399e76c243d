// The mean of a grid of bilinear taps.
//
// `average_inside` lays the grid around each of `count` centres, which is a constant up to 4. The grid's own centre and
// reach take in all those taps, and `holds` is true of it. For several centres, so is `is_few`.

// Bytes in plain memory are weighed as integers, with the 8-bit fractions that the texture unit has. That takes a
// third of the instructions of floats.
#if $$FLAT && $$DEPTH == U8 && !$REPRODUCIBLE
// Two neighbouring pixels may start inside a word, and loading whole words then reads up to 6 bytes more.
#define $SKEWED ($$CHANNELS < 4 || $$ALIGNMENT < 4)
#define $PAIR_WORDS ($SKEWED && $$CHANNELS > 2 ? 3 : 2)

// The pair starts `byte % 4` into the word. `weights` holds the left pixel's in its low half.
FUNCTION void $add_pair(GLOBAL const uint* word, uint byte, uint weights, uint* sums) {
  uint words[3] = {0, 0, 0};
  MOVE_WORDS(load_global, words, word, $PAIR_WORDS, 4);
  UNROLL for (int w = 0; w < 2; ++w) words[w] = $SKEWED ? shift_pair(words[w], words[w + 1], byte * 8) : words[w];
  UNROLL for (int c = 0; c < $$CHANNELS; c += 2) {
    const uint pairs = permute_bytes(words[0], words[1], c * 0x1111 + 0x1100 + $$CHANNELS * 0x1010);
    sums[c] = add_low_products(sums[c], weights, pairs);
    if (c + 1 < $$CHANNELS) sums[c + 1] = add_high_products(sums[c + 1], weights, pairs);
  }
}

// `x` and `y` are 65,536ths of a pixel from the one that lies `skew` bytes past `origin`. The weights add up to 65,535,
// so that each fits 16 bits.
FUNCTION void $add_tap(GLOBAL const uint* origin, uint skew, uint pitch, uint x, uint y, uint* sums) {
  const uint across = permute_bytes(x, 0, 0x4441) * 65535 + 256, down = permute_bytes(y, 0, 0x4441);
#if $$ALIGNMENT >= 4
  const uint byte = (x >> 16) * $$CHANNELS + skew, word = (y >> 16) * (pitch / 4) + ($SKEWED ? byte / 4 : x >> 16);
  $add_pair(origin + word, byte, across * (256 - down) - 1, sums);
  $add_pair(origin + pitch / 4 + word, byte, across * down, sums);
#else
  const uint byte = (y >> 16) * pitch + (x >> 16) * $$CHANNELS + skew;
  $add_pair(origin + byte / 4, byte, across * (256 - down) - 1, sums);
  $add_pair(origin + (byte + pitch) / 4, byte + pitch, across * down, sums);
#endif
}

// In 65,536ths, of a number within 64 of 0.
FUNCTION uint $fixed(float v) { return as_uint(v + 192.0f) - as_uint(192.0f); }

FUNCTION bool $holds(CONTEXT_PARAMS, TapGrid grid) {
  return taps_within(grid, $$WIDTH - 1.0f - ($SKEWED ? DIVIDE_UP(6, $$CHANNELS) : 0), $$HEIGHT - 1.0f) &
         (fmax(grid.reach_x, grid.reach_y) < 62.0f) & !grid.sparse & ($$PLACE.pitch < 1 << 24);
}

FUNCTION void $average_inside(CONTEXT_PARAMS, TapGrid grid, const Tap* centres, int count, Pixel* means) {
  const int column = (int)grid.steps.x, row = (int)grid.steps.y;
  // Before every tap, so that offsets are unsigned. It may lie outside the image, and is not read.
  GLOBAL const uchar* corner = $$row(CONTEXT, row - 64) + (column - 64) * $$CHANNELS;
  const uint skew = $SKEWED ? (uint)(size_t)corner & 3 : 0;
  grid.steps.x = grid.steps.y = 0.0f;
  grid.sparse = false;
  const Tap first = tap_at(grid, fma(grid.columns, -0.5f, 0.5f), fma(grid.rows, -0.5f, 0.5f));
  uint starts_x[4], starts_y[4];
  UNROLL for (int k = 0; k < count; ++k) {
    // The 128 rounds the fractions.
    starts_x[k] = $fixed(centres[k].x - (float)column + first.x) + (64 << 16) + 128;
    starts_y[k] = $fixed(centres[k].y - (float)row + first.y) + (64 << 16) + 128;
    means[k] = splat(0.0f);
  }
  const uint across_x = $fixed(grid.steps.across_x), across_y = $fixed(grid.steps.across_y);
  const uint down_x = $fixed(grid.steps.down_x), down_y = $fixed(grid.steps.down_y);
  const float share = tap_share(grid) * (1.0f / 65535.0f);

  const float rows_in_sum = count > 1 || is_few(grid) ? grid.rows : 1.0f;
  uint row_x = 0, row_y = 0;
  NO_UNROLL do {
    uint sums[4][4] = {{0}};
    float rows = rows_in_sum;
    NO_UNROLL do {
      uint x = row_x, y = row_y;
      float columns = grid.columns;
      NO_UNROLL do {
        UNROLL for (int k = 0; k < count; ++k) {
          $add_tap((GLOBAL const uint*)(corner - skew), skew, $$PLACE.pitch, starts_x[k] + x, starts_y[k] + y, sums[k]);
        }
        x += across_x, y += across_y;
      } while (--columns > 0.0f);
      row_x += down_x, row_y += down_y;
    } while (--rows > 0.0f);
    UNROLL for (int k = 0; k < count; ++k) {
      means[k] = add_weighted(means[k], share, pixel((float)sums[k][0], (float)sums[k][1], (float)sums[k][2], (float)sums[k][3]));
    }
  } while (count == 1 && (grid.rows -= rows_in_sum) > 0.0f);
}
#else
FUNCTION bool $holds(CONTEXT_PARAMS, TapGrid grid) {
  return taps_within(grid, $$WIDTH - 1.0f, $$HEIGHT - 1.0f) & !grid.sparse;
}

FUNCTION void $average_inside(CONTEXT_PARAMS, TapGrid grid, const Tap* centres, int count, Pixel* means) {
  UNROLL for (int k = 0; k < count; ++k) means[k] = splat(0.0f);
  grid.steps.x = grid.steps.y = 0.0f;
  grid.sparse = false;
  FOR_EACH_TAP(grid, i, j) {
    const Tap tap = tap_at(grid, i, j);
    UNROLL for (int k = 0; k < count; ++k) {
#if $$FILTERED
      means[k] += fetch_filtered($$MEMORY, centres[k].x + ($$PLACE.x + 0.5f) + tap.x, centres[k].y + ($$PLACE.y + 0.5f) + tap.y);
#else
      means[k] += $sample_inside(CONTEXT, centres[k].x + tap.x, centres[k].y + tap.y);
#endif
    }
  }
#if $$FILTERED
  const float share = tap_share(grid) * FULL_SCALE($$DEPTH);
#else
  const float share = tap_share(grid);
#endif
  UNROLL for (int k = 0; k < count; ++k) means[k] *= share;
}
#endif

// A sample near an edge, with no branch, so that the loads of several are on their way at once.
FUNCTION Pixel $edge_sample(CONTEXT_PARAMS, Tap tap) {
#if $$FILTERED && $BORDER == BORDER_CONSTANT
  const float inside = clamp(fmin(tap.x + 1.0f, $$WIDTH - tap.x), 0.0f, 1.0f) * clamp(fmin(tap.y + 1.0f, $$HEIGHT - tap.y), 0.0f, 1.0f);
  const Pixel nearest = $sample_inside(CONTEXT, clamp(tap.x, 0.0f, $$WIDTH - 1.0f), clamp(tap.y, 0.0f, $$HEIGHT - 1.0f));
  return mix(PIXEL_OF($fill), nearest, inside);
#elif $$FILTERED
  return $sample(CONTEXT, tap.x, tap.y);
#else
  return $sample_by_taps(CONTEXT, fmin(fmax(tap.x, -1e9f), 1e9f), fmin(fmax(tap.y, -1e9f), 1e9f), false);
#endif
}

#if $$FILTERED
#define $TAPS_AT_ONCE 3
#else
#define $TAPS_AT_ONCE 2
#endif

// One grid, anywhere.
FUNCTION Pixel $average(CONTEXT_PARAMS, TapGrid grid) {
  Pixel sum = splat(0.0f);
  if ($holds(CONTEXT, grid)) {
    const Tap centre = centre_of(grid.steps);
    $average_inside(CONTEXT, grid, &centre, 1, &sum);
    return sum;
  }
#if $BORDER == BORDER_CONSTANT
  if (taps_miss(grid, $$WIDTH, $$HEIGHT, 1.0f)) return PIXEL_OF($fill);
#endif
  const float end = 0.5f * grid.columns;
  NO_UNROLL for (float j = fma(grid.rows, -0.5f, 0.5f); j < 0.5f * grid.rows; ++j) {
    NO_UNROLL for (float i = 0.5f - end; i < end; i += $TAPS_AT_ONCE) {
      Tap taps[$TAPS_AT_ONCE];
      Pixel samples[$TAPS_AT_ONCE];
      UNROLL for (int k = 0; k < $TAPS_AT_ONCE; ++k) taps[k] = tap_at(grid, i + k, j);
      UNROLL for (int k = 0; k < $TAPS_AT_ONCE; ++k) samples[k] = $edge_sample(CONTEXT, taps[k]);
      UNROLL for (int k = 0; k < $TAPS_AT_ONCE; ++k) sum += i + k < end ? samples[k] : splat(0.0f);
    }
  }
  return sum * tap_share(grid);
}
