#pragma once

#include <string>
#include <string_view>

namespace texflow::backend::opencl {

/// NVIDIA's compiler ignores `#line`, and reports `<kernel>:497`. This gives such places the file and line that the
/// source's directives name.
std::string with_named_lines(std::string_view log, std::string_view source);

}  // namespace texflow::backend::opencl
