FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) { return holding(DST_DEPTH, numbers_in(SRC_DEPTH, value)); }
