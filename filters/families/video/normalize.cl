// `$mean` has MEANS numbers. `$spread` has SPREADS: deviations if those lie on the device, or else their reciprocals.
FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y, Pixel value) {
  EACH_CHANNEL(value, DST_CHANNELS,
               (channel(value, c) - $mean[c % MEANS]) * (ON_DEVICE ? 1.0f / $spread[c % SPREADS] : $spread[c % SPREADS]));
  return value;
}
