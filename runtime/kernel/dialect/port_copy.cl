// Copies a span inside the image to shared memory. It may be under way until `finish_copies`.
#define $ASYNC (ASYNC_COPIES && $$FLAT && $$ALIGNMENT == 16 && $WORDS == 4)

FUNCTION void $copy(CONTEXT_PARAMS, int s, int y, SHARED uint* to) {
#if $ASYNC
  start_copy(to, $$row(CONTEXT, y) + s * SAMPLE_BYTES($$DEPTH));
#else
  uint words[$WORDS];
  $load(CONTEXT, s, y, words);
  MOVE_WORDS(store_shared, words, to, $WORDS, 16);
#endif
}
