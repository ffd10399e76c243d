FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel first, Pixel second) { return first * second * $scale; }
