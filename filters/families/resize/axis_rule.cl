// Which source pixels make each output pixel along one axis, and with what weights. axis.hpp compiles this as C++ too,
// so that the host and the device agree.
enum { NEAREST_METHOD, LINEAR_METHOD, CUBIC_METHOD, LANCZOS_METHOD, AREA_METHOD };
// Pillow's weights for 8-bit pixels have 22 bits, which a table holds as two floats or as an integer.
enum { FLOAT_WEIGHTS, PAIRED_WEIGHTS, INTEGER_WEIGHTS };
#if INTEGERS
typedef int WEIGHT;
#else
typedef float WEIGHT;
#endif

typedef struct {
  double start;  // Where the part that is resized begins.
  double step;   // Source pixels for each output pixel.
  int source, target;
  // Taps beyond [low, high) are dropped or folded onto its ends. What it has beyond the source is black.
  int low, high;
  int method, opencv;
  int area_grows;     // OpenCV's `area` becomes a two-tap filter on both axes if either grows.
  int drops_slivers;  // It also leaves out a pixel of which a thousandth or less is covered. Float results do the same.
  // In a strip, `source` and `target` are its own, and all else is the whole image's. It lacks so many pixels before it,
  // and in all `surplus` more of the source's than of the target's.
  int source_before, target_before, surplus;
} AxisRule;

typedef struct {
  int first, count;
} Window;

// Pillow keeps a box in floats, and reads around it. OpenCV reads nothing outside a region.
FUNCTION void place_box(AxisRule* axis, float from, float to) {
  axis->start = from;
  axis->step = axis->opencv ? 1 / (axis->target / ((double)to - from)) : (double)(to - from) / axis->target;
  axis->low = (int)floor(axis->opencv || from < 0 ? (double)from : 0.0);
  axis->high = (int)ceil(axis->opencv || to > axis->source ? (double)to : (double)axis->source);
}

FUNCTION bool copies_axis(const AxisRule* axis) { return axis->source + axis->surplus == axis->target && axis->step == 1 && axis->start == 0; }
FUNCTION bool averages_areas(const AxisRule* axis) { return axis->opencv && axis->method == AREA_METHOD && !axis->area_grows; }
FUNCTION double widening(const AxisRule* axis) { return axis->step > 1 ? axis->step : 1.0; }

// How far the kernel reaches on each side before it is widened.
FUNCTION double support(const AxisRule* axis) {
  if (axis->method == CUBIC_METHOD) return 2;
  if (axis->method == LANCZOS_METHOD) return axis->opencv ? 4 : 3;
  return axis->method == AREA_METHOD && !axis->opencv ? 0.5 : 1;
}

FUNCTION double sinc(double x) { return x == 0 ? 1 : sin(3.14159265358979323846 * x) / (3.14159265358979323846 * x); }

FUNCTION double kernel_at(const AxisRule* axis, double x) {
  const double reach = support(axis), d = fabs(x);
  if (reach == 0.5) return x > -0.5 && x <= 0.5 ? 1 : 0;
  if (d >= reach) return 0;
  if (axis->method == LANCZOS_METHOD) return sinc(d) * sinc(d / reach);
  if (axis->method != CUBIC_METHOD) return 1 - d;
  const double a = axis->opencv ? -0.75 : -0.5;
  return d < 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : (((d - 5) * d + 8) * d - 4) * a;
}

// Where an output pixel's left edge lies, from `low`.
FUNCTION double left_edge(const AxisRule* axis, int index) { return index * axis->step + (axis->start - axis->low); }

// Where OpenCV samples, in pixel centres from `low`.
FUNCTION double opencv_position(const AxisRule* axis, int index) {
  const double lead = axis->start - axis->low;
  if (axis->method != AREA_METHOD) return (float)((index + 0.5) * axis->step - 0.5 + lead);
  const double left = floor(left_edge(axis, index));
  const double beyond = (float)(index + 1 - (left + 1 - lead) / axis->step);
  return left + (beyond <= 0 ? 0 : beyond - floor(beyond));
}

FUNCTION int whole_within(double value, int low, int high) { return value < low ? low : value > high ? high : (int)value; }

