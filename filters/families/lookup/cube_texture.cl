// The texture unit interpolates in the cube. One fetch stands for eight loads, so it replaces cube.cl wherever the
// unit's 8-bit fractions are fine enough: for a smooth cube, a linear method and an 8-bit result.
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  const Pixel place = clamp(fma(value, PIXEL_OF($scale), PIXEL_OF($offset)), 0.0f, $last);
  const Pixel colour = add_weighted(splat($bias), $gain, sample_volume($nodes, place));
  return with_channel(colour, 3, value.w * (FULL_SCALE(DST_DEPTH) / FULL_SCALE(SRC_DEPTH)));
}
