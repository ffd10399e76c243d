#pragma once

#include "apps/texflow/run/gpu_route.hpp"

namespace texflow::command {

/// Does all of `texflow run`. It throws only for what stops the whole run.
ExitStatus run_files(RunOptions options, const std::function<decltype(open_nvjpeg)>& open_codecs = open_nvjpeg);

}  // namespace texflow::command
