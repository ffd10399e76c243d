// Moves the node to its root, and gives that one's slot.
FUNCTION int $climb(CONTEXT_PARAMS, int* node) {
  int slot;
  while ((slot = whole_in(forest_read(NODE_COLUMN(*node), NODE_ROW(*node)))) >= 0) *node = slot;
  return slot;
}

FUNCTION bool $is_seeded(CONTEXT_PARAMS, int node) { return $climb(CONTEXT, &node) == SEEDED_ROOT; }

FUNCTION int $label(CONTEXT_PARAMS, int node) {
  const int place = ~$climb(CONTEXT, &node);
  return 1 + whole_in(forest_read(ROOTS_BEFORE, NODE_ROW(node))) + place;
}
