// The level that lies furthest below the line from the histogram's peak to the end of its longer tail.
FUNCTION int $level(CONTEXT_PARAMS, int row, SHARED uint* shared) {
  const int first = THREAD * $OWN, last = LEVELS - 1;
  // A key is a number above its level, turned round so that the first of equals wins.
  long low = 0, high = 0, peak = 0;
  for (int level = first; level < first + $OWN; ++level) {
    if ($COUNT(level) > 0) low = larger(low, last - level), high = level;
    peak = larger(peak, (long)$COUNT(level) * LEVELS + last - level);
  }
  const int left = max(last - (int)group_max(low, shared) - 1, 0);
  const int right = min((int)group_max(high, shared) + 1, last);
  peak = group_max(peak, shared);

  const int summit = last - (int)(peak % LEVELS);
  const bool turned = summit - left < right - summit;
  const int from = turned ? last - right : left, to = turned ? last - summit : summit;
  long best = last - from;
  for (int level = max(first, from + 1); level < first + $OWN && level <= to; ++level) {
    const long distance = peak / LEVELS * level + (long)(from - to) * $COUNT(turned ? last - level : level);
    if (distance > 0) best = larger(best, distance * LEVELS + last - level);
  }
  const int found = last - (int)(group_max(best, shared) % LEVELS) - 1;
  return turned ? last - found : found;
}
