// The file formats: what each holds, and how it is recognised.
#pragma once

#include <filesystem>
#include <optional>
#include <texflow/files.hpp>
#include <texflow/types.hpp>

namespace texflow::io {

/// A kind of image file.
enum class FileFormat : std::uint8_t { jpeg, png, tiff, webp, avif, heic, pnm, bmp, tga, gif, hdr };

/// How a file's frames belong together.
enum class Sequence : std::uint8_t {
  still,      ///< There is one.
  animation,  ///< They are of one size and format, and each is the whole picture at its time.
  pages,      ///< Pages, slices or views, each with a size and format of its own.
};

/// What texflow knows of a format. The text lasts as long as the program.
struct FormatFacts {
  FileFormat format = FileFormat::png;
  std::string_view name;                     ///< `JPEG`, `WebP`.
  std::vector<std::string_view> extensions;  ///< With their dots, the usual one first.
  std::string_view library;                  ///< What reads and writes it: `libjpeg-turbo`.
  bool available = false;                    ///< Whether this build has the codec.
  bool writable = false;                     ///< Whether texflow writes it. The rest is about the files that it writes.
  int longest_side = 0;
  std::vector<Depth> depths;
  Sequence sequence = Sequence::still;  ///< What it holds besides one frame.
  bool alpha = false;
  bool bands = false;     ///< Channels beyond colour and alpha.
  bool lossless = false;  ///< Always, or on request.
  bool labels = false;    ///< Whether it takes a `Frame` that is `exact`.
  bool hdr = false;       ///< Whether it can label pixels as PQ or HLG.
};

/// Every format, in the order of `FileFormat`.
TEXFLOW_API std::span<const FormatFacts> file_formats();
TEXFLOW_API const FormatFacts& facts_of(FileFormat format);

/// From a name or an extension, with or without its dot, in any letter case: `jpeg`, `.JPG`.
TEXFLOW_API std::optional<FileFormat> format_named(std::string_view name);

/// `detect_format` looks no further than this.
inline constexpr std::size_t signature_bytes = 256;
/// From a file's first bytes. The signatures of PNM, BMP and TGA are so short that other files may have them.
TEXFLOW_API std::optional<FileFormat> detect_format(ByteSpan start);

TEXFLOW_API bool has_image_extension(const std::filesystem::path& path);
TEXFLOW_API bool has_raw_extension(const std::filesystem::path& path);
/// Whether the whole file is a camera's RAW, which `detect_format` takes for TIFF. `probe` and `decode` refuse it.
TEXFLOW_API bool is_camera_raw(ByteSpan file);

}  // namespace texflow::io
