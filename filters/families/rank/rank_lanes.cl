// For CPU devices: rows of keys, which are signed integers as wide as the samples and in their order.
#if SRC_DEPTH == U8
typedef char $Key;
#elif SAMPLE_BYTES(SRC_DEPTH) == 2
typedef short $Key;
#else
typedef int $Key;
#endif
#define $KEY_BITS (8 * SAMPLE_BYTES(SRC_DEPTH))
#define $LOWEST_KEY (($Key)(1u << ($KEY_BITS - 1)))
#define $KEY_LANES (VECTOR_BYTES / SAMPLE_BYTES(SRC_DEPTH))
typedef $Key __attribute__((ext_vector_type($KEY_LANES))) $Keys;
typedef $Keys __attribute__((aligned(1))) $LooseKeys;

#define $KEYS_AT(at) (*($LooseKeys*)(at))
#define $EACH(count) NO_UNROLL for (long s = 0; s < (count) * SRC_CHANNELS; s += $KEY_LANES)
// Whole vectors are read and written.
#define $LINE ROUND_UP((STRIP_WIDTH + WINDOW_WIDTH) * SRC_CHANNELS + $KEY_LANES, $KEY_LANES)

FUNCTION $Keys $lesser($Keys a, $Keys b) { return a < b ? a : b; }
FUNCTION $Keys $greater($Keys a, $Keys b) { return a > b ? a : b; }

// From stored bits to a key, and back.
FUNCTION $Key $flipped($Key bits) {
  if (IS_FLOAT(SRC_DEPTH)) return bits < 0 ? bits ^ ~$LOWEST_KEY : bits;
  return SRC_DEPTH == S16 ? bits : bits ^ $LOWEST_KEY;
}

// `nan` stands for what is not a number.
FUNCTION void $load_keys(CONTEXT_PARAMS, $Key* keys, int x, int count, int y, float nan) {
#if SRC_DEPTH == U8
  src_load_bytes((uchar*)keys, x, count, y);
  $EACH(count) $KEYS_AT(keys + s) ^= $LOWEST_KEY;
#else
  float line[$LINE];
  src_load_row(line, x, count, y);
  NO_UNROLL for (int i = 0; i < ROUND_UP(count * SRC_CHANNELS, $KEY_LANES); ++i) {
    keys[i] = $flipped(to_bits(SRC_DEPTH, !IS_FLOAT(SRC_DEPTH) || line[i] == line[i] ? line[i] : nan));
  }
#endif
  NO_UNROLL for (int s = 0; s < count * SRC_CHANNELS; s += 64 / SAMPLE_BYTES(SRC_DEPTH)) src_prefetch(x * SRC_CHANNELS + s, y + 1);
}

// It may change the keys.
FUNCTION void $store_keys(CONTEXT_PARAMS, $Key* keys, int x, int count, int y) {
#if SRC_DEPTH == U8
  $EACH(count) $KEYS_AT(keys + s) ^= $LOWEST_KEY;
  dst_store_bytes((const uchar*)keys, x, count, y);
#else
  float line[$LINE];
  NO_UNROLL for (int i = 0; i < ROUND_UP(count * SRC_CHANNELS, $KEY_LANES); ++i) {
    line[i] = from_bits(SRC_DEPTH, $flipped(keys[i]) & 0xffffffff >> (32 - $KEY_BITS));
  }
  dst_store_row(line, x, count, y);
#endif
  NO_UNROLL for (int s = 0; s < count * SRC_CHANNELS; s += 64 / SAMPLE_BYTES(SRC_DEPTH)) dst_prefetch(x * SRC_CHANNELS + s, y + 1);
}
