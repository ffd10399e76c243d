// Antialiasing: the part of an input that one pixel of the result covers, and the taps that average it.

// A parallelogram: its centre, and how far that moves for one pixel across the result and for one down.
typedef struct {
  float x, y, across_x, across_y, down_x, down_y;
} Footprint;

// Counts are floats, since conversions are slow.
typedef struct {
  float columns, rows;
  float spread;  // The share of the footprint's sides that the taps cover.
  bool sparse;   // They are too few to meet every pixel.
} TapCounts;

// Taps in rows and columns. None is further than `reach` from the centre, which is `steps.x, steps.y`.
typedef struct {
  Footprint steps;
  float columns, rows, reach_x, reach_y;
  bool sparse;
} TapGrid;

typedef struct {
  float x, y;
} Tap;

// These bound a pixel's cost, near a horizon or a pole too.
#define MOST_TAPS 1024.0f
#define MOST_TAPS_IN_LINE 256.0f
// Averaging fades in between these sides, so that no edge shows where a warp starts to shrink. The first is beyond the
// noise in a map of 32nds.
#define FADE_START (33.0f / 32.0f)
#define FADE_END (35.0f / 32.0f)

FUNCTION float squared_length(float x, float y) { return fma(x, x, y * y); }

// Sides that are huge or not numbers say nothing, and count as not shrinking.
FUNCTION bool shrinks(Footprint f) {
  const float across = squared_length(f.across_x, f.across_y), down = squared_length(f.down_x, f.down_y);
  return (fmax(across, down) > FADE_START * FADE_START) & (across + down < 1e30f);
}

// At least 1.
FUNCTION float side_length(float x, float y) {
  const float squared = fmax(squared_length(x, y), 1.0f);
  return squared * fast_inverse_root(squared);
}

// ceil(length + 1/4). Taps a whole pixel apart can all land on pixels' centres, which costs detailed photos 10 dB.
FUNCTION float taps_along(float length) { return length + 0.75f + 8388608.0f - 8388608.0f; }

// `most` is from 32 to MOST_TAPS.
FUNCTION TapCounts count_taps(Footprint f, float most) {
  TapCounts counts = {1.0f, 1.0f, 0.0f, false};
  if (!shrinks(f)) return counts;
  const float across = side_length(f.across_x, f.across_y), down = side_length(f.down_x, f.down_y);
  counts.columns = taps_along(across);
  counts.rows = taps_along(down);
  counts.spread = fmin((fmax(across, down) - FADE_START) * (1.0f / (FADE_END - FADE_START)), 1.0f);
  counts.sparse = (counts.columns * counts.rows > most) | (fmax(counts.columns, counts.rows) > MOST_TAPS_IN_LINE);
  if (counts.sparse) {
    const float columns = fmin(counts.columns, MOST_TAPS_IN_LINE), rows = fmin(counts.rows, MOST_TAPS_IN_LINE);
    const float kept = fmin(fast_inverse_root(columns * rows * fast_reciprocal(most)), 1.0f);
    counts.columns = floor(clamp(fma(columns, kept, 0.01f), 2.0f, 0.5f * most));
    counts.rows = floor(clamp(fma(rows, kept, 0.01f), 2.0f, 0.5f * most));
  }
  return counts;
}

