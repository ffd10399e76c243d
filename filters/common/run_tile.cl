// Declares `words` and loads into it the window of one run in one row of a tile. PORT is the port's name in capitals.
#define LOAD_WINDOW(words, PORT, tile, run, row)                                                                   \
  uint words[PORT##_WINDOW];                                                                                       \
  MOVE_WORDS(load_shared, words, (tile) + (row)*PORT##_PITCH + (run)*PORT##_STEP + PORT##_SKIP, PORT##_WINDOW,     \
             PORT##_ALIGN)

// Sample `i` of a window, counted from the leftmost tap of its first sample.
#define WINDOW_SAMPLE(words, PORT, i) unpack(PORT##_DEPTH, words, PORT##_LEAD + (i))
