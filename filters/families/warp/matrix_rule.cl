// What the warps make of their matrices and angles. matrix_rule.hpp compiles this as C++ too, so that parameters give
// the same on the host and on the device.

// Row by row. An affine one ends in 0, 0, 1.
typedef struct {
  double at[9];
} Matrix;

// In OpenCV's order of operations, on which snapped positions depend. A singular matrix gives no finite one.
FUNCTION Matrix inverse_of(Matrix matrix, bool projects) {
  const double* m = matrix.at;
  if (!projects) {
    const double scale = 1 / (m[0] * m[4] - m[1] * m[3]);
    const double a = m[4] * scale, b = -m[1] * scale, c = -m[3] * scale, d = m[0] * scale;
    const Matrix affine = {{a, b, -a * m[2] - b * m[5], c, d, -c * m[2] - d * m[5], 0, 0, 1}};
    return affine;
  }
  Matrix result = matrix;
  for (int i = 0; i < 9; ++i) {
    const int upper = (i + 1) % 3 * 3, lower = (i + 2) % 3 * 3, left = (i / 3 + 1) % 3, right = (i / 3 + 2) % 3;
    result.at[i] = m[upper + left] * m[lower + right] - m[upper + right] * m[lower + left];
  }
  const double scale = 1 / (m[0] * result.at[0] + m[1] * result.at[3] + m[2] * result.at[6]);
  for (int i = 0; i < 9; ++i) result.at[i] *= scale;
  return result;
}

typedef struct {
  double cosine, sine;
} Direction;

// Exact at multiples of 90 degrees.
FUNCTION Direction direction_at(double degrees) {
  const double turned = fmod(degrees, 360.0), radians = turned * 3.14159265358979323846 / 180;
  const Direction near = {cos(radians), sin(radians)}, exact = {round(near.cosine), round(near.sine)};
  return fmod(turned, 90.0) == 0 ? exact : near;
}

typedef struct {
  int source_width, source_height, width, height;
} WarpSizes;

// From the result to the source.
FUNCTION Matrix turn_about_centres(double degrees, WarpSizes sizes) {
  const Direction d = direction_at(degrees);
  const double x = (sizes.width - 1) / 2.0, y = (sizes.height - 1) / 2.0;
  const Matrix result = {{d.cosine, -d.sine, (sizes.source_width - 1) / 2.0 - d.cosine * x + d.sine * y, d.sine, d.cosine,
                          (sizes.source_height - 1) / 2.0 - d.sine * x - d.cosine * y, 0, 0, 1}};
  return result;
}

// From a view's axes to the scene's: the roll about z, the pitch about x, then the yaw about y.
FUNCTION Matrix view_rotation(double yaw, double pitch, double roll, bool inverse) {
  const Direction y = direction_at(yaw), p = direction_at(pitch), r = direction_at(roll);
  const Matrix m = {{y.cosine * r.cosine + y.sine * p.sine * r.sine, y.sine * p.sine * r.cosine - y.cosine * r.sine,
                     y.sine * p.cosine, p.cosine * r.sine, p.cosine * r.cosine, -p.sine,
                     y.cosine * p.sine * r.sine - y.sine * r.cosine, y.sine * r.sine + y.cosine * p.sine * r.cosine,
                     y.cosine * p.cosine}};
  return inverse ? inverse_of(m, true) : m;
}

// A matrix as matrix_position.cl takes it.
typedef struct {
  Matrix matrix;
  int origin_x, origin_y;
} PlacedMatrix;

// One that a float holds.
FUNCTION float middle_pixel(int side) { return (float)(side >> 1); }

FUNCTION int nearest_pixel(double at, int side) { return isfinite(at) ? (int)fmin(fmax(at, 0.0), side - 1.0) : side / 2; }

// `backward` goes from the result to the source. The origin is the pixel nearest to where the source's centre lands.
FUNCTION PlacedMatrix placed_matrix(Matrix backward, bool projects, bool snap, WarpSizes sizes) {
  const double x = middle_pixel(sizes.source_width), y = middle_pixel(sizes.source_height);
  PlacedMatrix placed = {backward, 0, 0};
  if (projects || !snap) {
    const Matrix f = inverse_of(backward, projects);
    const double depth = f.at[6] * x + f.at[7] * y + f.at[8];
    placed.origin_x = nearest_pixel((f.at[0] * x + f.at[1] * y + f.at[2]) / depth, sizes.width);
    placed.origin_y = nearest_pixel((f.at[3] * x + f.at[4] * y + f.at[5]) / depth, sizes.height);
  }
  double* m = placed.matrix.at;
  for (int i = 0; i < 9; i += 3) m[i + 2] += m[i] * placed.origin_x + m[i + 1] * placed.origin_y;
  if (!projects) return placed;
  for (int i = 0; i < 6; ++i) m[i] -= m[6 + i % 3] * (i < 3 ? x : y);
  // Any multiple is the same map, and this one is within a float's range.
  int exponent = 0;
  frexp(fabs(m[6]) + fabs(m[7]) + fabs(m[8]), &exponent);
  for (int i = 0; i < 9; ++i) m[i] = ldexp(m[i], -exponent);
  return placed;
}

// The first float of a `Pair`, which is not a number if no float holds it.
FUNCTION double high_part(double v) { return fabs(v) <= 3.4028234663852886e38 ? (double)(float)v : 0 * (double)INFINITY; }
