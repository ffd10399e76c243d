// For CPU devices, where one thread works along rows of floats with the processor's vectors. OpenCL only.
#define LANES 8
typedef float8 Lanes;
typedef float8 __attribute__((aligned(4))) LooseLanes;
typedef float4 __attribute__((aligned(4))) LoosePixel;
typedef uchar8 __attribute__((aligned(1))) LooseBytes;
typedef ushort8 __attribute__((aligned(2))) LooseShorts;
typedef uchar4 __attribute__((aligned(1))) LooseByteQuad;
typedef ushort4 __attribute__((aligned(2))) LooseShortQuad;

// As `convert_`, for vectors of any length, and without PoCL's detour through halves of them.
#define CONVERT(v, Type) __builtin_convertvector(v, Type)
// PREFETCH asks for the cache line at any address. A loop that does so for its next row keeps memory busy while it
// computes. Compilers that go through SPIR have neither that nor vectors of more than 16 elements.
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(at) __builtin_prefetch((const void*)(size_t)(at), 0, 2)
#define VECTOR_BYTES 32
#else
#define PREFETCH(at)
#define VECTOR_BYTES 16
#endif

FUNCTION Lanes get_lanes(const float* from) { return *(const LooseLanes*)from; }
FUNCTION void put_lanes(float* to, Lanes v) { *(LooseLanes*)to = v; }

FUNCTION Pixel get_pixel(int channels, const float* row, int i) {
  Pixel p = splat(0.0f);
  EACH_CHANNEL(p, channels, row[i * channels + c]);
  return p;
}

// It may overwrite the next pixel, and so needs room for one after the last.
FUNCTION void put_loosely(int channels, float* row, int i, Pixel p) {
  if (channels == 1) row[i] = p.x;
  else *(LoosePixel*)(row + i * channels) = p;
}

// A run is a row of interleaved samples, whose depth is F32 or U8.
FUNCTION void put_in_run(int depth, int channels, void* row, int i, Pixel p) {
  if (depth == F32) put_pixel(channels, (float*)row, i, p);
  UNROLL for (int c = 0; c < 4; ++c) if (depth == U8 && c < channels) ((uchar*)row)[i * channels + c] = (int)channel(p, c);
}

FUNCTION Lanes load_lanes(int depth, GLOBAL const uchar* row, int i) {
  if (depth == U8) return convert_float8(convert_int8(*(GLOBAL const LooseBytes*)(row + i)));
  if (depth == F16) return vload_half8(0, (GLOBAL const half*)row + i);
  if (SAMPLE_BYTES(depth) == 4) return *(GLOBAL const LooseLanes*)(row + i * 4);
  const ushort8 bits = *(GLOBAL const LooseShorts*)(row + i * 2);
  if (depth == BF16) return as_float8(convert_uint8(bits) << 16);
  return convert_float8(depth == S16 ? convert_int8(as_short8(bits)) : convert_int8(bits));
}

FUNCTION void store_lanes(int depth, GLOBAL uchar* row, int i, Lanes v) {
  if (depth == F16) {
    vstore_half8_rte(v, 0, (GLOBAL half*)row + i);
  } else if (SAMPLE_BYTES(depth) == 4) {
    *(GLOBAL LooseLanes*)(row + i * 4) = v;
  } else if (depth == BF16) {
    const uint8 bits = as_uint8(v), rounded = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    *(GLOBAL LooseShorts*)(row + i * 2) = convert_ushort8(v == v ? rounded : (uint8)0x7fc0);
  } else {
    const Lanes low = depth == S16 ? -32768.0f : 0.0f, high = FULL_SCALE(depth);
    if (depth == S16) v = v == v ? v : (Lanes)0.0f;
    v = v > low ? v : low;
    v = v < high ? v : high;
    // Adding 1.5 * 2^23 rounds to nearest even, and leaves the integer in the low bits.
    const uint8 bits = as_uint8(v + 12582912.0f);
    if (depth == U8) *(GLOBAL LooseBytes*)(row + i) = convert_uchar8(bits);
    if (depth != U8) *(GLOBAL LooseShorts*)(row + i * 2) = convert_ushort8(bits);
  }
}
