// The manifest: a line of JSON for each input. It is written for other programs, and texflow never relies on it.
#pragma once

#include "apps/texflow/run/files/inputs.hpp"
#include "apps/texflow/run/outcomes/outcome.hpp"

namespace texflow::command {

std::string manifest_line(const Input& input, const Outcome& outcome, std::string_view device);

/// Throws if writing a manifest there would destroy anything but a manifest of this version.
void check_manifest_path(const fs::path& path);

}  // namespace texflow::command
