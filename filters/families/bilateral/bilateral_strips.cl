// For CPU devices: one thread walks down a strip, with a ring of lines in which each channel has a plane.
// It is a CPU's default up to a radius of 64, since loops along a plane become vector instructions.
#define $LINES (2 * RADIUS + 1)
#define $LENGTH (WIDTH + 2 * RADIUS)
// The image's planes, then the guide's. An integer image that guides itself needs no second set.
#define $GUIDE (JOINT || FLOATS ? SRC_CHANNELS : 0)

// For powers up to 0, good to 2e-7. The library's function is several times slower.
FUNCTION Lanes $power_of_two(Lanes power) {
  const Lanes bounded = power < -100.0f ? -100.0f : power;
  const Lanes shifted = bounded + 12582912.0f, f = bounded - (shifted - 12582912.0f);
  Lanes p = fma(f, (Lanes)1.3276471e-3f, (Lanes)9.6755413e-3f);
  p = fma(p, f, (Lanes)5.5507133e-2f);
  p = fma(p, f, (Lanes)2.4022120e-1f);
  p = fma(p, f, (Lanes)6.9314697e-1f);
  p = fma(p, f, (Lanes)1.0f) * as_float8(as_int8(shifted) + 127 << 23);
  return FLOATS ? (power < -100.0f ? 0.0f : p) : p;
}

FUNCTION void $load_planes(CONTEXT_PARAMS, float planes[][$LENGTH], int x, int count, int y, bool masked) {
  float line[$LENGTH * SRC_CHANNELS], guides[JOINT ? $LENGTH * GUIDES : 1];
  src_load_row(line, x, count, y);
#if JOINT
  guide_load_row(guides, x, count, y);
#endif
  for (int i = 0; i < count; ++i) {
    Pixel value = get_pixel(SRC_CHANNELS, line, i), guide = JOINT ? get_pixel(GUIDES, guides, i) : value;
    mask_neighbour(FLOATS && masked, &value, &guide);
    UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) planes[c][i] = channel(value, c);
    UNROLL for (int c = 0; c < GUIDES; ++c) if ($GUIDE) planes[$GUIDE + c][i] = channel(guide, c);
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = GROUP_X * WIDTH, top = GROUP_Y * HEIGHT, count = min(WIDTH, DST_WIDTH - x);
  const int length = ROUND_UP(count, LANES) + 2 * RADIUS;
  float ring[$LINES][$GUIDE + GUIDES][$LENGTH], unmasked[$GUIDE + GUIDES][$LENGTH], row[WIDTH * SRC_CHANNELS];
  for (int newest = 0; newest < min(HEIGHT, DST_HEIGHT - top) + 2 * RADIUS; ++newest) {
    $load_planes(CONTEXT, ring[newest % $LINES], x - RADIUS, length, top + newest - RADIUS, true);
    const int oldest = newest - 2 * RADIUS;
    if (oldest < 0) continue;
    if (FLOATS) $load_planes(CONTEXT, unmasked, x - RADIUS, length, top + oldest, false);
    float(*middle)[$LENGTH] = FLOATS ? unmasked : ring[(oldest + RADIUS) % $LINES];
    for (int i = RADIUS; i < RADIUS + count; i += LANES) {
      Lanes sums[SRC_CHANNELS], centre[GUIDES], total = 1.0f;
      UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) sums[c] = get_lanes(middle[c] + i);
      UNROLL for (int c = 0; c < GUIDES; ++c) centre[c] = get_lanes(middle[$GUIDE + c] + i);
      for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
        float(*planes)[$LENGTH] = ring[(oldest + RADIUS + dy) % $LINES];
        const int reach = $reaches[dy + RADIUS];
        for (int dx = -reach; dx <= reach; ++dx) {
          if ((dx | dy) == 0) continue;
          Lanes distance = fabs(centre[0] - get_lanes(planes[$GUIDE] + i + dx));
          UNROLL for (int c = 1; c < GUIDES; ++c) distance += fabs(centre[c] - get_lanes(planes[$GUIDE + c] + i + dx));
          distance *= $color;
          const Lanes weight = $power_of_two(fma(-distance, distance, (Lanes)$spaces[dx * dx + dy * dy]));
          UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) sums[c] = fma(weight, get_lanes(planes[c] + i + dx), sums[c]);
          total += weight;
        }
      }
      UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) {
        float results[LANES];
        put_lanes(results, sums[c] / total);
        UNROLL for (int lane = 0; lane < LANES; ++lane) row[(i - RADIUS + lane) * SRC_CHANNELS + c] = results[lane];
      }
    }
    dst_store_row(row, x, count, top + oldest);
  }
}
