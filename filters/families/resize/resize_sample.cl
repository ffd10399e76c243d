// Linear resizing by bilinear samples, which the texture unit can take. A thread gives four pixels in a row.
// It wins for four 8-bit channels, which one fetch or four loads give whole, unless it enlarges without a texture.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int x = (GROUP_X * ACROSS + (uint)THREAD % ACROSS) * 4, y = GROUP_Y * (THREADS / ACROSS) + (uint)THREAD / ACROSS;
  if (x >= DST_WIDTH || y >= DST_HEIGHT) return;
  float samples[DST_SPAN];
  UNROLL for (int i = 0; i < 4; ++i) {
    put_pixel(DST_CHANNELS, samples, i, src_sample(fma(x + i + 0.5f, $step_x, -0.5f), fma(y + 0.5f, $step_y, -0.5f)));
  }
  dst_store(x * DST_CHANNELS, y, samples);
}
