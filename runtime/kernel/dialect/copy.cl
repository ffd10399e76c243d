FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) { return value; }
