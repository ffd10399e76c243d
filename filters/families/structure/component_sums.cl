// Adds each run to its label's sums. A group gathers them in shared memory first, for the labels that get a place there.
#define $ADD_FIELDS(FIELD, sums)                                                                  \
  UNROLL for (int k = 0; k < AREA; ++k) atomic_max(FIELD(k), (sums)[k]);                          \
  atomic_add(FIELD(AREA), (sums)[AREA]);                                                          \
  UNROLL for (int k = WIDE_X; k <= WIDE_Y; k += 2) {                                              \
    const uint high = (sums)[k + 1] + (atomic_add(FIELD(k), (sums)[k]) > ~(sums)[k] ? 1u : 0u);   \
    if (high != 0) atomic_add(FIELD(k + 1), high);                                                \
  }
#define $RESULT_FIELD(k) ((GLOBAL uint*)dst_row(k) + label)
#define $CACHED_FIELD(k) (cache + ((k) + 1) * CACHED + place)

FUNCTION void $add_to_result(CONTEXT_PARAMS, uint label, const uint* sums) { $ADD_FIELDS($RESULT_FIELD, sums) }

// Some pixels of the word at column x.
FUNCTION void $add(CONTEXT_PARAMS, SHARED uint* cache, uint label, uint pixels, int x, int y) {
  if (pixels == 0 || label >= (uint)DST_WIDTH) return;
  const int area = ones_in(pixels);
  const long down = (long)y * area;
  const long across = (long)x * area + ones_in(pixels & 0xaaaaaaaau) + 2 * ones_in(pixels & 0xccccccccu) +
                      4 * ones_in(pixels & 0xf0f0f0f0u) + 8 * ones_in(pixels & 0xff00ff00u) + 16 * ones_in(pixels >> 16);
  const uint sums[COMPONENT_FIELDS] = {~(uint)(x + lowest_bit(pixels)), ~(uint)y, (uint)(x + highest_bit(pixels) + 1), (uint)(y + 1),
                                       (uint)area, (uint)across, (uint)(across >> 32), (uint)down, (uint)(down >> 32)};
  // The cache's first row has one more than the label that holds each place.
  const uint place = label % CACHED, holder = atomic_cmpxchg(cache + place, 0u, label + 1);
  if (holder == 0 || holder == label + 1) {
    $ADD_FIELDS($CACHED_FIELD, sums)
  } else {
    $add_to_result(CONTEXT, label, sums);
  }
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* cache) {
  for (int i = THREAD; i < (COMPONENT_FIELDS + 1) * CACHED; i += THREADS) cache[i] = 0;
  BARRIER();
  OWN_WORD();
  if (y < SRC_HEIGHT) $add(CONTEXT, cache, 0, ~bits & ~0u >> max(x * 32 + 32 - IMAGE_WIDTH, 0), x * 32, y);
  EACH_RUN(word, bits) $add(CONTEXT, cache, $label(CONTEXT, node), run, x * 32, y);
  BARRIER();
  const int place = THREAD;
  if (place < CACHED && cache[place] != 0) {
    uint sums[COMPONENT_FIELDS];
    UNROLL for (int k = 0; k < COMPONENT_FIELDS; ++k) sums[k] = *$CACHED_FIELD(k);
    $add_to_result(CONTEXT, cache[place] - 1, sums);
  }
}
