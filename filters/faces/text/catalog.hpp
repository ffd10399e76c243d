#pragma once

#include "filters/catalog/declaration.hpp"

namespace texflow::text {

/// Every family's stages. Each family defines `void declare_<family>(std::vector<StageDeclaration>&)` in this
/// namespace.
const std::vector<StageDeclaration>& declarations();
/// Those of them, and those of their keys, that text has.
const std::vector<StageDeclaration>& catalog();

}  // namespace texflow::text
