// Loads the span that starts at sample `s`, texel by texel.
FUNCTION void $load(CONTEXT_PARAMS, int s, int y, uint* words) {
  const int first = (uint)s / $$TEXEL_CHANNELS;
  UNROLL for (int t = 0; t < $SPAN / $$TEXEL_CHANNELS; ++t) {
    uint bits[4];
    $$fetch(CONTEXT, first + t, y, bits);
    UNROLL for (int c = 0; c < $$TEXEL_CHANNELS; ++c) insert_bits($$DEPTH, words, t * $$TEXEL_CHANNELS + c, bits[c]);
  }
}
