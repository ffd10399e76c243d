// Variances are differences of squares, so unsigned samples are first moved to lie around 0.
#define CENTRE(depth) ((depth) == U8 ? 128.0f : (depth) == U16 ? 32768.0f : 0.0f)
