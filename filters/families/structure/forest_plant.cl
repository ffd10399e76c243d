// Makes each run a tree of its own.
FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  OWN_WORD();
  EACH_RUN(word, bits) *$SLOT(node) = (run & seeds) != 0 ? SEEDED_ROOT : PLAIN_ROOT;
}
