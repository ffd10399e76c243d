// Loads a span of a pointwise stage's result from the same pixels of its inputs.
FUNCTION void $load(CONTEXT_PARAMS, int s, int y, uint* words) {
  const int x = (uint)s / $$CHANNELS;
  $LOAD_INPUTS;
  float samples[$SPAN];
  UNROLL for (int i = 0; i < $SPAN / $$CHANNELS; ++i) put_pixel($$CHANNELS, samples, i, $$pixel(CONTEXT, $INPUTS));
  PACK($$DEPTH, words, samples, $WORDS);
}
