// Samples, pixels and borders. A `depth`, `channels`, `width` or `border` argument is a constant, and folds away.
// A Pixel holds values in the image's own units; channels that the image lacks are 0. Of an S32 image it holds the
// integers' bits, so that moving it loses nothing.
// Words are a row's bytes as they lie in memory, and a span is a run of samples that fills whole words.
#define U8 0
#define U16 1
#define S16 2
#define F16 3
#define F32 4
#define BF16 5
#define S32 6
#define IS_FLOAT(depth) ((depth) == F16 || (depth) == F32 || (depth) == BF16)
#define SAMPLE_BYTES(depth) ((depth) == U8 ? 1 : (depth) == F32 || (depth) == S32 ? 4 : 2)
#define SAMPLES_PER_WORD(depth) (4 / SAMPLE_BYTES(depth))
#define FULL_SCALE(depth) \
  ((depth) == U8 ? 255.0f : (depth) == U16 ? 65535.0f : (depth) == S16 ? 32767.0f : (depth) == S32 ? 2147483647.0f : 1.0f)
#define DIVIDE_UP(a, b) (((a) + (b)-1) / (b))
#define ROUND_UP(a, b) (DIVIDE_UP(a, b) * (b))

FUNCTION float channel(Pixel p, int c) { return c == 0 ? p.x : c == 1 ? p.y : c == 2 ? p.z : p.w; }
FUNCTION Pixel with_channel(Pixel p, int c, float v) {
  return pixel(c == 0 ? v : p.x, c == 1 ? v : p.y, c == 2 ? v : p.z, c == 3 ? v : p.w);
}
// sum + weight * p, rounded once.
FUNCTION Pixel add_weighted(Pixel sum, float weight, Pixel p) { return fma(splat(weight), p, sum); }
#define PIXEL_OF(array) pixel((array)[0], (array)[1], (array)[2], (array)[3])
// The pixel whose channel `c` is the expression. Unlike arithmetic on whole Pixels, a CPU can do it for many at once.
#define EACH_CHANNEL(target, channels, expression) \
  UNROLL for (int c = 0; c < 4; ++c) target = with_channel(target, c, c < (channels) ? (expression) : 0.0f)

// Between floats and integers below 2^22 in magnitude, to nearest even. A GPU's own conversions are slower.
// A CPU's compiler drops the plain ones where they undo each other.
FUNCTION int small_to_int(float v) { return ON_CPU ? (int)rint(v) : (int)as_uint(v + 12582912.0f) - 0x4b400000; }
FUNCTION float int_to_small(int v) { return as_float(v + 0x4b400000) - 12582912.0f; }
FUNCTION uint level_to_byte(float v) { return (ON_CPU ? (uint)small_to_int(v) : as_uint(v + 8388608.0f)) & 255; }

// ---- One sample and its stored bits.
FUNCTION float from_bits(int depth, uint bits) {
  if (SAMPLE_BYTES(depth) == 4) return as_float(bits);
  if (depth == BF16) return as_float(bits << 16);
  if (depth == F16) return half_to_float(bits);
  return depth == S16 ? small_to_float(bits ^ 32768) - 32768.0f : small_to_float(bits);
}

// Integers round to nearest even and saturate; what is not a number becomes 0.
FUNCTION uint to_bits(int depth, float v) {
  if (SAMPLE_BYTES(depth) == 4) return as_uint(v);
  if (depth == BF16) return v == v ? (as_uint(v) + 0x7fff + (as_uint(v) >> 16 & 1)) >> 16 : 0x7fc0;
  if (depth == F16) return float_to_half(v);
  if (ON_CPU && depth != S16) return as_uint(fmin(fmax(v, 0.0f), FULL_SCALE(depth)) + 8388608.0f) & 65535;
  return clamp(round_to_int(v), depth == S16 ? -32768 : 0, (int)FULL_SCALE(depth)) & 65535;
}

// What a value becomes when it is stored.
FUNCTION float round_sample(int depth, float v) {
  if (depth == U8 || depth == U16) return fmin(fmax(v, 0.0f), FULL_SCALE(depth)) + 8388608.0f - 8388608.0f;
  return from_bits(depth, to_bits(depth, v));
}

FUNCTION Pixel round_pixel(int depth, int channels, Pixel p) {
  EACH_CHANNEL(p, channels, round_sample(depth, channel(p, c)));
  return p;
}

// For stages that take S32: a pixel's numbers, to the nearest float, and the pixel that holds such numbers.
FUNCTION Pixel numbers_in(int depth, Pixel p) {
  if (depth != S32) return p;
  EACH_CHANNEL(p, 4, (float)(int)as_uint(channel(p, c)));
  return p;
}
FUNCTION int saturate_to_int(float v) { return v >= 2147483648.0f ? 2147483647 : v == v ? (int)rint(fmax(v, -2147483648.0f)) : 0; }
FUNCTION Pixel holding(int depth, Pixel p) {
  if (depth != S32) return p;
  EACH_CHANNEL(p, 4, as_float((uint)saturate_to_int(channel(p, c))));
  return p;
}

// ---- Samples in words.
FUNCTION uint extract_bits(int depth, const uint* words, int i) {
  if (SAMPLE_BYTES(depth) == 4) return words[i];
  return depth == U8 ? words[i / 4] >> i % 4 * 8 & 255 : words[i / 2] >> i % 2 * 16 & 65535;
}

