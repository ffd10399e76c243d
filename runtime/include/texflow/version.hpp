// A program that builds against one release builds against every later one with the same major version.
// docs/compatibility.md says what that covers.
#pragma once

#include <string_view>
#include <texflow/export.hpp>

// The release of these headers. The build takes its version from here.
#define TEXFLOW_VERSION_MAJOR 1
#define TEXFLOW_VERSION_MINOR 1
#define TEXFLOW_VERSION_PATCH 0

namespace texflow {

/// The release of the library that is running, such as `1.0.0`.
TEXFLOW_API std::string_view version();

}  // namespace texflow
