#pragma once

#include <filesystem>
#include <functional>
#include <texflow/image.hpp>

namespace texflow {

using ImageReader = std::function<Image(const std::filesystem::path& file)>;

/// Gives filters a way to read the image files that their options name, as `overlay file=` does. This library holds no
/// codec, so a program that links `texflow::io` calls `set_image_reader([](auto& file) { return load(file); })`.
/// The process has one reader, which any thread may set, and which is called on the thread that makes a filter.
TEXFLOW_API void set_image_reader(ImageReader reader);

}  // namespace texflow
