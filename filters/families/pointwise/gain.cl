// `$gain` has GAINS numbers and `$bias` BIASES. A single one serves the first SPREAD channels.
#define $OF_CHANNEL(array, count, neutral) (c < (count == 1 ? SPREAD : count) ? (array)[c % count] : neutral)

FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  EACH_CHANNEL(value, DST_CHANNELS, fma(channel(value, c), $OF_CHANNEL($gain, GAINS, 1.0f), $OF_CHANNEL($bias, BIASES, 0.0f)));
  return value;
}
