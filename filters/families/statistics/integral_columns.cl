// The sum of each column within each band.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int c = GROUP_X % SRC_CHANNELS, x = (GROUP_X / SRC_CHANNELS * THREADS + THREAD) * 4;
  if (x >= PADDED_WIDTH || GROUP_Y >= DST_HEIGHT) return;
  Sum terms[BAND][4];
  $load_band(CONTEXT, x, GROUP_Y, c, terms);
  UNROLL for (int i = 0; i < 4; ++i) {
    UNROLL for (int r = 1; r < BAND; ++r) terms[0][i] += terms[r][i];
    ((GLOBAL Sum*)dst_row(GROUP_Y))[c * PADDED_WIDTH + x + i] = terms[0][i];
  }
}
