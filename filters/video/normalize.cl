FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) { return (value - PIXEL_OF($mean)) * PIXEL_OF($gain); }
