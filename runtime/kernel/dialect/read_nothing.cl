// This value is written through a map's `place`. The map's own reads are never made, but must compile.
FUNCTION Pixel $read(CONTEXT_PARAMS, int x, int y) { return splat(0.0f); }
