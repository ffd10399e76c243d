FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int index = GROUP_X * THREADS + THREAD;
  if (index < $work) $setup(CONTEXT, index);
}
