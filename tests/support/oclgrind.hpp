// For tests that Oclgrind starts. It simulates an OpenCL device, and reports stray accesses and races.
#pragma once

#include <sched.h>

#include <cstdlib>
#include <iostream>

#include "runtime/backend/discovery.hpp"
#include "runtime/core/internals.hpp"
#include "tests/support/catch.hpp"

namespace texflow::test::simulation {

inline constexpr const char* not_simulated = "it must be started by oclgrind";

/// Oclgrind calls itself a GPU. Posing as a CPU, it gets the other variants.
inline Device open_oclgrind(DeviceKind kind) {
  const auto context = backend::opencl::open_device(0);
  auto& info = const_cast<DeviceInfo&>(context->abilities().info);
  info.kind = kind;
  if (kind == DeviceKind::cpu) info.id += " as a CPU";
  return Internals::device(context);
}

inline void set_up_oclgrind() {
  setenv("OCLGRIND_DATA_RACES", "1", 1);
  setenv("OCLGRIND_CHECK_API", "1", 1);
  setenv("OCLGRIND_LOCAL_MEM_SIZE", "65536", 1);
  setenv("OCLGRIND_MAX_ERRORS", "100000000", 1);
  // It cannot be called from two threads, and on one core there is only one.
  cpu_set_t core;
  CPU_ZERO(&core);
  CPU_SET(sched_getcpu(), &core);
  REQUIRE(sched_setaffinity(0, sizeof core, &core) == 0);
}

/// Oclgrind's findings change no status: it only prints them. This keeps the start of what it prints.
class Findings : private std::streambuf {
 public:
  explicit Findings(std::size_t longest = 1500) : longest_(longest), usual_(std::cerr.rdbuf(this)) {}
  ~Findings() override { std::cerr.rdbuf(usual_); }
  Findings(const Findings&) = delete;
  Findings& operator=(const Findings&) = delete;

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  int overflow(int letter) override {
    if (text_.size() < longest_ && (letter != '\n' || !text_.empty())) text_ += static_cast<char>(letter);
    return letter;
  }

  std::size_t longest_;
  std::streambuf* usual_;
  std::string text_;
};

}  // namespace texflow::test::simulation
