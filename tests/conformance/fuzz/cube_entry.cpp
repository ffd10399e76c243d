// libFuzzer's entry for .cube files.
#include "tests/conformance/fuzz/cube_entry.hpp"

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT(*-identifier-naming)
  texflow::test::reads_soundly({reinterpret_cast<const char*>(data), size});
  return 0;
}
