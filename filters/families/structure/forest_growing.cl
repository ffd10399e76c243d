// Threads change the forest together. A root is only ever given a parent by a swap, and that is a lower node or a seeded
// root. So there is no cycle, and whatever ancestor a thread writes into another slot is a true one.
#define $SLOT(node) ((GLOBAL int*)dst_row(NODE_ROW(node)) + NODE_COLUMN(node))
#define $PARENT(node) (*(volatile GLOBAL int*)$SLOT(node))

// Halves the path on its way. Gives the root's slot too.
FUNCTION int $root(CONTEXT_PARAMS, int node, int* kind) {
  while ((*kind = $PARENT(node)) >= 0) {
    const int parent = *kind;
    if ((*kind = $PARENT(parent)) < 0) return parent;
    $PARENT(node) = *kind;
    node = *kind;
  }
  return node;
}

FUNCTION void $unite(CONTEXT_PARAMS, int a, int b) {
  for (bool done = false; !done;) {
    int kind_a, kind_b;
    a = $root(CONTEXT, a, &kind_a);
    b = $root(CONTEXT, b, &kind_b);
    const int child = kind_a == SEEDED_ROOT ? b : kind_b == SEEDED_ROOT ? a : max(a, b);
    done = a == b || (kind_a == SEEDED_ROOT && kind_b == SEEDED_ROOT) ||
           atomic_cmpxchg($SLOT(child), PLAIN_ROOT, a ^ b ^ child) == PLAIN_ROOT;
  }
}
