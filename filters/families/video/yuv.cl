// 4:2:0 planes to colours. With THREE_PLANES, `chroma` holds U alone and `second_chroma` V.
// The variant is the default everywhere: it loads chroma once for two rows, and stores 16 bytes at a time.
FUNCTION Pixel $colour(CONTEXT_PARAMS, float luma, float first, float second) {
  const float middle = (FULL_SCALE(DST_DEPTH) + 1.0f) / 2.0f;
  const float u = (V_FIRST ? second : first) - middle, v = (V_FIRST ? first : second) - middle;
  // The chroma terms come first, since four pixels share them.
#if FIXED
  // OpenCV's 2^20ths.
  const int lit = max(small_to_int(luma) - 16, 0) * 1220542, whole_u = small_to_int(u), whole_v = small_to_int(v);
  const Pixel rgb = pixel(int_to_small(lit + (524288 + 1673527 * whole_v) >> 20),
                          int_to_small(lit + (524288 - 852492 * whole_v - 409993 * whole_u) >> 20),
                          int_to_small(lit + (524288 + 2116026 * whole_u) >> 20), 0.0f);
#else
  const Pixel tint = pixel(v * $red_v, fma(u, $green_u, v * $green_v), u * $blue_u, 0.0f);
  const Pixel rgb = add_weighted(tint, fmax(luma - $black, 0.0f), splat($luma_gain));
#endif
  return pixel(BLUE_FIRST ? rgb.z : rgb.x, rgb.y, BLUE_FIRST ? rgb.x : rgb.z,
               DST_CHANNELS == 4 ? FULL_SCALE(DST_DEPTH) : 0.0f);
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) {
  Pixel chroma = chroma_read(x >> 1, y >> 1);
#if THREE_PLANES
  chroma.y = second_chroma_read(x >> 1, y >> 1).x;
#endif
  return $colour(CONTEXT, luma_read(x, y).x, chroma.x, chroma.y);
}

#ifdef LUMA_SPAN
// Each thread gives a span of two rows.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = (GROUP_X * ACROSS + (uint)THREAD % ACROSS) * LUMA_SPAN;
  const int y = (GROUP_Y * (THREADS / ACROSS) + (uint)THREAD / ACROSS) * 2;
  if (x >= DST_WIDTH || y >= DST_HEIGHT) return;
  if (x + LUMA_SPAN > DST_WIDTH || y + 2 > DST_HEIGHT) {
    NO_UNROLL for (uint i = 0; i < 2 * LUMA_SPAN; ++i) {
      const int column = x + i / 2, row = y + i % 2;
      if (column < DST_WIDTH && row < DST_HEIGHT) dst_write(column, row, $pixel(CONTEXT, column, row));
    }
    return;
  }
  uint luma[2][LUMA_WORDS], chroma[CHROMA_WORDS];
  UNROLL for (int j = 0; j < 2; ++j) luma_load(x, y + j, luma[j]);
  chroma_load(x / 2 * CHROMA_CHANNELS, y / 2, chroma);
#if THREE_PLANES
  uint second_chroma[CHROMA_WORDS];
  second_chroma_load(x / 2, y / 2, second_chroma);
#endif
  UNROLL for (int j = 0; j < 2; ++j) {
    float samples[DST_SPAN];
    UNROLL for (int i = 0; i < LUMA_SPAN; ++i) {
      Pixel uv = unpack_pixel(DST_DEPTH, CHROMA_CHANNELS, chroma, i / 2);
#if THREE_PLANES
      uv.y = unpack(DST_DEPTH, second_chroma, i / 2);
#endif
      put_pixel(DST_CHANNELS, samples, i, $colour(CONTEXT, unpack(DST_DEPTH, luma[j], i), uv.x, uv.y));
    }
    dst_store(x * DST_CHANNELS, y + j, samples);
  }
}
#endif
