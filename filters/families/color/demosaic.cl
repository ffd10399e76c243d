// Bilinear demosaicing. In the variant, a group copies a tile to shared memory, and each thread gives a run of several
// rows. It is the default everywhere, since it loads each sample once where `$pixel` loads it nine times.

// Red lies where the column's parity is RED_X and the row's RED_Y.
// The colours of a site, from its own sample and the sums of its neighbours beside, above and below, and at the corners.
FUNCTION Pixel $colours(bool red_row, bool red_column, float own, float beside, float upright, float corners) {
  const float nudge = IS_FLOAT(SRC_DEPTH) || DST_CHANNELS == 1 ? 0.0f : 0.125f;  // Makes halves round up.
  const bool green = red_row != red_column;
  const float of_row = green ? fma(beside, 0.5f, nudge) : own;
  const float other = green ? fma(upright, 0.5f, nudge) : fma(corners, 0.25f, nudge);
  const Pixel rgb = pixel(red_row ? of_row : other, green ? own : fma(beside + upright, 0.25f, nudge),
                          red_row ? other : of_row, FULL_SCALE(SRC_DEPTH));
  if (DST_CHANNELS == 1) return splat(fma(rgb.x, 0.299f, fma(rgb.y, 0.587f, rgb.z * 0.114f)));
  return reversed_if(BLUE_FIRST, rgb);
}

// The outermost pixels repeat their neighbours, if there are any in between.
FUNCTION int $inward(int i, int length) { return length < 3 ? i : clamp(i, 1, length - 2); }

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  x = $inward(x, SRC_WIDTH);
  y = $inward(y, SRC_HEIGHT);
  float upright[3];
  UNROLL for (int i = 0; i < 3; ++i) upright[i] = src_at(x + i - 1, y - 1).x + src_at(x + i - 1, y + 1).x;
  return $colours((y & 1) == RED_Y, (x & 1) == RED_X, src_read(x, y).x, src_at(x - 1, y).x + src_at(x + 1, y).x,
                  upright[1], upright[0] + upright[2]);
}

#ifdef ACROSS
// Each thread gives a run of pixels in each of ROWS rows, from a tile that starts two rows above the group's.
FUNCTION void $run(CONTEXT_PARAMS, bool red_row, int x, int y, const float* middle, const float* upright) {
  float samples[DST_SPAN];
  UNROLL for (int i = 0; i < PIXELS; ++i) {
    put_pixel(DST_CHANNELS, samples, i,
              $colours(red_row, i % 2 == RED_X, middle[i + 1], middle[i] + middle[i + 2], upright[i + 1], upright[i] + upright[i + 2]));
  }
  UNROLL for (int c = 0; c < DST_CHANNELS; ++c) samples[c] = x == 0 && SRC_WIDTH > 2 ? samples[DST_CHANNELS + c] : samples[c];
  dst_store(x * DST_CHANNELS, y, samples);
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int left = GROUP_X * ACROSS * PIXELS, top = GROUP_Y * (THREADS / ACROSS) * ROWS;
  src_load_tile(shared, left - SRC_PAD, top - 2);
  BARRIER();
  const int run = (uint)THREAD % ACROSS, x = left + run * PIXELS, first = top + (uint)THREAD / ACROSS * ROWS;
  if (x >= DST_WIDTH) return;
  NO_UNROLL for (int y = first; y < min(first + ROWS, DST_HEIGHT); ++y) {
    const int centre = $inward(y, SRC_HEIGHT);
    LOAD_WINDOW(above, SRC, shared, run, centre - top + 1);
    LOAD_WINDOW(own, SRC, shared, run, centre - top + 2);
    LOAD_WINDOW(below, SRC, shared, run, centre - top + 3);
    float middle[PIXELS + 2], upright[PIXELS + 2];
    UNROLL for (int i = 0; i < PIXELS + 2; ++i) {
      middle[i] = WINDOW_SAMPLE(own, SRC, i);
      upright[i] = WINDOW_SAMPLE(above, SRC, i) + WINDOW_SAMPLE(below, SRC, i);
    }
    if ((centre & 1) == RED_Y) {
      $run(CONTEXT, true, x, y, middle, upright);
    } else {
      $run(CONTEXT, false, x, y, middle, upright);
    }
    if (x + PIXELS >= DST_WIDTH) dst_write(DST_WIDTH - 1, y, $pixel(CONTEXT, DST_WIDTH - 1, y));
  }
}
#endif
