// The number of labels: one for each root, and the background.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  if (THREAD != 0) return;
  NEW_COLUMN(column);
  put_whole(column, 0, whole_in(src_read(ALL_ROOTS, 0)) + 1);
  WRITE_COLUMN(0, column);
}
