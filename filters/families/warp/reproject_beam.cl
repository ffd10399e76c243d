// From the result's pixels to rays. `$to_plane` is 1/fx, 1/fy, cx, cy and -skew/fx.

// At `u, v` on the result's plane, with steps of 1 there. Says whether the result has a ray at that place.
FUNCTION bool $unproject(CONTEXT_PARAMS, float u, float v, Beam* beam) {
#if TO == EQUIRECT
  const float east = sin(u), ahead = cos(u), south = sin(v), level = cos(v);
  beam->ray = ray_of(level * east, south, level * ahead);
  beam->across = ray_of(level * ahead, 0.0f, -level * east);
  beam->down = ray_of(-south * east, level, -south * ahead);
  return true;
#elif TO == FISHEYE
  const Pixel terms = PIXEL_OF($to_terms);
  const float radius = sqrt(fma(u, u, fma(v, v, 1e-20f))), per_radius = fast_reciprocal(radius);
  if (!(radius <= fisheye_radius(terms, $to_widest))) return false;
  const float angle = fisheye_angle(terms, $to_widest, radius), outward = sin(angle), ahead = cos(angle);
  const float rate = fast_reciprocal(fisheye_slope(terms, angle)), gain = outward * per_radius;
  const float x = u * per_radius, y = v * per_radius, stretch = fma(ahead, rate, -gain);
  const Ray radial = ray_of(x * stretch, y * stretch, -outward * rate);
  beam->ray = ray_of(u * gain, v * gain, ahead);
  beam->across = add_weighted(ray_of(gain, 0.0f, 0.0f), x, radial);
  beam->down = add_weighted(ray_of(0.0f, gain, 0.0f), y, radial);
  return true;
#else
  beam->ray = ray_of(u, v, 1.0f);
  beam->across = ray_of(1.0f, 0.0f, 0.0f);
  beam->down = ray_of(0.0f, 1.0f, 0.0f);
  return true;
#endif
}

// Takes a ray from the result's own axes, or its face's, to the input's.
FUNCTION Ray $turned(CONTEXT_PARAMS, int face, Ray r) {
  if (TO == CUBEMAP) r = from_face(face, r);
#define $ROW(i) fma($rotation[3 * i], r.x, fma($rotation[3 * i + 1], r.y, $rotation[3 * i + 2] * r.z))
  return ray_of($ROW(0), $ROW(1), $ROW(2));
}

// Through the place that is `across, down` from a pixel's centre, with steps of one pixel.
FUNCTION bool $beam(CONTEXT_PARAMS, int x, int y, float across, float down, Beam* beam) {
  int face = -1;
#if TO == CUBEMAP
  const int column = (int)((x + 0.5f) * 0.5f * $to_plane[0]), row = (int)((y + 0.5f) * 0.5f * $to_plane[1]);
  UNROLL for (int i = 0; i < 6; ++i) if (face_cell($to_columns, i) == column && face_cell($to_rows, i) == row) face = i;
  if (face < 0) return false;
  x -= column * $to_side;
  y -= row * $to_side;
#endif
  const float skew = TO == PERSPECTIVE || TO == FISHEYE ? $to_plane[4] : 0.0f;
  const float v = ((float)y + down - $to_plane[3]) * $to_plane[1];
  Beam own;
  if (!$unproject(CONTEXT, fma((float)x + across - $to_plane[2], $to_plane[0], v * skew), v, &own)) return false;
  beam->ray = $turned(CONTEXT, face, own.ray);
  beam->across = $turned(CONTEXT, face, own.across * $to_plane[0]);
  beam->down = $turned(CONTEXT, face, add_weighted(own.down, skew, own.across) * $to_plane[1]);
  return true;
}
