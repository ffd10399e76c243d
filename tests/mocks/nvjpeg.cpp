// An nvJPEG that says where it was loaded from, and then works on no GPU.
#include "runtime/io/gpu/nvjpeg.hpp"

#include <cstdio>

#include "tests/mocks/mock.hpp"

#define MOCK_NOT_ON_THIS_GPU(name) MOCK_STATUS(name, NVJPEG_STATUS_ARCH_MISMATCH)
TEXFLOW_NVJPEG_FUNCTIONS(MOCK_NOT_ON_THIS_GPU)

namespace {
[[gnu::constructor]] void announce() { std::fprintf(stderr, "loaded %s\n", own_file().c_str()); }
}  // namespace