// Samples go in in order, from the first of a word.
FUNCTION void insert_bits(int depth, uint* words, int i, uint bits) {
  const int per_word = SAMPLES_PER_WORD(depth);
  words[i / per_word] = i % per_word == 0 ? bits : words[i / per_word] | bits << i % per_word * (32 / per_word);
}

FUNCTION float unpack(int depth, const uint* words, int i) {
  if (depth == U8) return byte_to_float(words[i / 4], i % 4);
  if (depth == U16) return short_to_float(words[i / 2], i % 2);
  return from_bits(depth, extract_bits(depth, words, i));
}

FUNCTION Pixel unpack_pixel(int depth, int channels, const uint* words, int i) {
  Pixel p = splat(0.0f);
  EACH_CHANNEL(p, channels, unpack(depth, words, i * channels + c));
  return p;
}

FUNCTION void put_pixel(int channels, float* samples, int i, Pixel p) {
  UNROLL for (int c = 0; c < 4; ++c) if (c < channels) samples[i * channels + c] = channel(p, c);
}

FUNCTION uint pack_word(int depth, const float* v) {
  if (depth == U8) return pack_bytes(round_to_int(v[0]), round_to_int(v[1]), round_to_int(v[2]), round_to_int(v[3]));
  return SAMPLE_BYTES(depth) == 4 ? as_uint(v[0]) : to_bits(depth, v[0]) | to_bits(depth, v[1]) << 16;
}

#define PACK(depth, words, samples, count) \
  UNROLL for (int w_ = 0; w_ < (count); ++w_)(words)[w_] = pack_word(depth, (samples) + w_ * SAMPLES_PER_WORD(depth))

// Drops `bytes` from the front of the words, so that a loop can take them in turn without indexing registers.
#define DROP_BYTES(words, count, bytes)                                                                  \
  UNROLL for (int w_ = 0; w_ < (count); ++w_)(words)[w_] = shift_pair(                                   \
      (words)[min(w_ + (bytes) / 4, (count)-1)], (words)[min(w_ + (bytes) / 4 + 1, (count)-1)], (bytes) % 4 * 8)

// ---- Words in memory, moved 1, 2 or 4 at a time. `space` is `global` or `shared`.
#define VECTOR_WORDS(count, alignment) ((count) % 4 == 0 && (alignment) >= 16 ? 4 : (count) % 2 == 0 && (alignment) >= 8 ? 2 : 1)
#define MEMORY_FUNCTIONS(space, SPACE)                                                       \
  FUNCTION void load_##space(uint* words, SPACE const uint* from, int width) {               \
    if (width == 4) {                                                                        \
      const uint4 v = *(SPACE const uint4*)from;                                             \
      words[0] = v.x, words[1] = v.y, words[2] = v.z, words[3] = v.w;                        \
    } else if (width == 2) {                                                                 \
      const uint2 v = *(SPACE const uint2*)from;                                             \
      words[0] = v.x, words[1] = v.y;                                                        \
    } else {                                                                                 \
      words[0] = *from;                                                                      \
    }                                                                                        \
  }                                                                                          \
  FUNCTION void store_##space(const uint* words, SPACE uint* to, int width) {                \
    if (width == 4) {                                                                        \
      uint4 v;                                                                               \
      v.x = words[0], v.y = words[1], v.z = words[2], v.w = words[3];                        \
      *(SPACE uint4*)to = v;                                                                 \
    } else if (width == 2) {                                                                 \
      uint2 v;                                                                               \
      v.x = words[0], v.y = words[1];                                                        \
      *(SPACE uint2*)to = v;                                                                 \
    } else {                                                                                 \
      *to = words[0];                                                                        \
    }                                                                                        \
  }                                                                                          \
  FUNCTION uint load_##space##_bits(int depth, SPACE const uchar* row, int i) {              \
    return depth == U8 ? row[i] : SAMPLE_BYTES(depth) == 4 ? ((SPACE const uint*)row)[i] : ((SPACE const ushort*)row)[i]; \
  }                                                                                          \
  FUNCTION void store_##space##_bits(int depth, SPACE uchar* row, int i, uint bits) {        \
    if (depth == U8) row[i] = bits;                                                          \
    else if (SAMPLE_BYTES(depth) == 4) ((SPACE uint*)row)[i] = bits;                         \
    else ((SPACE ushort*)row)[i] = bits;                                                     \
  }
MEMORY_FUNCTIONS(global, GLOBAL)
MEMORY_FUNCTIONS(shared, SHARED)

#define MOVE_WORDS(function, words, pointer, count, alignment)                  \
  UNROLL for (int w_ = 0; w_ < (count); w_ += VECTOR_WORDS(count, alignment)) \
      function((words) + w_, (pointer) + w_, VECTOR_WORDS(count, alignment))

#if !ASYNC_COPIES
FUNCTION void finish_copies() {}
#endif

// ---- Borders.
#define BORDER_REFLECT101 0
#define BORDER_REFLECT 1
#define BORDER_REPLICATE 2
#define BORDER_WRAP 3
#define BORDER_CONSTANT 4

// The index in [0, n) that stands for `i`. For a constant border, the nearest.
FUNCTION int border_index(int border, int i, int n) {
  if (border == BORDER_REPLICATE || border == BORDER_CONSTANT) return clamp(i, 0, n - 1);
  if ((uint)i < (uint)n) return i;
  const int period = border == BORDER_WRAP ? n : border == BORDER_REFLECT ? 2 * n : max(2 * n - 2, 1);
  if (i < -period || i >= period) i %= period;
  if (i < 0) i += period;
  return i < n ? i : period - i - (border == BORDER_REFLECT);
}