// n taps that are 1/n apart blur less than the area that they stand for, so the steps are slightly wider. The grid is
// also tilted a little, which keeps it out of step with the pixels of an upright warp.
FUNCTION TapGrid lay_taps(TapCounts counts, Footprint f) {
  const float per_column = fast_inverse_root(fma(counts.columns, counts.columns, -0.35f));
  const float per_row = fast_inverse_root(fma(counts.rows, counts.rows, -0.35f));
  const float tilt = 0.4f * fmin(per_column, per_row), across = counts.spread * per_column, down = counts.spread * per_row;
  const Footprint steps = {f.x, f.y, fma(-tilt, f.down_x, f.across_x) * across, fma(-tilt, f.down_y, f.across_y) * across,
                           fma(tilt, f.across_x, f.down_x) * down, fma(tilt, f.across_y, f.down_y) * down};
  const float inset = counts.sparse ? 0.0f : -0.5f;
  const float columns = fma(counts.columns, 0.5f, inset), rows = fma(counts.rows, 0.5f, inset);
  const TapGrid grid = {steps, counts.columns, counts.rows, fma(columns, fabs(steps.across_x), rows * fabs(steps.down_x)),
                        fma(columns, fabs(steps.across_y), rows * fabs(steps.down_y)), counts.sparse};
  return grid;
}

FUNCTION TapGrid tap_grid(Footprint f) { return lay_taps(count_taps(f, MOST_TAPS), f); }

FUNCTION Tap centre_of(Footprint f) {
  const Tap centre = {f.x, f.y};
  return centre;
}

// A grid whose centre and reach take in its copies around four centres.
FUNCTION TapGrid around_quad(TapGrid g, const Tap* centres) {
  g.steps.x = 0.25f * (centres[0].x + centres[1].x + centres[2].x + centres[3].x);
  g.steps.y = 0.25f * (centres[0].y + centres[1].y + centres[2].y + centres[3].y);
  float x = 0.0f, y = 0.0f;
  UNROLL for (int k = 0; k < 4; ++k) x = fmax(x, fabs(centres[k].x - g.steps.x)), y = fmax(y, fabs(centres[k].y - g.steps.y));
  g.reach_x += x;
  g.reach_y += y;
  return g;
}

// `i` and `j` count steps from the centre.
#define FOR_EACH_TAP(grid, i, j)                                                        \
  NO_UNROLL for (float j = fma((grid).rows, -0.5f, 0.5f); j < 0.5f * (grid).rows; ++j) \
  NO_UNROLL for (float i = fma((grid).columns, -0.5f, 0.5f); i < 0.5f * (grid).columns; ++i)

FUNCTION Tap tap_at(TapGrid g, float i, float j) {
  if (g.sparse) {
    // Each moves at random within its step, so that detail finer than the steps gives faint noise and no pattern.
    uint bits = (uint)(int)(2.0f * i) * 0x9e3779b1u + (uint)(int)(2.0f * j) * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0xc2b2ae3du;
    bits ^= bits >> 13;
    i += fma(small_to_float(bits & 65535), 1.0f / 65536.0f, -0.5f);
    j += fma(small_to_float(bits >> 16), 1.0f / 65536.0f, -0.5f);
  }
  const Tap tap = {fma(i, g.steps.across_x, fma(j, g.steps.down_x, g.steps.x)),
                   fma(i, g.steps.across_y, fma(j, g.steps.down_y, g.steps.y))};
  return tap;
}

// Whether a word can sum the taps of bytes, with weights of 16 bits.
FUNCTION bool is_few(TapGrid g) { return g.columns * g.rows <= 256.0f; }
FUNCTION float tap_share(TapGrid g) { return fast_reciprocal(g.columns * g.rows); }

// Whether all taps lie between 0 and these, with room for rounding.
FUNCTION bool taps_within(TapGrid g, float right, float bottom) {
  return (fabs(fma(right, -0.5f, g.steps.x)) + g.reach_x < fma(right, 0.499999f, -0.02f)) &
         (fabs(fma(bottom, -0.5f, g.steps.y)) + g.reach_y < fma(bottom, 0.499999f, -0.02f));
}

// Whether all taps lie more than `margin` beyond the pixels' centres, on one side of an image.
FUNCTION bool taps_miss(TapGrid g, int width, int height, float margin) {
  const float x = g.reach_x + margin, y = g.reach_y + margin;
  return !((g.steps.x >= -x) & (g.steps.y >= -y) & (g.steps.x - x <= width - 1.0f) & (g.steps.y - y <= height - 1.0f));
}
