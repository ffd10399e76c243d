// Libraries that are loaded at run time, so that programs start without them.
#pragma once

#include <dlfcn.h>

#include <string>
#include <type_traits>

#include "runtime/system/forks.hpp"

// Expands `name` first, since CUDA's headers rename many functions to a versioned symbol.
#define TEXFLOW_SYMBOL_NAME(name) TEXFLOW_QUOTED(name)
#define TEXFLOW_QUOTED(name) #name

// For lists of functions: one declares each as a member, the other finds it in `library` for the object `api`.
#define TEXFLOW_DECLARE_IMPORT(name) Imported<decltype(::name)> name;  // NOLINT(bugprone-macro-parentheses)
#define TEXFLOW_FIND_IMPORT(name) library.find(TEXFLOW_SYMBOL_NAME(name), api.name);

namespace texflow {

template <class Function>
class Imported;

/// A function of such a library. A forked child does not call it: there, one that returns a status returns 1, which is
/// a failure in every driver, and one that makes an object throws. So destructors need no test of their own.
template <class Result, class... Parameters>
class Imported<Result(Parameters...)> {
 public:
  Result operator()(Parameters... arguments) const {
    if constexpr (std::is_pointer_v<Result>) {
      refuse_if_forked();
    } else {
      if (forked_from_devices()) return static_cast<Result>(1);
    }
    return function_(arguments...);
  }

 private:
  friend class SharedLibrary;
  Result (*function_)(Parameters...) = nullptr;
};

/// It stays loaded until the process ends.
class SharedLibrary {
 public:
  /// A bare name is sought on the system's path.
  explicit SharedLibrary(const std::string& file) : handle_(dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL)) {}

  /// What the program was linked or started with comes first, as it would for the linker: that may be a loader of its
  /// own, or a simulator such as Oclgrind.
  static SharedLibrary opencl() {
    SharedLibrary library("libOpenCL.so.1");
    library.program_first_ = dlsym(RTLD_DEFAULT, "clGetPlatformIDs") != nullptr;
    return library;
  }

  [[nodiscard]] bool is_open() const { return handle_ != nullptr || program_first_; }
  /// The name of a function that `find` did not find, if there was one.
  [[nodiscard]] const std::string& missing() const { return missing_; }

  template <class Function>
  void find(const char* name, Imported<Function>& imported) {
    void* address = program_first_ ? dlsym(RTLD_DEFAULT, name) : nullptr;
    if (address == nullptr && handle_ != nullptr) address = dlsym(handle_, name);
    if (address == nullptr) missing_ = name;
    imported.function_ = reinterpret_cast<Function*>(address);
  }

  /// That of the file which defines this function.
  [[nodiscard]] std::filesystem::path folder_of(const char* name) const {
    Dl_info found{};
    if (dladdr(dlsym(handle_, name), &found) == 0) return {};
    return std::filesystem::path(found.dli_fname).parent_path();
  }

 private:
  void* handle_;
  bool program_first_ = false;
  std::string missing_;
};

}  // namespace texflow
