// One group finds a level in each row of counts. A thread has $OWN levels in a row.
#define $OWN (LEVELS / THREADS)
#define $COUNT(level) whole_in(src_read(level, row))

FUNCTION int $level(CONTEXT_PARAMS, int row, SHARED uint* shared);

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  Pixel levels = splat(0.0f);
  NO_UNROLL for (int c = 0; c < DST_CHANNELS; ++c) levels = with_channel(levels, c, (float)$level(CONTEXT, c, shared));
  if (THREAD == 0) dst_write(0, 0, levels);
}
