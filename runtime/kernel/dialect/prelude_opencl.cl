// The dialect in OpenCL C 1.2.
// Kernels say `fma` where they mean it, so that fusing stages never changes their rounding.
#pragma OPENCL FP_CONTRACT OFF
#if DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define CUDA 0
#define FUNCTION static inline __attribute__((always_inline))
#define GLOBAL __global
#define SHARED __local
#define ALIGNED __attribute__((aligned(16)))
#if UNROLLS
#define UNROLL _Pragma("unroll")
#else
#define UNROLL
#endif
#define NO_UNROLL _Pragma("unroll 1")
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD ((int)get_local_id(0))
#define GRID_X ((int)get_group_id(0))
#define GRID_Y ((int)(get_group_id(1) + get_group_id(2) * get_num_groups(1)))

#define READ_BYTES __global const uchar* restrict
#define WRITTEN_BYTES __global uchar* restrict
#define TEXTURE __read_only image2d_t
#define TEXEL_ROW __read_only image1d_buffer_t
#define SURFACE __write_only image2d_t

typedef float4 Pixel;

FUNCTION Pixel pixel(float x, float y, float z, float w) { return (Pixel)(x, y, z, w); }
FUNCTION Pixel splat(float v) { return (Pixel)(v); }

#define fetch_unsigned(texture, x, y) read_imageui(texture, (int2)(x, y))
#define fetch_signed(texture, x, y) as_uint4(read_imagei(texture, (int2)(x, y)))
#define fetch_float(texture, x, y) read_imagef(texture, (int2)(x, y))
