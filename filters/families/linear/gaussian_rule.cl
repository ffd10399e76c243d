// One axis of a Gaussian, by OpenCV's rules. gaussian.cpp compiles this as C++ too, so that the host and the device agree.
// Either number may be 0, and then follows from the other.
#ifndef WEIGHT
#define WEIGHT float
#endif
typedef struct {
  double sigma;
  int taps;
} GaussianAxis;

FUNCTION double sigma_of(GaussianAxis axis) { return axis.sigma > 0 ? axis.sigma : 0.15 * axis.taps + 0.35; }

FUNCTION int taps_of(GaussianAxis axis, bool bytes) {
  return axis.taps > 0 ? axis.taps : (int)rint(2 * (bytes ? 3 : 4) * fmin(fmax(axis.sigma, 0.0), 65535.0) + 1) | 1;
}

// Wider than 20, weights in 256ths leave ripple.
FUNCTION bool is_quantised(GaussianAxis x, GaussianAxis y, bool bytes, bool like_opencv) {
  return bytes && (like_opencv || fmax(sigma_of(x), sigma_of(y)) <= 20);
}

// At this distance from the centre, before the weights are made to add up to 1.
FUNCTION double bell(GaussianAxis axis, int taps, int distance) {
  const int small[5][5] = {{1}, {2, 1}, {6, 4, 1}, {18, 14, 7, 2}, {60, 51, 30, 13, 4}};
  const int reach = taps / 2;
  if (axis.sigma <= 0 && reach < 5) return small[reach][distance];
  const double x = distance / sigma_of(axis);
  return exp(-0.5 * (x * x));
}

// Writes `room` weights, with zeros beyond its own taps. Quantised ones are rounded to 256ths from the outside in,
// carrying the error along.
FUNCTION void write_bell(GaussianAxis axis, bool bytes, bool quantised, int room, GLOBAL WEIGHT* weights) {
  const int own = taps_of(axis, bytes), taps = own < room ? own : room, middle = room / 2;
  double sum = bell(axis, taps, 0), error = 0, centre = 1;
  for (int distance = taps / 2; distance > 0; --distance) sum += 2 * bell(axis, taps, distance);
  for (int distance = middle; distance > 0; --distance) {
    double weight = distance > taps / 2 ? 0 : bell(axis, taps, distance) / sum;
    if (quantised) {
      const double exact = weight * 256 + error;
      error = exact - rint(exact);
      weight = rint(exact) / 256;
      centre -= 2 * weight;
    }
    weights[middle - distance] = weights[middle + distance] = (WEIGHT)weight;
  }
  weights[middle] = (WEIGHT)(quantised ? centre : bell(axis, taps, 0) / sum);
}
