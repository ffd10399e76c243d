// Interpolates in a colour cube. A node is four floats or, if PACKED, a word of 11, 11 and 10 bits, which keeps a cube
// of 33 in a GPU's first cache. Each field is read as the top of a mantissa, so from 1 to 2.
FUNCTION Pixel $node(CONTEXT_PARAMS, int index) {
#if PACKED
  const uint word = $nodes[index];
  return pixel(as_float(word << 12 & 0x7ff000 | 0x3f800000), as_float(word << 1 & 0x7ff000 | 0x3f800000),
               as_float(word >> 9 & 0x7fe000 | 0x3f800000), 0.0f);
#else
  uint words[4];
  load_global(words, (GLOBAL const uint*)$nodes + 4 * index, 4);
  return unpack_pixel(F32, 3, words, 0);
#endif
}

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  const float side = (float)$side;
  const Pixel place = fmin(fmax(fma(value, PIXEL_OF($scale), PIXEL_OF($offset)), 0.0f), side - 1.0f);
  const Pixel cell = fmin(floor(place), side - 2.0f), t = place - cell;
  const int first = (int)fma(fma(cell.z, side, cell.y), side, cell.x);
  const int green = $side, blue = $side * $side;
#if TETRAHEDRAL
  // From the first corner to the last, along the axes in the order of their fractions.
  const float most = fmax(fmax(t.x, t.y), t.z), least = fmin(fmin(t.x, t.y), t.z);
  const float middle = fmax(fmin(t.x, t.y), fmin(fmax(t.x, t.y), t.z));
  const int last = first + 1 + green + blue;
  Pixel sum = $node(CONTEXT, first) * (1.0f - most);
  sum = add_weighted(sum, most - middle, $node(CONTEXT, first + (t.x == most ? 1 : t.y == most ? green : blue)));
  sum = add_weighted(sum, middle - least, $node(CONTEXT, last - (t.z == least ? blue : t.y == least ? green : 1)));
  sum = add_weighted(sum, least, $node(CONTEXT, last));
#else
  const Pixel rest = 1.0f - t;
  Pixel sum = splat(0.0f);
  UNROLL for (int i = 0; i < 8; ++i) {
    const float weight = (i & 4 ? t.z : rest.z) * (i & 2 ? t.y : rest.y) * (i & 1 ? t.x : rest.x);
    sum = add_weighted(sum, weight, $node(CONTEXT, first + (i & 4 ? blue : 0) + (i & 2 ? green : 0) + (i & 1)));
  }
#endif
  const Pixel colour = fma(sum, PIXEL_OF($gain), PIXEL_OF($bias));
  return with_channel(colour, 3, value.w * (FULL_SCALE(DST_DEPTH) / FULL_SCALE(SRC_DEPTH)));
}
