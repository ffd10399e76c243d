// An NVRTC that knows its version and its cards, and compiles nothing. It is a link to a file that is named for the
// version, such as `12.4`.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "tests/mocks/mock.hpp"

extern "C" int nvrtcVersion(int* major, int* minor) {
  return std::sscanf(canonical(own_file()).filename().c_str(), "%d.%d", major, minor) == 2 ? 0 : 1;
}

namespace {

std::vector<int> architectures() {
  std::pair<int, int> version;
  nvrtcVersion(&version.first, &version.second);
  std::vector known{75, 80, 86, 87, 89, 90};
  if (version.first < 13) known.insert(known.begin(), {50, 60, 61, 70});
  if (version >= std::pair(12, 8)) known.insert(known.end(), {100, 120});
  return known;
}

}  // namespace

extern "C" int nvrtcGetNumSupportedArchs(int* count) {
  *count = static_cast<int>(architectures().size());
  return 0;
}

extern "C" int nvrtcGetSupportedArchs(int* ascending) {
  std::ranges::copy(architectures(), ascending);
  return 0;
}

extern "C" const char* nvrtcGetErrorString(int /*result*/) { return "a mock compiles nothing"; }

MOCK_STATUS(nvrtcCreateProgram, 2)
MOCK_STATUS(nvrtcDestroyProgram, 2)
MOCK_STATUS(nvrtcCompileProgram, 2)
MOCK_STATUS(nvrtcGetProgramLogSize, 2)
MOCK_STATUS(nvrtcGetProgramLog, 2)
MOCK_STATUS(nvrtcGetCUBINSize, 2)
MOCK_STATUS(nvrtcGetCUBIN, 2)
