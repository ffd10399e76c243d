// From rays to the input's pixels. `$from_plane` is fx, fy, cx, cy and skew.
#define $FROM_CAMERA (FROM == PERSPECTIVE || FROM == FISHEYE)

typedef struct {
  Footprint footprint;  // In a cubemap, within the face.
  int face;
  bool seen;
  float bend;  // The square of the share by which the footprint's sides change from one pixel to the next, roughly.
} $Landing;

// On the input's plane.
FUNCTION $Landing $project(CONTEXT_PARAMS, Beam beam) {
  $Landing landing;
  landing.face = FROM == CUBEMAP ? face_of(beam.ray) : 4;
  Ray r = to_face(landing.face, beam.ray);
  if (FROM == EQUIRECT || FROM == FISHEYE) r.x += 1e-9f;  // Off the pole, where no way is outward.
  const Ray steps[2] = {to_face(landing.face, beam.across), to_face(landing.face, beam.down)};
  float u, v, du[2], dv[2], curvature;
#if FROM == EQUIRECT
  const float level_squared = fma(r.x, r.x, fma(r.z, r.z, 1e-30f)), per_level = fast_inverse_root(level_squared);
  const float per_both = per_level * fast_reciprocal(fma(r.y, r.y, level_squared));
  u = angle_of(r.x, r.z);
  v = angle_of(r.y, level_squared * per_level);
  landing.seen = true;
  curvature = per_level * per_level;
  UNROLL for (int i = 0; i < 2; ++i) {
    du[i] = fma(r.z, steps[i].x, -r.x * steps[i].z) * curvature;
    dv[i] = fma(level_squared, steps[i].y, -r.y * fma(r.x, steps[i].x, r.z * steps[i].z)) * per_both;
  }
#elif FROM == FISHEYE
  const Pixel terms = PIXEL_OF($from_terms);
  const float outward_squared = fma(r.x, r.x, fma(r.y, r.y, 1e-30f)), per_outward = fast_inverse_root(outward_squared);
  const float outward = outward_squared * per_outward, per_norm = fast_reciprocal(ray_norm(r));
  const float angle = angle_of(outward, r.z), gain = fisheye_radius(terms, angle) * per_outward;
  const float x = r.x * per_outward, y = r.y * per_outward, rate = fisheye_slope(terms, angle) * per_norm;
  u = r.x * gain;
  v = r.y * gain;
  landing.seen = angle <= $from_widest;
  curvature = r.z > 0.0f ? per_norm : per_outward * per_outward;
  UNROLL for (int i = 0; i < 2; ++i) {
    const float radial = fma(x, steps[i].x, y * steps[i].y);
    const float stretch = fma(rate, fma(r.z, radial, -outward * steps[i].z), -gain * radial);
    du[i] = fma(gain, steps[i].x, x * stretch);
    dv[i] = fma(gain, steps[i].y, y * stretch);
  }
#else
  const float scale = fast_reciprocal(r.z);
  u = r.x * scale;
  v = r.y * scale;
  landing.seen = r.z > 0.0f;
  curvature = scale * scale;
  // Near a perspective's horizon, the derivatives would stretch a footprint back across the image.
  const float nearness = 4.0f * (fabs(steps[0].z) + fabs(steps[1].z));
  const float slope = FROM == PERSPECTIVE && r.z < nearness ? fast_reciprocal(nearness) : scale;
  UNROLL for (int i = 0; i < 2; ++i) {
    du[i] = fma(-u, steps[i].z, steps[i].x) * slope;
    dv[i] = fma(-v, steps[i].z, steps[i].y) * slope;
  }
#endif
  const Footprint footprint = {u, v, du[0], dv[0], du[1], dv[1]};
  landing.footprint = footprint;
  landing.bend = (ray_norm(beam.across) + ray_norm(beam.down)) * curvature;
  return landing;
}

FUNCTION float $in_columns(CONTEXT_PARAMS, float u, float v) {
  return $FROM_CAMERA ? fma(u, $from_plane[0], v * $from_plane[4]) : u * $from_plane[0];
}

FUNCTION $Landing $land(CONTEXT_PARAMS, Beam beam) {
  $Landing landing = $project(CONTEXT, beam);
  const Footprint f = landing.footprint;
  const Footprint in_pixels = {$in_columns(CONTEXT, f.x, f.y) + $from_plane[2], fma(f.y, $from_plane[1], $from_plane[3]),
                               $in_columns(CONTEXT, f.across_x, f.across_y),    f.across_y * $from_plane[1],
                               $in_columns(CONTEXT, f.down_x, f.down_y),        f.down_y * $from_plane[1]};
  landing.footprint = in_pixels;
  return landing;
}

// Where the place that is `across, down` from a pixel's centre lands.
FUNCTION $Landing $landing(CONTEXT_PARAMS, int x, int y, float across, float down) {
  Beam beam = {splat(1.0f), splat(0.0f), splat(0.0f)};
  const bool has_ray = $beam(CONTEXT, x, y, across, down, &beam);
  $Landing landing = $land(CONTEXT, beam);
  landing.seen &= has_ray;
  return landing;
}

#if FROM == CUBEMAP
// At most one coordinate lies beyond the face. That pixel is folded over the edge, onto the next face.
FUNCTION Pixel $folded(CONTEXT_PARAMS, int face, int x, int y) {
  // In half pixels from the cube's centre, where all is whole.
  const float side = (float)$from_side, u = (float)(2 * x + 1) - side, v = (float)(2 * y + 1) - side;
  const float beyond = fmax(fmax(fabs(u), fabs(v)) - side, 0.0f);
  const Ray ray = from_face(face, ray_of(clamp(u, -side, side), clamp(v, -side, side), fmax(side - beyond, 1.0f - side)));
  const int next = face_of(ray);
  const Ray place = (to_face(next, ray) + (side - 1.0f)) * 0.5f;
  return src_read(face_cell($from_columns, next) * $from_side + clamp((int)place.x, 0, $from_side - 1),
                  face_cell($from_rows, next) * $from_side + clamp((int)place.y, 0, $from_side - 1));
}
#endif

// A pixel of the input or of one face, which may lie a little beyond it.
FUNCTION Pixel $neighbour(CONTEXT_PARAMS, int face, int x, int y) {
#if FROM == EQUIRECT
  // Past a pole lies the opposite meridian.
  if (y < 0 || y >= SRC_HEIGHT) x += SRC_WIDTH / 2;
  if (TAPS > 2) return src_read(border_index(BORDER_WRAP, x, SRC_WIDTH), border_index(BORDER_REFLECT, y, SRC_HEIGHT));
  // The same with no branch, for a pixel that is less than a turn beyond.
  x += x < 0 ? SRC_WIDTH : x >= SRC_WIDTH ? -SRC_WIDTH : 0;
  return src_read(clamp(x, 0, SRC_WIDTH - 1), clamp(y, 0, SRC_HEIGHT - 1));
#elif FROM == CUBEMAP
  // Only three faces meet at a corner, so the mean of them stands for the fourth.
  const int column = clamp(x, 0, $from_side - 1), row = clamp(y, 0, $from_side - 1);
  const bool corner = column != x && row != y;
  Pixel sum = splat(0.0f);
  NO_UNROLL for (int i = 0; i < (corner ? 3 : 1); ++i) {
    sum += $folded(CONTEXT, face, corner && i != 1 ? column : x, corner && i != 2 ? row : y);
  }
  return corner ? sum * (1.0f / 3.0f) : sum;
#else
  return src_at(x, y);
#endif
}
