// The level with the most variance between the samples up to it and those above. Only thread 0 need know it.
#define $LEAST_SHARE 1.1920929e-7f

// Of the `count` samples up to a level, which add up to `sum`. It is scaled to an integer.
FUNCTION long $variance(long count, long sum, long all, long whole) {
  const Real share = (Real)count / (Real)all;
  if (share < $LEAST_SHARE || 1 - share < $LEAST_SHARE) return 0;
  const Real apart = ((Real)sum / (Real)count - (Real)(whole - sum) / (Real)(all - count)) / LEVELS;
  return (long)(share * (1 - share) * apart * apart * 1.8446744e19f);
}

// OpenCV's own steps, whose rounding decides between levels that are equally good.
FUNCTION int $level_in_turn(CONTEXT_PARAMS, int row, long all, long whole) {
  const Real scale = 1 / (Real)all, mean = (Real)whole * scale;
  Real below = 0, share = 0, most = 0;
  int best = 0;
  NO_UNROLL for (int level = 0; level < LEVELS; ++level) {
    const Real own = $COUNT(level) * scale;
    below *= share;
    share += own;
    const Real rest = 1 - share;
    if (share < $LEAST_SHARE || rest < $LEAST_SHARE) continue;
    below = (below + level * own) / share;
    const Real apart = below - (mean - share * below) / rest, variance = share * rest * apart * apart;
    if (variance > most) most = variance, best = level;
  }
  return best;
}

FUNCTION int $level(CONTEXT_PARAMS, int row, SHARED uint* shared) {
  const int first = THREAD * $OWN;
  long count = 0, sum = 0, all, whole;
  for (int level = first; level < first + $OWN; ++level) count += $COUNT(level), sum += (long)level * $COUNT(level);
  count = group_prefix(count, &all, shared);
  sum = group_prefix(sum, &whole, shared);

  long own = 0, second = 0;
  int best = 0;
  for (int level = first; level < first + $OWN; ++level) {
    if ($COUNT(level) == 0) continue;
    count += $COUNT(level), sum += (long)level * $COUNT(level);
    const long variance = $variance(count, sum, all, whole);
    second = larger(second, variance < own ? variance : own);
    if (variance > own) own = variance, best = level;
  }
  const long most = group_max(own, shared), near = most - (most >> 40);
  // How many levels are about as good as the best, above the sum of those levels.
  long rivals;
  group_prefix(own < near ? 0 : (second < near ? 1 : 2) * 0x100000000L + best, &rivals, shared);
  return most == 0 || THREAD != 0 ? 0 : rivals >> 32 == 1 ? (int)rivals : $level_in_turn(CONTEXT, row, all, whole);
}
