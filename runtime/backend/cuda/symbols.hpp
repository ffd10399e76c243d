#pragma once

#include <dlfcn.h>

#include <string>

// Expands `name` first, since the headers rename many functions to a versioned symbol.
#define TEXFLOW_SYMBOL_NAME(name) TEXFLOW_QUOTED(name)
#define TEXFLOW_QUOTED(name) #name

namespace texflow::backend::cuda {

/// Sets `missing` to the name if the library lacks it.
template <class Function>
void find_symbol(void* library, const char* name, Function& function, std::string& missing) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  if (function == nullptr) missing = name;
}

}  // namespace texflow::backend::cuda