FUNCTION Window window_of(const AxisRule* axis, int index) {
  double from = index, to = index + 1;
  if (copies_axis(axis)) {
  } else if (!axis->opencv) {
    const double centre = axis->start + (index + 0.5) * axis->step, reach = support(axis) * widening(axis);
    from = floor(centre - reach + 0.5);
    to = floor(centre + reach + 0.5);
  } else if (averages_areas(axis)) {
    from = axis->low + floor(left_edge(axis, index) + 1e-9);
    to = axis->low + ceil(left_edge(axis, index + 1) - 1e-9);
  } else {
    from = axis->low + floor(opencv_position(axis, index)) + 1 - support(axis);
    to = from + 2 * support(axis);
  }
  Window window;
  window.first = whole_within(from, axis->low, axis->high - 1);
  window.count = whole_within(to, window.first + 1, axis->high) - window.first;
  return window;
}

// No window has more pixels within the source.
FUNCTION int window_bound(const AxisRule* axis) {
  if (copies_axis(axis)) return 1;
  // Pillow rounds a window's ends apart, so rounding errors may add a pixel to a whole span.
  const double span = !axis->opencv ? 2 * support(axis) * widening(axis) + 1e-6 : averages_areas(axis) ? axis->step + 1 : 2 * support(axis);
  return whole_within(ceil(span), 1, axis->source);
}

// The start of a window that is padded to `taps`.
FUNCTION int padded_first(const AxisRule* axis, Window window, int taps) {
  return whole_within(window.first - axis->source_before, 0, axis->source > taps ? axis->source - taps : 0);
}

// Of a pixel in the window, before the weights are made to add up to 1.
FUNCTION double raw_weight(const AxisRule* axis, int index, Window window, int pixel) {
  if (window.count == 1) return 1;
  if (!axis->opencv) return kernel_at(axis, (pixel - (axis->start + (index + 0.5) * axis->step) + 0.5) * (1 / widening(axis)));
  if (averages_areas(axis)) {
    const double left = pixel - axis->low;
    return fmin(left + 1, left_edge(axis, index + 1)) - fmax(left, left_edge(axis, index));
  }
  const double position = axis->low + opencv_position(axis, index);
  const int reach = (int)support(axis), left = (int)floor(position);
  const int last = pixel == window.first + window.count - 1 ? left + reach : pixel;
  double weight = 0;
  for (int folded = pixel == window.first ? left + 1 - reach : pixel; folded <= last; ++folded) weight += kernel_at(axis, folded - position);
  return weight;
}

FUNCTION double share_of(const AxisRule* axis, double weight, double sum) {
  return axis->drops_slivers && averages_areas(axis) && weight <= 1e-3 ? 0 : weight / sum;
}

// Writes one output pixel's entries; resize_sums.cl says how they are read. Weights lie tap by tap, so that neighbouring
// threads read neighbouring entries.
FUNCTION void write_weights(const AxisRule* axis, int index, int taps, int form, GLOBAL int* firsts, GLOBAL WEIGHT* table) {
  firsts += index, table += index;
  index += axis->target_before;
  const Window window = window_of(axis, index);
  firsts[0] = padded_first(axis, window, taps);
  const int first = axis->source_before + firsts[0], end = window.first + window.count;
  double sum = 0;
  for (int pixel = window.first; pixel < end; ++pixel) sum += raw_weight(axis, index, window, pixel);
  for (int pixel = first; pixel < first + taps; ++pixel) {
    const bool counts = pixel >= window.first && pixel < end && pixel < axis->source_before + axis->source;
    const double weight = counts ? share_of(axis, raw_weight(axis, index, window, pixel), sum) : 0;
    const double whole = round(weight * 0x1p22) * 0x1p-22, coarse = round(whole * 0x1p11) * 0x1p-11;
    table[0] = (WEIGHT)(form == INTEGER_WEIGHTS ? whole * 0x1p22 : form == PAIRED_WEIGHTS ? coarse : weight);
    if (form == PAIRED_WEIGHTS) table[axis->target] = (WEIGHT)(whole - coarse);
    table += form == PAIRED_WEIGHTS ? 2 * axis->target : axis->target;
  }
}

// Writes `count` source pixels from the `first`, or -1 for black. Pillow adds the step up, and its rounding errors
// decide ties, so for it `first` must be 0.
FUNCTION void write_nearest(const AxisRule* axis, int first, int count, GLOBAL int* pixels) {
  double position = axis->start + axis->step / 2;
  for (int index = first; index < first + count; ++index, position += axis->step) {
    const int pixel = whole_within(axis->opencv ? axis->low + floor(left_edge(axis, index)) : floor(position), axis->low, axis->high - 1);
    pixels[index] = pixel >= 0 && pixel < axis->source ? pixel : -1;
  }
}
