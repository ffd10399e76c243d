#pragma once

#include "apps/texflow/batch/gpu_route.hpp"

namespace texflow::command {

/// Does all of `texflow run`. It throws only for what stops the whole batch.
ExitStatus run_batch(BatchOptions options, const std::function<decltype(open_nvjpeg)>& open_codecs = open_nvjpeg);

}  // namespace texflow::command
