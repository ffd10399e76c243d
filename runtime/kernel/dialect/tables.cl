// What a kernel's arguments are made of. kernel/layout.hpp mirrors the structs.
#if TABLED
#define RECORD struct ALIGNED
#else
#define RECORD struct
#endif

typedef RECORD {
  long offset, plane_pitch;
  int pitch, x, y, unused;
} Place;

typedef struct {
  int width, height;
} Extent;

typedef struct {
  int constants, values, starts, owners, shift, each, first_group, unused;
} Launch;

// Not casts: an argument's macro must not start with a parenthesis, or OpenCL reads `(float8)x[k]` as a vector literal.
#define TABLE_OF(type)                                                                                     \
  FUNCTION GLOBAL const type* type##_table(GLOBAL const uchar* at) { return (GLOBAL const type*)at; } \
  FUNCTION GLOBAL type* type##_reserved(GLOBAL uchar* at) { return (GLOBAL type*)at; }
TABLE_OF(float)
TABLE_OF(int)
TABLE_OF(uint)
