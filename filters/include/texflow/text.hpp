#pragma once

#include <filesystem>
#include <string_view>
#include <texflow/graph.hpp>

namespace texflow {

/// How `parse_pipeline` reads.
struct TextOptions {
  /// Where relative paths in the text start. Empty is the working directory.
  std::filesystem::path directory{};
  /// The last channel of two or four is alpha, and spatial stages are wrapped in `Premultiplied`.
  bool alpha = false;
};

/// Reads pipeline text, such as `resize fit=800x800 | gaussian sigma=1`, `@file.flow` or `@name`.
/// The error for a mistake points at it and gives the nearest valid name. Any thread may call it.
/// In text, values of pixels are on a scale of 0 to 255 at every depth. docs/filters.md has the stages.
TEXFLOW_API Filter parse_pipeline(std::string_view text, const TextOptions& options = {});

}  // namespace texflow
