// The functions that users' stages may call, under the rest of each macro's name. They take ints, floats and Pixels in
// any mixture, which neither CUDA's overloads nor OpenCL's do.
typedef struct {
  int index;
} CustomImage;

FUNCTION CustomImage custom_image(int index) {
  const CustomImage image = {index};
  return image;
}

// WIDENED gives `v` the type of `v + other`, and does not evaluate `other`.
#if CUDA
template <class Wide, class Narrow>
FUNCTION Wide widened(Narrow v) {
  if constexpr (sizeof(Wide) > sizeof(Narrow)) return splat(v);
  else return v;
}
#define WIDENED(v, other) widened<decltype((v) + (other))>(v)
PIXEL_UNARY(ceil)
PIXEL_UNARY(exp2)
PIXEL_UNARY(log2)
PIXEL_UNARY(tan)
PIXEL_UNARY(tanh)
PIXEL_BINARY(atan2)
PIXEL_BINARY(fmod)
PIXEL_BINARY(min)
PIXEL_BINARY(max)
FUNCTION Pixel mix(Pixel a, Pixel b, Pixel t) { return a + (b - a) * t; }
#else
#define WIDENED(v, other) (1 ? (v) : (other))
#endif
#define REAL(v) ((v) * 1.0f)
#define ALIKE(f, a, b) f(WIDENED(a, b), WIDENED(b, a))

#define offered_pixel(x, y, z, w) pixel(x, y, z, w)
#define offered_splat(v) splat(v)
#define offered_channel(p, c) channel(p, c)

#define offered_min(a, b) ALIKE(min, a, b)
#define offered_max(a, b) ALIKE(max, a, b)
#define offered_clamp(v, low, high) ALIKE(min, ALIKE(max, v, low), high)

#define offered_mix(a, b, t) mix(WIDENED(REAL(a), (b) + (t)), WIDENED(REAL(b), (a) + (t)), REAL(t))
#define offered_abs(v) fabs(REAL(v))
#define offered_floor(v) floor(REAL(v))
#define offered_ceil(v) ceil(REAL(v))
#define offered_rint(v) rint(REAL(v))
#define offered_sqrt(v) sqrt(REAL(v))
#define offered_exp(v) exp(REAL(v))
#define offered_exp2(v) exp2(REAL(v))
#define offered_log(v) log(REAL(v))
#define offered_log2(v) log2(REAL(v))
#define offered_sin(v) sin(REAL(v))
#define offered_cos(v) cos(REAL(v))
#define offered_tan(v) tan(REAL(v))
#define offered_tanh(v) tanh(REAL(v))
#define offered_atan2(y, x) ALIKE(atan2, REAL(y), REAL(x))
#define offered_fmod(a, b) ALIKE(fmod, REAL(a), REAL(b))
#define offered_pow(a, b) ALIKE(pow, REAL(a), REAL(b))
