// Reads a fused stage's result, rounded as if it had been stored.
FUNCTION Pixel $unrounded(CONTEXT_PARAMS, int x, int y) { return $EVALUATE; }
FUNCTION Pixel $read(CONTEXT_PARAMS, int x, int y) { return round_pixel($DEPTH, $CHANNELS, $unrounded(CONTEXT, x, y)); }
