// Brings every node near its root. Without seeds, it also numbers the roots of its row, and counts them.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  OWN_WORD();
  uint roots = 0;
  EACH_RUN(word, bits) {
    int kind;
    const int root = $root(CONTEXT, node, &kind);
    if (root == node) roots |= 1u << (node & 15);
    if (root != node) $PARENT(node) = root;
  }
#if SRC_CHANNELS == 1
  long total;
  int place = (int)group_prefix(ones_in(roots), &total, shared);
  for (; roots != 0; roots &= roots - 1, ++place) $PARENT(word * 16 + lowest_bit(roots)) = ~place;
  if (THREAD == 0) ((GLOBAL int*)dst_row(GROUP_X))[ROOTS_BEFORE] = (int)total;
#endif
}
