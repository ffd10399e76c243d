// Writes the result into an array or an image. A three-channel pixel is three one-channel texels.
#define $TEXEL_CHANNELS ($CHANNELS == 3 ? 1 : $CHANNELS)
#define $TEXEL_BYTES ($TEXEL_CHANNELS * SAMPLE_BYTES($DEPTH))

// Stores texel `t` of a row from the front of the words.
FUNCTION void $store_texel(CONTEXT_PARAMS, int t, int y, const uint* words) {
  t += $PLACE.x;
  y += $PLACE.y;
#if CUDA
  store_surface($MEMORY, t * $TEXEL_BYTES, y, words, $TEXEL_BYTES);
#else
  const Pixel value = unpack_pixel($DEPTH, $TEXEL_CHANNELS, words, 0);
#if $DEPTH >= F16
  write_imagef($MEMORY, (int2)(t, y), value);
#elif $NORMALIZED
  write_imagef($MEMORY, (int2)(t, y), value / FULL_SCALE($DEPTH));
#elif $DEPTH == S16
  write_imagei($MEMORY, (int2)(t, y), convert_int4(value));
#else
  write_imageui($MEMORY, (int2)(t, y), convert_uint4(value));
#endif
#endif
}

FUNCTION void $write(CONTEXT_PARAMS, int x, int y, Pixel value) {
  UNROLL for (int t = 0; t < $CHANNELS / $TEXEL_CHANNELS; ++t) {
    uint words[4];
    UNROLL for (int c = 0; c < $TEXEL_CHANNELS; ++c) insert_bits($DEPTH, words, c, to_bits($DEPTH, channel(value, t + c)));
    $store_texel(CONTEXT, x * ($CHANNELS / $TEXEL_CHANNELS) + t, y, words);
  }
}

#if $SPAN
FUNCTION void $store(CONTEXT_PARAMS, int s, int y, const uint* words) {
  const int room = $WIDTH * $CHANNELS - s;
#if CUDA && $ALIGNMENT >= 4
  if (room >= $SPAN) {
    const int byte = $PLACE.x * $TEXEL_BYTES + s * SAMPLE_BYTES($DEPTH);
    UNROLL for (int w = 0; w < $WORDS; w += VECTOR_WORDS($WORDS, $ALIGNMENT)) {
      store_surface($MEMORY, byte + w * 4, y + $PLACE.y, words + w, VECTOR_WORDS($WORDS, $ALIGNMENT) * 4);
    }
    return;
  }
#endif
  uint rest[$WORDS];
  UNROLL for (int w = 0; w < $WORDS; ++w) rest[w] = words[w];
  NO_UNROLL for (int i = 0; i < min(room, $SPAN); i += $TEXEL_CHANNELS) {
    $store_texel(CONTEXT, (uint)(s + i) / $TEXEL_CHANNELS, y, rest);
    DROP_BYTES(rest, $WORDS, $TEXEL_BYTES);
  }
}
#endif
