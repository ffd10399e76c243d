FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) { return still_pixel(STILL_DEPTH, STILL_CHANNELS, $still, y * $still_width + x); }
