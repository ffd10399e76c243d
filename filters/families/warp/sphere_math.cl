// Directions around a camera, and the planes that images lay them on. As in OpenCV, x is right, y down and z ahead.
#define PERSPECTIVE 0
#define EQUIRECT 1
#define CUBEMAP 2
#define FISHEYE 3

// Its length does not matter, and its fourth part is not used.
typedef Pixel Ray;
FUNCTION Ray ray_of(float x, float y, float z) { return pixel(x, y, z, 0.0f); }
FUNCTION float ray_norm(Ray r) { return fma(r.x, r.x, fma(r.y, r.y, r.z * r.z)); }

// A ray, and how it changes with a step across and a step down.
typedef struct {
  Ray ray, across, down;
} Beam;

// atan2, within 3e-7 and at half the cost. The polynomial is Abramowitz and Stegun's 4.4.49.
FUNCTION float angle_of(float y, float x) {
  const float t = fmin(fabs(x), fabs(y)) * fast_reciprocal(fmax(fmax(fabs(x), fabs(y)), 1e-30f)), s = t * t;
  float sum = fma(fma(fma(0.0028662257f, s, -0.0161657367f), s, 0.0429096138f), s, -0.0752896400f);
  sum = fma(fma(fma(fma(sum, s, 0.1065626393f), s, -0.1420889944f), s, 0.1999355085f), s, -0.3333314528f);
  float angle = fma(sum * s, t, t);
  if (fabs(y) > fabs(x)) angle = 1.57079632679f - angle;
  if (x < 0.0f) angle = 3.14159265359f - angle;
  return copysign(angle, y);
}

// ---- A cube's faces are right, left, up, down, front and back. A face's own z points out of it.
FUNCTION int face_of(Ray r) {
  if (fabs(r.x) >= fmax(fabs(r.y), fabs(r.z))) return r.x > 0.0f ? 0 : 1;
  if (fabs(r.y) >= fabs(r.z)) return r.y < 0.0f ? 2 : 3;
  return r.z > 0.0f ? 4 : 5;
}

FUNCTION Ray from_face(int face, Ray r) {
  const float s = face % 2 == 0 ? 1.0f : -1.0f;
  return face < 2 ? ray_of(s * r.z, r.y, -s * r.x) : face < 4 ? ray_of(r.x, -s * r.z, s * r.y) : ray_of(s * r.x, r.y, s * r.z);
}

FUNCTION Ray to_face(int face, Ray r) {
  const float s = face % 2 == 0 ? 1.0f : -1.0f;
  return face < 2 ? ray_of(-s * r.z, r.y, s * r.x) : face < 4 ? ray_of(r.x, s * r.z, -s * r.y) : ray_of(s * r.x, r.y, s * r.z);
}

// A layout lists each face's column, or its row, in a hexadecimal digit.
FUNCTION int face_cell(int layout, int face) { return layout >> 4 * face & 15; }

// ---- A fisheye's radius at an angle from its axis, and the derivative, for the terms k1 to k4.
FUNCTION float fisheye_radius(Pixel k, float angle) {
  const float s = angle * angle;
  return angle * fma(fma(fma(fma(k.w, s, k.z), s, k.y), s, k.x), s, 1.0f);
}

FUNCTION float fisheye_slope(Pixel k, float angle) {
  const float s = angle * angle;
  return fma(fma(fma(fma(9.0f * k.w, s, 7.0f * k.z), s, 5.0f * k.y), s, 3.0f * k.x), s, 1.0f);
}

// The inverse, up to the `widest` angle. Newton's steps, and bisection for those that leave the bracket.
FUNCTION float fisheye_angle(Pixel k, float widest, float radius) {
  float low = 0.0f, high = widest, angle = fmin(radius, widest);
  NO_UNROLL for (int turn = 0; turn < 24; ++turn) {
    const float excess = fisheye_radius(k, angle) - radius;
    if (excess > 0.0f) high = angle;
    else low = angle;
    const float next = angle - excess * fast_reciprocal(fisheye_slope(k, angle));
    if (fabs(next - angle) < 1e-5f) return next;
    angle = next > low && next < high ? next : 0.5f * (low + high);
  }
  return angle;
}
