#pragma once

#include <string_view>
#include <texflow/error.hpp>

namespace texflow::ocv {

/// Throws what handlers of `texflow::Error`, of `cv::Exception` and of `std::exception` all catch. The function's name
/// begins the message.
[[noreturn]] void throw_from(std::string_view function, const Error& error);

}  // namespace texflow::ocv
