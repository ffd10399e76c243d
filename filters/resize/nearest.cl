FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y) { return src_read($columns[x], $rows[y]); }
