// One group joins the columns of totals, and writes the value.
#define $FIELD(k) all[(k)*THREADS]

#if EXTREMES
FUNCTION int $rank_in(Total key, bool inverted) { return inverted ? ~(int)(key >> 32) : (int)(key >> 32); }

FUNCTION void $put_sample(Pixel* column, int c, int rank, bool magnitude) {
  const float v = as_float((uint)$float_rank(rank));
  if (FLOATS) put_real(column, c, magnitude ? fabs(v) : v);
  if (!FLOATS) put_whole(column, c, magnitude && rank < 0 ? -(long)rank : (long)rank);
}

FUNCTION void $finish(Pixel* column, int x, SHARED const Total* all) {
#if STATISTIC == NORM_INFINITY
  int furthest = 0;
  long most = 0;
  for (int k = 0; k < 2 * CHANNELS; ++k) {
    const int rank = $rank_in($FIELD(k), k >= CHANNELS);
    const long magnitude = rank < 0 ? -(long)rank - FLOATS : (long)rank;
    if ($FIELD(k) != NO_TOTAL && magnitude > most) most = magnitude, furthest = rank;
  }
  $put_sample(column, 0, furthest, true);
#else
  const bool is_max = x == 1 || x >= 4;
  const int width = (int)$FIELD(FIELDS - 1);
  UNROLL for (int c = 0; c < CHANNELS; ++c) {
    const Total key = $FIELD(is_max ? CHANNELS + c : c);
    const int index = (int)(key & 0x7fffffff);
    if (x >= 2) put_whole(column, c, key == NO_TOTAL ? -1 : x % 2 == 0 ? index % width : index / width);
    if (x < 2 && key != NO_TOTAL) $put_sample(column, c, $rank_in(key, is_max), false);
  }
#endif
}
#else
FUNCTION void $put_total(Pixel* column, int c, Total total) {
  if (WHOLE) put_whole(column, c, (long)total);
  if (!WHOLE) put_real(column, c, (Real)total);
}

FUNCTION void $finish(Pixel* column, int x, SHARED const Total* all) {
#if STATISTIC >= NORM_1
  Real total = 0;
  for (int c = 0; c < CHANNELS; ++c) total += (Real)$FIELD(SQUARES * CHANNELS + c);
  put_real(column, 0, STATISTIC == NORM_2 ? sqrt(total) : total);
#else
  const Real count = $FIELD(FIELDS - 1) > 0 ? (Real)$FIELD(FIELDS - 1) : 1;
  UNROLL for (int c = 0; c < CHANNELS; ++c) {
    if (STATISTIC == SUM || STATISTIC == NON_ZERO) {
      $put_total(column, c, $FIELD(c));
    } else {
      const Real mean = (Real)$FIELD(c) / count, variance = (Real)$FIELD(SQUARES * CHANNELS + c) / count - mean * mean;
      put_real(column, c, !SQUARES || x == 0 ? mean : variance < 0 ? (Real)0 : sqrt(variance));
    }
  }
#endif
}
#endif

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  Total totals[FIELDS];
  UNROLL for (int k = 0; k < FIELDS; ++k) {
    totals[k] = NO_TOTAL;
    UNROLL for (int turn = 0; turn < MOST_GROUPS / THREADS; ++turn) {
      const int x = turn * THREADS + THREAD;
      const Total part = ((GLOBAL const Total*)src_row(k))[min(x, SRC_WIDTH - 1)];
      totals[k] = $join(totals[k], x < SRC_WIDTH ? part : NO_TOTAL);
    }
  }
  $gather(totals, (SHARED Total*)shared);
  if (THREAD < DST_WIDTH) {
    NEW_COLUMN(column);
    $finish(column, THREAD, (SHARED const Total*)shared);
    WRITE_COLUMN(THREAD, column);
  }
}
