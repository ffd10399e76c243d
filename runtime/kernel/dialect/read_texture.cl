// Reads a stored image through the texture unit. A three-channel pixel is three one-channel texels.
#define $TEXEL_CHANNELS ($CHANNELS == 3 ? 1 : $CHANNELS)

// Gives the stored bits of each sample in texel `t` of a row.
FUNCTION void $fetch(CONTEXT_PARAMS, int t, int y, uint* bits) {
#if $TEXEL_ROW
  const int index = (int)$PLACE.offset + y * $PLACE.pitch + t;
#else
  t += $PLACE.x;
  y += $PLACE.y;
#endif
#if $DEPTH >= F16 || $FILTERED || $NORMALIZED
#if $FILTERED
  const Pixel v = fetch_filtered($MEMORY, t + 0.5f, y + 0.5f);
#elif $TEXEL_ROW
  const Pixel v = read_imagef($MEMORY, index);
#else
  const Pixel v = fetch_float($MEMORY, t, y);
#endif
  UNROLL for (int c = 0; c < 4; ++c) bits[c] = to_bits($DEPTH, $DEPTH >= F16 ? channel(v, c) : channel(v, c) * FULL_SCALE($DEPTH));
#else
#if $TEXEL_ROW && $DEPTH == S16
  const uint4 v = as_uint4(read_imagei($MEMORY, index)) & 65535;
#elif $TEXEL_ROW
  const uint4 v = read_imageui($MEMORY, index);
#elif $DEPTH == S16
  uint4 v = fetch_signed($MEMORY, t, y);
  v.x &= 65535, v.y &= 65535, v.z &= 65535, v.w &= 65535;
#else
  const uint4 v = fetch_unsigned($MEMORY, t, y);
#endif
  bits[0] = v.x, bits[1] = v.y, bits[2] = v.z, bits[3] = v.w;
#endif
}

FUNCTION Pixel $read(CONTEXT_PARAMS, int x, int y) {
  uint bits[4 + 2];
  UNROLL for (int t = 0; t < $CHANNELS / $TEXEL_CHANNELS; ++t) $fetch(CONTEXT, x * ($CHANNELS / $TEXEL_CHANNELS) + t, y, bits + t);
  Pixel p = splat(0.0f);
  EACH_CHANNEL(p, $CHANNELS, from_bits($DEPTH, bits[c]));
  return p;
}
