// A pixel's bytes in one word, and `sum` plus the squared differences of two such words.
FUNCTION uint word_of_bytes(Pixel p) { return pack_bytes((int)p.x, (int)p.y, (int)p.z, (int)p.w); }

FUNCTION uint add_squared_distance(int channels, uint sum, uint a, uint b) {
#if INLINE_PTX
  asm("{ .reg .u32 d; vabsdiff4.u32.u32.u32 d, %1, %2, %3; dp4a.u32.u32 %0, d, d, %0; }" : "+r"(sum) : "r"(a), "r"(b), "r"(0));
#else
  UNROLL for (int c = 0; c < 4; ++c) {
    const int difference = channels == 1 ? (int)(a - b) : (int)(a >> 8 * c & 255) - (int)(b >> 8 * c & 255);
    if (c < channels) sum += difference * difference;
  }
#endif
  return sum;
}
