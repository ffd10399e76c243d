// A group turns a row of counts into the levels that equalize them. A thread has $OWN levels in a row. Where those are
// many, each thread is in a cache line of its own, so it takes them in runs.
#define $LEVELS (DST_DEPTH == U8 ? 256 : 65536)
#define $OWN ($LEVELS / THREADS)

FUNCTION void $load_run(CONTEXT_PARAMS, int level, int row, int* counts) {
#if RUN > 1
  uint words[RUN];
  src_load(level, row, words);
  UNROLL for (int i = 0; i < RUN; ++i) counts[i] = words[i];
#else
  counts[0] = whole_in(src_read(level, row));
#endif
}

FUNCTION void $store_run(CONTEXT_PARAMS, int level, int row, const float* levels) {
#if RUN > 1
  dst_store(level, row, levels);
#else
  dst_write(level, row, splat(levels[0]));
#endif
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int row = min(GROUP_Y, DST_HEIGHT - 1), first = THREAD * $OWN;
  int counts[RUN];
  float levels[RUN];
  long total;
#if CLIPS
  int kept = 0, cut = 0;
  for (int run = first; run < first + $OWN; run += RUN) {
    $load_run(CONTEXT, run, row, counts);
    UNROLL for (int i = 0; i < RUN; ++i) kept += min(counts[i], $limit), cut += max(counts[i] - $limit, 0);
  }
  int sum = (int)group_prefix(cut * 0x100000000L + kept, &total, shared);
  // What was cut is shared among all levels, and the remainder among evenly spaced ones.
  const int share = (int)(total >> 32) / $LEVELS, remainder = (int)(total >> 32) % $LEVELS, step = $LEVELS / max(remainder, 1);
  for (int run = first; run < first + $OWN; run += RUN) {
    $load_run(CONTEXT, run, row, counts);
    UNROLL for (int i = 0; i < RUN; ++i) {
      sum += min(counts[i], $limit);
      levels[i] = (float)(sum + share * (run + i + 1) + min((run + i) / step + 1, remainder)) * $scale;
    }
    $store_run(CONTEXT, run, row, levels);
  }
#else
  int sum = 0;
  long darkest = 0;  // The lowest level that occurs, turned round, above its count.
  for (int run = first; run < first + $OWN; run += RUN) {
    $load_run(CONTEXT, run, row, counts);
    UNROLL for (int i = 0; i < RUN; ++i) {
      sum += counts[i];
      if (counts[i] > 0) darkest = larger(darkest, ($LEVELS - run - i) * 0x100000000L + counts[i]);
    }
  }
  const int black = (int)group_max(darkest, shared);
  sum = (int)group_prefix(sum, &total, shared) - black;
  const float scale = (float)((Real)($LEVELS - 1) / (float)((int)total - black));
  for (int run = first; run < first + $OWN; run += RUN) {
    $load_run(CONTEXT, run, row, counts);
    UNROLL for (int i = 0; i < RUN; ++i) levels[i] = total == black ? (float)(run + i) : (float)(sum += counts[i]) * scale;
    $store_run(CONTEXT, run, row, levels);
  }
#endif
}
