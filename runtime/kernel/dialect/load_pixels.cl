// Loads a span of whole pixels one by one, unless a map only shifts them.
FUNCTION void $load(CONTEXT_PARAMS, int s, int y, uint* words) {
  const int x = (uint)s / $$CHANNELS;
#ifdef $LOAD_SHIFTED
  int from_x = x, from_y = y;
  if ($$shift(CONTEXT, &from_x, &from_y, $SPAN / $$CHANNELS)) {
    $LOAD_SHIFTED(CONTEXT, from_x * $SHIFTED_CHANNELS, from_y, words);
    return;
  }
#endif
  float samples[$SPAN];
  UNROLL for (int i = 0; i < $SPAN / $$CHANNELS; ++i) {
#ifdef $$EVALUATE
    put_pixel($$CHANNELS, samples, i, $$unrounded(CONTEXT, x + i, y));
#else
    put_pixel($$CHANNELS, samples, i, $$read(CONTEXT, x + i, y));
#endif
  }
  PACK($$DEPTH, words, samples, $WORDS);
}
