// Passes pixels through a fused stage, rounded as if they had been stored, and on to the next sink.
FUNCTION void $write(CONTEXT_PARAMS, int x, int y, Pixel value) {
  value = round_pixel($DEPTH, $CHANNELS, value);
#if $POINTWISE
  $$write(CONTEXT, x, y, $STAGE(CONTEXT, $READ_INPUTS));
#else
  if ($STAGE(CONTEXT, &x, &y)) $$write(CONTEXT, x, y, value);
#endif
}

#if $SPAN
FUNCTION void $store(CONTEXT_PARAMS, int s, int y, const uint* words) {
  const int x = (uint)s / $CHANNELS;
#if $POINTWISE
  // A span that overhangs the row must not load its other inputs.
  if (!$SIDE_INPUTS || x + $SPAN / $CHANNELS <= $WIDTH) {
    $LOAD_INPUTS;
    float samples[$$SPAN];
    uint results[$$WORDS];
    UNROLL for (int i = 0; i < $SPAN / $CHANNELS; ++i) put_pixel($$CHANNELS, samples, i, $STAGE(CONTEXT, $INPUTS));
    PACK($$DEPTH, results, samples, $$WORDS);
    $$store(CONTEXT, x * $$CHANNELS, y, results);
    return;
  }
#endif
  uint rest[$WORDS];
  UNROLL for (int w = 0; w < $WORDS; ++w) rest[w] = words[w];
  NO_UNROLL for (int i = x; i < min(x + $SPAN / $CHANNELS, $WIDTH); ++i) {
    $write(CONTEXT, i, y, unpack_pixel($DEPTH, $CHANNELS, rest, 0));
    DROP_BYTES(rest, $WORDS, $CHANNELS * SAMPLE_BYTES($DEPTH));
  }
}
#endif
