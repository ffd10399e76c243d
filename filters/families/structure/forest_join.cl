// Unites each run with those that it touches on the left and above.
#define $BITS(inside, column, row) ((inside) ? as_uint(src_at(column, row).x) : 0u)

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  OWN_WORD();
  if (bits == 0) return;
  const int above = word - SRC_WIDTH;
  const uint left = $BITS(x > 0, x - 1, y), up = $BITS(y > 0, x, y - 1), up_left = $BITS(x > 0 && y > 0, x - 1, y - 1);
  const uint up_right = $BITS(DIAGONAL && x + 1 < SRC_WIDTH && y > 0, x + 1, y - 1);

  EACH_RUN(word, bits) {
    uint touched = up & (DIAGONAL ? run | run << 1 | run >> 1 : run);
    // Where both rows go on from the left, they are united there.
    if (run & up & (left & up_left) >> 31) touched ^= lowest_run(touched);
    for (; touched != 0; touched ^= lowest_run(touched)) $unite(CONTEXT, node, node_at(above, up, lowest_bit(touched)));
  }
  if (bits & left >> 31) {
    $unite(CONTEXT, word * 16, node_at(word - 1, left, 31));
  } else if (DIAGONAL && (bits & ~up & up_left >> 31)) {
    $unite(CONTEXT, word * 16, node_at(above - 1, up_left, 31));
  }
  if ((bits & ~up) >> 31 & up_right) $unite(CONTEXT, node_at(word, bits, 31), (above + 1) * 16);
}
