// The mean of a grid of bilinear taps.

// Bytes in plain memory are weighed as integers, with the 8-bit fractions that the texture unit has. That takes a
// third of the instructions of floats.
#if $$FLAT && $$DEPTH == U8 && !$REPRODUCIBLE
// Two neighbouring pixels may start inside a word, and loading whole words then reads up to 6 bytes more.
#define $SKEWED ($$CHANNELS < 4 || $$ALIGNMENT < 4)
#define $PAIR_WORDS ($SKEWED && $$CHANNELS > 2 ? 3 : 2)

// The pair starts `byte % 4` into the word. `weights` holds the left pixel's in its low half.
FUNCTION void $add_pair(GLOBAL const uchar* word, uint byte, uint weights, uint* sums) {
  uint words[3] = {0, 0, 0};
  MOVE_WORDS(load_global, words, (GLOBAL const uint*)word, $PAIR_WORDS, 4);
  UNROLL for (int w = 0; w < 2; ++w) words[w] = $SKEWED ? shift_pair(words[w], words[w + 1], byte * 8) : words[w];
  UNROLL for (int c = 0; c < $$CHANNELS; c += 2) {
    const uint pairs = permute_bytes(words[0], words[1], c * 0x1111 + 0x1100 + $$CHANNELS * 0x1010);
    sums[c] = add_low_products(sums[c], weights, pairs);
    if (c + 1 < $$CHANNELS) sums[c + 1] = add_high_products(sums[c + 1], weights, pairs);
  }
}

// `x` and `y` are 65,536ths of a pixel from the one that lies `skew` bytes past the word `origin`. The weights add up to
// 65,535, so that each fits 16 bits.
FUNCTION void $add_tap(GLOBAL const uchar* origin, uint skew, uint pitch, uint x, uint y, uint* sums) {
  const uint across = permute_bytes(x, 0, 0x4441) * 65535 + 256, down = permute_bytes(y, 0, 0x4441);
  const uint upper = (y >> 16) * pitch + ((x >> 16) * $$CHANNELS + skew), lower = $$ALIGNMENT < 4 ? upper + pitch : upper;
  GLOBAL const uchar* word = origin + ($SKEWED ? upper & ~3u : upper);
  $add_pair(word, upper, across * (256 - down) - 1, sums);
  $add_pair($$ALIGNMENT < 4 ? origin + (lower & ~3u) : word + pitch, lower, across * down, sums);
}

// In 65,536ths, of a number within 64 of 0.
FUNCTION uint $fixed(float v) { return as_uint(v + 192.0f) - as_uint(192.0f); }

FUNCTION bool $holds(CONTEXT_PARAMS, TapGrid grid) {
  return taps_within(grid, $$WIDTH - 1.0f - ($SKEWED ? DIVIDE_UP(6, $$CHANNELS) : 0), $$HEIGHT - 1.0f) &
         (fmax(grid.reach_x, grid.reach_y) < 31.0f) & !grid.sparse & ($$PLACE.pitch < 1 << 25);
}

FUNCTION Pixel $average_inside(CONTEXT_PARAMS, TapGrid grid) {
  // Before every tap, so that offsets are unsigned. It may lie outside the image, and is not read.
  const int left = (int)grid.steps.x - 32, top = (int)grid.steps.y - 32;
  GLOBAL const uchar* corner = $$row(CONTEXT, top) + left * $$CHANNELS;
  const uint skew = $SKEWED ? (uint)(size_t)corner & 3 : 0;
  grid.steps.x -= (float)(left + 32);
  grid.steps.y -= (float)(top + 32);
  grid.sparse = false;
  const Tap first = tap_at(grid, fma(grid.columns, -0.5f, 0.5f), fma(grid.rows, -0.5f, 0.5f));
  // The 128 rounds the fractions.
  uint row_x = $fixed(first.x) + (32 << 16) + 128, row_y = $fixed(first.y) + (32 << 16) + 128;
  const uint across_x = $fixed(grid.steps.across_x), across_y = $fixed(grid.steps.across_y);
  const uint down_x = $fixed(grid.steps.down_x), down_y = $fixed(grid.steps.down_y);

  // A word holds the sum of 256 taps.
  const float rows_in_sum = grid.columns * grid.rows <= 256.0f ? grid.rows : 1.0f;
  Pixel total = splat(0.0f);
  float rows_left = grid.rows;
  NO_UNROLL do {
    uint sums[4] = {0, 0, 0, 0};
    float rows = rows_in_sum;
    NO_UNROLL do {
      uint x = row_x, y = row_y;
      float columns = grid.columns;
      NO_UNROLL do {
        $add_tap(corner - skew, skew, $$PLACE.pitch, x, y, sums);
        x += across_x, y += across_y;
      } while (--columns > 0.0f);
      row_x += down_x, row_y += down_y;
    } while (--rows > 0.0f);
    total += pixel((float)sums[0], (float)sums[1], (float)sums[2], (float)sums[3]);
  } while ((rows_left -= rows_in_sum) > 0.0f);
  return total * (tap_share(grid) * (1.0f / 65535.0f));
}
#else
FUNCTION bool $holds(CONTEXT_PARAMS, TapGrid grid) {
  return taps_within(grid, $$WIDTH - 1.0f, $$HEIGHT - 1.0f) & !grid.sparse;
}

FUNCTION Pixel $average_inside(CONTEXT_PARAMS, TapGrid grid) {
  Pixel sum = splat(0.0f);
  grid.sparse = false;
#if $$FILTERED
  grid.steps.x += $$PLACE.x + 0.5f;
  grid.steps.y += $$PLACE.y + 0.5f;
  FOR_EACH_TAP(grid, i, j) sum += fetch_filtered($$MEMORY, tap_at(grid, i, j).x, tap_at(grid, i, j).y);
  return sum * (tap_share(grid) * FULL_SCALE($$DEPTH));
#else
  FOR_EACH_TAP(grid, i, j) sum += $sample_inside(CONTEXT, tap_at(grid, i, j).x, tap_at(grid, i, j).y);
  return sum * tap_share(grid);
#endif
}
#endif

// The same anywhere. `average_inside` needs a grid for which `holds` is true.
FUNCTION Pixel $average(CONTEXT_PARAMS, TapGrid grid) {
  if ($holds(CONTEXT, grid)) return $average_inside(CONTEXT, grid);
#if $BORDER == BORDER_CONSTANT
  if (taps_miss(grid, $$WIDTH, $$HEIGHT, 1.0f)) return PIXEL_OF($fill);
#endif
  Pixel sum = splat(0.0f);
  FOR_EACH_TAP(grid, i, j) sum += $sample(CONTEXT, tap_at(grid, i, j).x, tap_at(grid, i, j).y);
  return sum * tap_share(grid);
}
