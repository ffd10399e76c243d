// Each format's facts, and its codec.
#include <cctype>

#include "runtime/core/limits.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

/// Null for a codec that is left out of this build, whose functions are then not defined.
Codec built_codec(FileFormat format) {
  switch (format) {
#if TEXFLOW_HAS_JPEG
    case FileFormat::jpeg: return {open_jpeg, nullptr, start_jpeg};
#endif
#if TEXFLOW_HAS_PNG
    case FileFormat::png: return {open_png, write_animated_png, start_png};
#endif
#if TEXFLOW_HAS_TIFF
    case FileFormat::tiff: return {open_tiff, nullptr, start_tiff};
#endif
#if TEXFLOW_HAS_WEBP
    case FileFormat::webp: return {open_webp, write_webp};
#endif
#if TEXFLOW_HAS_AVIF
    case FileFormat::avif: return {open_avif, write_avif};
#endif
#if TEXFLOW_HAS_HEIC
    case FileFormat::heic: return {open_heic};
#endif
#if TEXFLOW_HAS_GIF
    case FileFormat::gif: return {open_gif};
#endif
#if TEXFLOW_HAS_STB
    case FileFormat::bmp: return {open_bmp};
    case FileFormat::tga: return {open_tga};
    case FileFormat::hdr: return {open_hdr};
#endif
    case FileFormat::pnm: return {open_pnm};
    default: return {};
  }
}

std::vector<FormatFacts> make_facts() {
  using enum Depth;
  // clang-format off
  std::vector<FormatFacts> all{
      {.format = FileFormat::jpeg, .name = "JPEG", .extensions = {".jpg", ".jpeg", ".jpe", ".jfif"},
       .library = "libjpeg-turbo", .longest_side = 65500, .depths = {u8}},
      {.format = FileFormat::png, .name = "PNG", .extensions = {".png", ".apng"}, .library = "libpng",
       .longest_side = limits::side, .depths = {u8, u16}, .sequence = Sequence::animation,
       .alpha = true, .lossless = true, .labels = true, .hdr = true},
      {.format = FileFormat::tiff, .name = "TIFF", .extensions = {".tif", ".tiff"}, .library = "libtiff",
       .longest_side = limits::side, .depths = {u8, u16, s16, s32, f32}, .sequence = Sequence::pages,
       .alpha = true, .bands = true, .lossless = true, .labels = true},
      {.format = FileFormat::webp, .name = "WebP", .extensions = {".webp"}, .library = "libwebp",
       .longest_side = 16383, .depths = {u8}, .sequence = Sequence::animation, .alpha = true, .lossless = true},
      {.format = FileFormat::avif, .name = "AVIF", .extensions = {".avif"}, .library = "libavif",
       .longest_side = 16384, .depths = {u8, u16}, .sequence = Sequence::animation,
       .alpha = true, .lossless = true, .hdr = true},
      {FileFormat::heic, "HEIC", {".heic", ".heif", ".hif"}, "libheif"},
      {FileFormat::pnm, "PNM", {".pnm", ".ppm", ".pgm", ".pbm"}, "texflow"},
      {FileFormat::bmp, "BMP", {".bmp"}, "stb_image"},
      {FileFormat::tga, "TGA", {".tga"}, "stb_image"},
      {FileFormat::gif, "GIF", {".gif"}, "giflib"},
      {FileFormat::hdr, "HDR", {".hdr"}, "stb_image"},
  };
  // clang-format on
  for (FormatFacts& facts : all) {
    facts.available = built_codec(facts.format).open != nullptr;
    facts.writable = !facts.depths.empty();
  }
  return all;
}

/// In lower case, and with a dot.
std::string as_extension(std::string_view word) {
  std::string extension = word.starts_with('.') ? "" : ".";
  for (const char letter : word) extension += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

}  // namespace

std::span<const FormatFacts> file_formats() {
  static const std::vector<FormatFacts> all = make_facts();
  return all;
}

const FormatFacts& facts_of(FileFormat format) {
  const auto index = static_cast<std::size_t>(format);
  require(index < file_formats().size(), "{} is no file format", index);
  return file_formats()[index];
}

Codec available_codec(FileFormat format) {
  const FormatFacts& facts = facts_of(format);
  if (!facts.available) {
    fail(ErrorKind::unsupported, "{} needs {}, which was missing when texflow was built", facts.name, facts.library);
  }
  return built_codec(format);
}

std::optional<FileFormat> format_named(std::string_view name) {
  const std::string extension = as_extension(name);
  for (const FormatFacts& facts : file_formats()) {
    if (std::ranges::count(facts.extensions, extension) > 0) return facts.format;
  }
  return std::nullopt;
}

bool has_image_extension(const std::filesystem::path& path) {
  return format_named(path.extension().native()).has_value();
}

bool has_raw_extension(const std::filesystem::path& path) {
  return is_among(
      as_extension(path.extension().native()),
      {".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf", ".fff", ".gpr", ".iiq", ".kdc", ".mef", ".mos",
       ".mrw", ".nef", ".nrw", ".orf", ".pef", ".raf", ".raw", ".rw2", ".rwl", ".sr2", ".srf", ".srw", ".x3f"});
}

Format stored_format(FileFormat file_format, Format pixels) {
  const FormatFacts& facts = facts_of(file_format);
  if (!facts.writable) return pixels;
  const Depth depth = std::ranges::count(facts.depths, depth_of(pixels)) > 0 ? depth_of(pixels) : facts.depths.back();
  const int colours = file_format == FileFormat::webp ? 3 : colour_channels(pixels);
  return make_format(depth, colours + (facts.alpha && has_alpha(pixels) ? 1 : 0));
}

bool holds_frames(FileFormat format, const Contents& contents) {
  const Sequence held = facts_of(format).sequence;
  return contents.frames.size() <= 1 || held == Sequence::pages ||
         (held == Sequence::animation && contents.sequence == held);
}

FileFormat default_format(const Contents& contents) {
  if (contents.file_format <= FileFormat::webp) return contents.file_format;
  if (contents.frames.size() > 1) return contents.sequence == Sequence::animation ? FileFormat::webp : FileFormat::tiff;
  require(!contents.frames.empty(), "there is no frame");
  const Frame& frame = contents.frames.front();
  if (is_float(depth_of(frame.format))) return FileFormat::tiff;
  return contents.lossy && !frame.has_alpha() ? FileFormat::jpeg : FileFormat::png;
}

}  // namespace texflow::io
