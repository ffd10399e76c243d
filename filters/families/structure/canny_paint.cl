// Paints the runs whose trees have a seed.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  OWN_WORD();
  uint edges = 0;
  EACH_RUN(word, bits) edges |= (run & seeds) != 0 || $is_seeded(CONTEXT, node) ? run : 0u;
  UNROLL for (int first = 0; first < 32; first += 16) {
    uint words[4];
    // The product takes each of four bits to a byte of its own.
    UNROLL for (int w = 0; w < 4; ++w) words[w] = ((edges >> (first + 4 * w) & 15) * 0x00204081u & 0x01010101u) * 255;
    if (y < DST_HEIGHT && x * 32 + first < DST_WIDTH) dst_store_words(x * 32 + first, y, words);
  }
}
