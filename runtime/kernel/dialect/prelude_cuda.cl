// Gives CUDA the part of OpenCL C that the dialect uses.
#define CUDA 1
#define FUNCTION static __device__ __forceinline__
#define GLOBAL
#define SHARED
#define ALIGNED __align__(16)
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define BARRIER() __syncthreads()
#define THREAD ((int)threadIdx.x)
#define GRID_X ((int)blockIdx.x)
#define GRID_Y ((int)(blockIdx.y + blockIdx.z * gridDim.y))

#define READ_BYTES const uchar* __restrict__
#define WRITTEN_BYTES uchar* __restrict__
#define TEXTURE unsigned long long
#define SURFACE unsigned long long

#define INFINITY __int_as_float(0x7f800000)

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef float4 Pixel;

FUNCTION Pixel pixel(float x, float y, float z, float w) { return make_float4(x, y, z, w); }
FUNCTION Pixel splat(float v) { return pixel(v, v, v, v); }
FUNCTION float as_float(uint bits) { return __uint_as_float(bits); }
FUNCTION uint as_uint(float v) { return __float_as_uint(v); }
FUNCTION int clamp(int v, int low, int high) { return min(max(v, low), high); }
FUNCTION float clamp(float v, float low, float high) { return fminf(fmaxf(v, low), high); }
FUNCTION uint popcount(uint bits) { return __popc(bits); }
FUNCTION float mix(float a, float b, float t) { return a + (b - a) * t; }

#define PIXEL_OPERATOR(op)                                                                                         \
  FUNCTION Pixel operator op(Pixel a, Pixel b) { return pixel(a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w); } \
  FUNCTION Pixel operator op(Pixel a, float b) { return a op splat(b); }                                          \
  FUNCTION Pixel operator op(float a, Pixel b) { return splat(a) op b; }                                          \
  FUNCTION void operator op##=(Pixel& a, Pixel b) { a = a op b; }                                                 \
  FUNCTION void operator op##=(Pixel& a, float b) { a = a op b; }
PIXEL_OPERATOR(+)
PIXEL_OPERATOR(-)
PIXEL_OPERATOR(*)
PIXEL_OPERATOR(/)
FUNCTION Pixel operator-(Pixel a) { return pixel(-a.x, -a.y, -a.z, -a.w); }

#define PIXEL_UNARY(f) \
  FUNCTION Pixel f(Pixel a) { return pixel(f(a.x), f(a.y), f(a.z), f(a.w)); }
PIXEL_UNARY(fabs)
PIXEL_UNARY(floor)
PIXEL_UNARY(rint)
PIXEL_UNARY(sqrt)
PIXEL_UNARY(exp)
PIXEL_UNARY(log)
PIXEL_UNARY(sin)
PIXEL_UNARY(cos)

#define PIXEL_BINARY(f) \
  FUNCTION Pixel f(Pixel a, Pixel b) { return pixel(f(a.x, b.x), f(a.y, b.y), f(a.z, b.z), f(a.w, b.w)); }
PIXEL_BINARY(fmin)
PIXEL_BINARY(fmax)
PIXEL_BINARY(pow)
FUNCTION Pixel fmin(Pixel a, float b) { return fmin(a, splat(b)); }
FUNCTION Pixel fmax(Pixel a, float b) { return fmax(a, splat(b)); }
FUNCTION Pixel clamp(Pixel v, float low, float high) { return fmin(fmax(v, low), high); }
FUNCTION Pixel mix(Pixel a, Pixel b, float t) { return a + (b - a) * t; }
FUNCTION Pixel fma(Pixel a, Pixel b, Pixel c) {
  return pixel(fmaf(a.x, b.x, c.x), fmaf(a.y, b.y, c.y), fmaf(a.z, b.z, c.z), fmaf(a.w, b.w, c.w));
}

// Texture fetches by whole coordinates. Integers come as they are, floats as their bits.
#define FETCH(name, type)                                                                       \
  FUNCTION uint4 name(TEXTURE texture, int x, int y) {                                          \
    uint4 v;                                                                                    \
    asm("tex.2d.v4." type ".s32 {%0, %1, %2, %3}, [%4, {%5, %6}];"                              \
        : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : "l"(texture), "r"(x), "r"(y));           \
    return v;                                                                                   \
  }
FETCH(fetch_unsigned, "u32")
FETCH(fetch_signed, "s32")
FETCH(fetch_float_bits, "f32")
FUNCTION Pixel fetch_float(TEXTURE texture, int x, int y) {
  const uint4 v = fetch_float_bits(texture, x, y);
  return pixel(as_float(v.x), as_float(v.y), as_float(v.z), as_float(v.w));
}
FUNCTION Pixel fetch_filtered(TEXTURE texture, float x, float y) { return tex2D<float4>(texture, x, y); }
// Whole coordinates are nodes. Fractions have 8 bits.
FUNCTION Pixel sample_volume(TEXTURE volume, Pixel at) {
  return tex3D<float4>(volume, at.x + 0.5f, at.y + 0.5f, at.z + 0.5f);
}

// Surfaces take raw bytes at a byte position, whatever their format.
FUNCTION void store_surface(SURFACE surface, int byte, int y, const uint* words, int bytes) {
  if (bytes == 1) surf2Dwrite((uchar)words[0], surface, byte, y);
  if (bytes == 2) surf2Dwrite((ushort)words[0], surface, byte, y);
  if (bytes == 4) surf2Dwrite(words[0], surface, byte, y);
  if (bytes == 8) surf2Dwrite(make_uint2(words[0], words[1]), surface, byte, y);
  if (bytes == 16) surf2Dwrite(make_uint4(words[0], words[1], words[2], words[3]), surface, byte, y);
}
