// Reads a stored image with plain loads.
FUNCTION GLOBAL const uchar* $row(CONTEXT_PARAMS, int y) { return $MEMORY + $PLACE.offset + (long)y * $PLACE.pitch; }

#define $PIXEL_BYTES ($CHANNELS * SAMPLE_BYTES($DEPTH))

FUNCTION Pixel $read(CONTEXT_PARAMS, int x, int y) {
  GLOBAL const uchar* row = $row(CONTEXT, y);
#if !ON_CPU && !$PLANAR && $PIXEL_BYTES % 4 == 0 && $ALIGNMENT >= 4
  uint words[$PIXEL_BYTES / 4];
  MOVE_WORDS(load_global, words, (GLOBAL const uint*)(row + x * $PIXEL_BYTES), $PIXEL_BYTES / 4, $ALIGNMENT);
  return unpack_pixel($DEPTH, $CHANNELS, words, 0);
#else
  Pixel p = splat(0.0f);
  row += x * ($PLANAR ? SAMPLE_BYTES($DEPTH) : $PIXEL_BYTES);
  EACH_CHANNEL(p, $CHANNELS, from_bits($DEPTH, load_global_bits($DEPTH, row + ($PLANAR ? c * $PLACE.plane_pitch : 0), $PLANAR ? 0 : c)));
  return p;
#endif
}
