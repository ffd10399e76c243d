// A node is a run of set bits within a word: 16 times the word's index, plus its place among the word's runs. Its slot
// holds its parent, or a negative number if it is a root. A row of slots serves 256 words, with all their first runs
// side by side, so that most of the memory is never touched.
#define NODE_ROW(node) ((node) >> 12)
#define NODE_COLUMN(node) (((node)&15) * 256 + ((node) >> 4 & 255))
#define PLAIN_ROOT (-1)
#define SEEDED_ROOT (-2)
// Once roots are numbered, each holds the complement of its place among those of its row. These columns have the roots
// of the rows before, and in row 0 those of all rows.
#define ROOTS_BEFORE 4096
#define ALL_ROOTS 4097

FUNCTION uint lowest_run(uint bits) { return bits & ~(bits + (bits & (0u - bits))); }
FUNCTION int node_at(int word, uint bits, int bit) { return word * 16 + ones_in((bits & ~(bits << 1)) << (31 - bit)) - 1; }

// Goes through the runs of a word's bits, as `run` and `node`.
#define EACH_RUN(word, bits) \
  for (uint rest_ = (bits), run, node = (word)*16; run = lowest_run(rest_), rest_ != 0; rest_ ^= run, ++node)

// The thread's word of the port `src`, which is 0 beyond the last.
#define OWN_WORD()                                                             \
  const int word = GROUP_X * THREADS + THREAD;                                 \
  const int y = word / SRC_WIDTH, x = word - y * SRC_WIDTH;                    \
  const Pixel planes = y < SRC_HEIGHT ? src_read(x, y) : splat(0.0f);          \
  const uint bits = as_uint(planes.x), seeds = as_uint(planes.y)
