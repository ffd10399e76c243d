#pragma once

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "runtime/system/shared_library.hpp"

/// Exports a function of this name that takes anything and gives this status.
#define MOCK_STATUS(name, status)                                  \
  extern "C" int mock_##name() __asm__(TEXFLOW_SYMBOL_NAME(name)); \
  int mock_##name() { return status; }

namespace {

inline std::string setting(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : value;
}

/// The file that this copy of the mock was loaded from.
inline std::filesystem::path own_file() {
  Dl_info found{};
  dladdr(reinterpret_cast<void*>(&own_file), &found);
  return found.dli_fname;
}

}  // namespace
