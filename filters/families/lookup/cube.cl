// Interpolates in a colour cube. A node is four floats or, if PACKED, a word of 11, 11 and 10 bits, which keeps a cube
// of 33 in shared memory. Each field is read as the top of a mantissa, so from 1 to 2.
// The variant wins on images that are large beside the copies of a packed cube, if no texture unit interpolates.
#ifdef SRC_SPAN
#define $Nodes SHARED const uint*
#else
#define $Nodes GLOBAL const uint*
#endif

FUNCTION Pixel $node($Nodes nodes, int index) {
#if PACKED
  const uint word = nodes[index];
  return pixel(as_float(word << 12 & 0x7ff000 | 0x3f800000), as_float(word << 1 & 0x7ff000 | 0x3f800000),
               as_float(word >> 9 & 0x7fe000 | 0x3f800000), 0.0f);
#else
  uint words[4];
  load_global(words, nodes + 4 * index, 4);
  return unpack_pixel(F32, 3, words, 0);
#endif
}

FUNCTION Pixel $graded(CONTEXT_PARAMS, $Nodes nodes, Pixel value) {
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
  Pixel sum = $node(nodes, first) * (1.0f - most);
  sum = add_weighted(sum, most - middle, $node(nodes, first + (t.x == most ? 1 : t.y == most ? green : blue)));
  sum = add_weighted(sum, middle - least, $node(nodes, last - (t.z == least ? blue : t.y == least ? green : 1)));
  sum = add_weighted(sum, least, $node(nodes, last));
#else
  const Pixel rest = 1.0f - t;
  Pixel sum = splat(0.0f);
  UNROLL for (int i = 0; i < 8; ++i) {
    const float weight = (i & 4 ? t.z : rest.z) * (i & 2 ? t.y : rest.y) * (i & 1 ? t.x : rest.x);
    sum = add_weighted(sum, weight, $node(nodes, first + (i & 4 ? blue : 0) + (i & 2 ? green : 0) + (i & 1)));
  }
#endif
  const Pixel colour = fma(sum, PIXEL_OF($gain), PIXEL_OF($bias));
  return with_channel(colour, 3, value.w * (FULL_SCALE(DST_DEPTH) / FULL_SCALE(SRC_DEPTH)));
}

#ifdef SRC_SPAN
// A few groups each copy the packed cube into shared memory, which serves scattered reads faster than a cache does, and
// then work through the whole image, four pixels to a thread.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  for (int i = 4 * THREAD; i < $side * $side * $side; i += 4 * THREADS) {
    uint words[4];
    load_global(words, $nodes + i, 4);
    store_shared(words, shared + i, 4);
  }
  BARRIER();
  const uint across = DIVIDE_UP(DST_WIDTH, 4);
  NO_UNROLL for (uint item = GROUP_X * THREADS + THREAD; item < across * DST_HEIGHT; item += $groups * THREADS) {
    const int x = item % across * 4, y = item / across;
    if (x + 4 > DST_WIDTH) {
      NO_UNROLL for (int i = x; i < DST_WIDTH; ++i) dst_write(i, y, $graded(CONTEXT, shared, src_read(i, y)));
      continue;
    }
    uint words[SRC_WORDS];
    src_load(x * SRC_CHANNELS, y, words);
    float samples[DST_SPAN];
    UNROLL for (int i = 0; i < 4; ++i) {
      put_pixel(DST_CHANNELS, samples, i, $graded(CONTEXT, shared, unpack_pixel(SRC_DEPTH, SRC_CHANNELS, words, i)));
    }
    dst_store(x * DST_CHANNELS, y, samples);
  }
}
#else
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) { return $graded(CONTEXT, ($Nodes)$nodes, value); }
#endif
