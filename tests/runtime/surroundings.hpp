// Changes to the process's surroundings that last as long as an object.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <texflow/log.hpp>

#include "tests/support/catch.hpp"

namespace texflow::test {

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    setenv(name, value.c_str(), 1);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ~ScopedVariable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};

/// An empty folder for compiled kernels.
class EmptyCache {
 public:
  EmptyCache() = default;
  ~EmptyCache() {
    std::error_code ignored;
    std::filesystem::permissions(folder, std::filesystem::perms::owner_all, ignored);
    std::filesystem::remove_all(folder, ignored);
  }

  [[nodiscard]] std::vector<std::filesystem::path> entries() const {
    return {std::filesystem::directory_iterator(folder / "kernels"), {}};
  }

  const std::filesystem::path folder = make_folder();

 private:
  static std::filesystem::path make_folder() {
    std::string pattern = std::filesystem::temp_directory_path() / "texflow-cache-XXXXXX";
    REQUIRE(mkdtemp(pattern.data()) != nullptr);
    return pattern;
  }

  ScopedVariable variable_{"TEXFLOW_CACHE_DIR", folder};
};

class CapturedWarnings {
 public:
  CapturedWarnings()
      : previous_(set_log_handler([this](LogLevel level, std::string_view message) {
          if (level == LogLevel::warning) messages.emplace_back(message);
        })) {}
  CapturedWarnings(const CapturedWarnings&) = delete;
  ~CapturedWarnings() { set_log_handler(previous_); }

  std::vector<std::string> messages;

 private:
  LogHandler previous_;
};

inline std::string opencl_drivers() {
  const char* names = std::getenv("OCL_ICD_FILENAMES");
  return names != nullptr ? names : "";
}
/// Khronos' loader cuts the variable short after its first name, in place.
inline const std::string opencl_drivers_at_start = opencl_drivers();

/// This program again, running the hidden test with this tag in the present environment.
class ChildTest {
 public:
  explicit ChildTest(const std::string& tag) {
    const ScopedVariable program("TEXFLOW_TEST_PROGRAM", std::filesystem::read_symlink("/proc/self/exe"));
    std::optional<ScopedVariable> drivers;
    if (!opencl_drivers().empty()) drivers.emplace("OCL_ICD_FILENAMES", opencl_drivers_at_start);
    pipe_ = popen(("\"$TEXFLOW_TEST_PROGRAM\" '" + tag + "' 2>&1").c_str(), "r");
    REQUIRE(pipe_ != nullptr);
  }
  ChildTest(const ChildTest&) = delete;
  ~ChildTest() { pclose(pipe_); }

  static bool is_running() { return std::getenv("TEXFLOW_TEST_PROGRAM") != nullptr; }

  void check_passed() {
    std::string output;
    for (int letter = std::fgetc(pipe_); letter != EOF; letter = std::fgetc(pipe_)) output += static_cast<char>(letter);
    CHECK_HAS(output, "1 passed, 0 failed, 0 skipped");
  }

 private:
  std::FILE* pipe_;
};

}  // namespace texflow::test
