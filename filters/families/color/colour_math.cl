// What the colour spaces share.
FUNCTION Pixel reversed_if(bool reverses, Pixel p) { return reverses ? pixel(p.z, p.y, p.x, p.w) : p; }
FUNCTION Pixel with_alpha(Pixel p, int depth, int channels, Pixel from) {
  return with_channel(p, 3, channels == 4 ? from.w : FULL_SCALE(depth));
}

// To nearest even, for magnitudes below 2^22. A GPU's own instruction has an eighth of the rate.
FUNCTION float nearest_whole(float v) { return v + 12582912.0f - 12582912.0f; }

FUNCTION float highest_of(Pixel p) { return fmax(fmax(p.x, p.y), p.z); }
FUNCTION float lowest_of(Pixel p) { return fmin(fmin(p.x, p.y), p.z); }

// Hue in sixths of a turn, from -1 to 5, times the range between the highest and the lowest colour.
FUNCTION float hue_times_range(Pixel rgb, float high, float range) {
  return high == rgb.x ? rgb.y - rgb.z : high == rgb.y ? fma(2.0f, range, rgb.z - rgb.x) : fma(4.0f, range, rgb.x - rgb.y);
}

FUNCTION Pixel colour_of_hue(float sixths, float high, float range) {
  sixths = fma(floor(sixths * (1.0f / 6.0f)), -6.0f, sixths);
  return pixel(fma(clamp(2.0f - fabs(sixths - 3.0f), 0.0f, 1.0f), -range, high),
               fma(clamp(fabs(sixths - 2.0f) - 1.0f, 0.0f, 1.0f), -range, high),
               fma(clamp(fabs(sixths - 4.0f) - 1.0f, 0.0f, 1.0f), -range, high), 0.0f);
}
