#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <texflow/export.hpp>

namespace texflow {

/// Why a call failed.
enum class ErrorKind : std::uint8_t {
  invalid_argument,  ///< A wrong option, view or piece of text.
  unsupported,       ///< Valid, but not on this device or in this build.
  limit,             ///< Beyond a stated limit.
  out_of_memory,     ///< An image does not fit, on the host or on the device.
  compilation,       ///< A kernel did not build; the message holds the compiler's log.
  device,            ///< No usable device, or a driver call failed.
  file,              ///< A file cannot be read or written, or is damaged.
};

/// What texflow throws, besides `std::bad_alloc` and what your own callbacks throw. The message names the stage, the
/// argument and the limit. It is for people, and its wording may change: let a program go by `kind`.
class TEXFLOW_API Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace texflow
