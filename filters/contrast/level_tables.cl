// A group turns a row of counts into the levels that equalize them. A thread has $OWN levels in a row.
#define $LEVELS (DST_DEPTH == U8 ? 256 : 65536)
#define $OWN ($LEVELS / THREADS)
#define $COUNT(level) whole_in(src_read(level, row))

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int row = min(GROUP_Y, DST_HEIGHT - 1), first = THREAD * $OWN;
  long total;
#if CLIPS
  int kept = 0, cut = 0;
  for (int level = first; level < first + $OWN; ++level) {
    kept += min($COUNT(level), $limit);
    cut += max($COUNT(level) - $limit, 0);
  }
  int sum = (int)group_prefix(cut * 0x100000000L + kept, &total, shared);
  // What was cut is shared among all levels, and the remainder among evenly spaced ones.
  const int share = (int)(total >> 32) / $LEVELS, remainder = (int)(total >> 32) % $LEVELS, step = $LEVELS / max(remainder, 1);
  for (int level = first; level < first + $OWN; ++level) {
    sum += min($COUNT(level), $limit);
    dst_write(level, row, splat((float)(sum + share * (level + 1) + min(level / step + 1, remainder)) * $scale));
  }
#else
  int sum = 0;
  long darkest = 0;  // The lowest level that occurs, turned round, above its count.
  for (int level = first; level < first + $OWN; ++level) {
    sum += $COUNT(level);
    if ($COUNT(level) > 0) darkest = larger(darkest, ($LEVELS - level) * 0x100000000L + $COUNT(level));
  }
  const int black = (int)group_max(darkest, shared);
  sum = (int)group_prefix(sum, &total, shared) - black;
  const float scale = (float)((Real)($LEVELS - 1) / (float)((int)total - black));
  for (int level = first; level < first + $OWN; ++level) {
    sum += $COUNT(level);
    dst_write(level, row, splat(total == black ? (float)level : (float)sum * scale));
  }
#endif
}
