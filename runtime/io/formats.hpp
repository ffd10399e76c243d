// The file formats, and how each is recognised.
#pragma once

#include <filesystem>
#include <optional>

#include "runtime/io/bytes.hpp"

namespace texflow::io {

enum class FileFormat : std::uint8_t { jpeg, png, tiff, webp, avif, heic, pnm, bmp, tga, gif, hdr };

/// `JPEG`, `WebP`.
std::string_view name_of(FileFormat format);
/// What reads and writes it: `libjpeg-turbo`, `stb_image`.
std::string_view library_of(FileFormat format);
/// The usual one, with its dot: `.jpg`.
std::string_view extension_of(FileFormat format);
/// From a name or an extension, with or without its dot, in any letter case: `jpeg`, `.JPG`.
std::optional<FileFormat> format_named(std::string_view name);

/// Whether texflow writes the format at all. If this build lacks the codec, `encode` says so.
bool is_writable(FileFormat format);
/// Whether this build has the codec.
bool is_available(FileFormat format);

/// `detect_format` looks no further than this.
inline constexpr std::size_t signature_bytes = 256;
std::optional<FileFormat> detect_format(ByteSpan start);

bool has_image_extension(const std::filesystem::path& path);
bool has_raw_extension(const std::filesystem::path& path);
/// Whether the whole file is a camera's RAW, which `detect_format` takes for TIFF. `probe` and `decode` refuse it.
bool is_camera_raw(ByteSpan file);

}  // namespace texflow::io
