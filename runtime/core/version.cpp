#include <texflow/version.hpp>

namespace texflow {

std::string_view version() { return TEXFLOW_RELEASE; }

}  // namespace texflow
