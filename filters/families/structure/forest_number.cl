// One group turns each row's count of roots into that of the rows before.
#define $ROOTS(row) ((GLOBAL int*)dst_row(row))[ROOTS_BEFORE]

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int share = DIVIDE_UP(DST_HEIGHT, THREADS), first = THREAD * share, end = min(first + share, DST_HEIGHT);
  int sum = 0;
  for (int row = first; row < end; ++row) sum += $ROOTS(row);
  long total;
  sum = (int)group_prefix(sum, &total, shared);
  for (int row = first; row < end; ++row) {
    const int roots = $ROOTS(row);
    $ROOTS(row) = sum;
    sum += roots;
  }
  if (THREAD == 0) ((GLOBAL int*)dst_row(0))[ALL_ROOTS] = (int)total;
}
