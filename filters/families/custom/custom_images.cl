// What users' stages may do with an Image. Its index is known once calls are inlined, so the choice folds away.
#define $AT(i) if (image.index == i) return in##i##_at(x, y);
FUNCTION Pixel $offered_at(CONTEXT_PARAMS, CustomImage image, int x, int y) {
  $EACH_INPUT($AT)
  return splat(0.0f);
}

#ifdef in0_sample
#define $SAMPLE(i) if (image.index == i) return in##i##_sample(x, y);
FUNCTION Pixel $offered_sample(CONTEXT_PARAMS, CustomImage image, float x, float y) {
  $EACH_INPUT($SAMPLE)
  return splat(0.0f);
}
#endif

#ifdef in0_average
#define $AVERAGE(i) if (image.index == i) return in##i##_average(grid);
FUNCTION Pixel $offered_sample_area(CONTEXT_PARAMS, CustomImage image, float x, float y, float across_x, float across_y,
                                    float down_x, float down_y) {
  const Footprint footprint = {x, y, across_x, across_y, down_x, down_y};
  if (!shrinks(footprint)) return $offered_sample(CONTEXT, image, x, y);
  const TapGrid grid = tap_grid(footprint);
  $EACH_INPUT($AVERAGE)
  return splat(0.0f);
}
#endif

#define $WIDTH_OF(i) image.index == i ? IN##i##_WIDTH :
#define $HEIGHT_OF(i) image.index == i ? IN##i##_HEIGHT :
#define $CHANNELS_OF(i) image.index == i ? IN##i##_CHANNELS :
#define $WHITE_OF(i) image.index == i ? FULL_SCALE(IN##i##_DEPTH) :
FUNCTION int $offered_width(CONTEXT_PARAMS, CustomImage image) { return $EACH_INPUT($WIDTH_OF) 0; }
FUNCTION int $offered_height(CONTEXT_PARAMS, CustomImage image) { return $EACH_INPUT($HEIGHT_OF) 0; }
FUNCTION int $offered_channels(CONTEXT_PARAMS, CustomImage image) { return $EACH_INPUT($CHANNELS_OF) 0; }
FUNCTION float $offered_white(CONTEXT_PARAMS, CustomImage image) { return $EACH_INPUT($WHITE_OF) 0.0f; }
