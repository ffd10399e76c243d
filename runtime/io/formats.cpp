#include "runtime/io/formats.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>

#include "runtime/io/byte_order.hpp"
#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/metadata/exif.hpp"

namespace texflow::io {
namespace {

/// Whether `word`, in any letter case and with or without its dot, is in a list such as `.jpg.jpeg`.
bool lists_extension(std::string_view list, std::string_view word) {
  if (word.starts_with('.')) word.remove_prefix(1);
  if (word.find('.') != std::string_view::npos) return false;
  std::string wanted = ".";
  for (const char letter : word) wanted += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return (std::string(list) + '.').find(wanted + '.') != std::string::npos;
}

bool is_one_of(std::uint32_t value, std::initializer_list<std::uint32_t> values) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

std::optional<FileFormat> format_of_brands(ByteSpan start) {
  std::optional<FileFormat> format;
  const std::size_t end = std::min<std::size_t>(number_at(start, 0, 4, std::endian::big), start.size());
  for (std::size_t at = 8; at + 4 <= end; at += 4) {
    const std::string_view brand = as_text(start.subspan(at, 4));
    if (brand == "avif" || brand == "avis") return FileFormat::avif;
    if (brand == "heic" || brand == "heix" || brand == "hevc" || brand == "mif1") format = FileFormat::heic;
  }
  return format;
}

bool looks_like_pnm(ByteSpan start) {
  const std::string_view text = as_text(start);
  const std::size_t next = text.find_first_not_of(" \t\r\n", 2);
  return next > 2 && next < text.size() && text[0] == 'P' && text[1] >= '1' && text[1] <= '6' &&
         (text[next] == '#' || std::isdigit(start[next]) != 0);
}

/// TGA has no signature, so every field of its header must make sense.
bool looks_like_tga(ByteSpan start) {
  if (start.size() < 18) return false;
  const auto word = [&](std::size_t at) { return number_at(start, at, 2, std::endian::little); };
  const bool mapped = start[1] == 1 && is_one_of(start[2], {1, 9}) && is_one_of(start[7], {15, 16, 24, 32});
  const bool direct = start[1] == 0 && is_one_of(start[2], {2, 3, 10, 11}) && word(3) == 0 && word(5) == 0;
  return (mapped || direct) && word(12) > 0 && word(14) > 0 && is_one_of(start[16], {8, 15, 16, 24, 32}) &&
         start[17] < 64;
}

}  // namespace

std::string_view name_of(FileFormat format) { return codec_for(format).name; }
std::string_view library_of(FileFormat format) { return codec_for(format).library; }

std::string_view extension_of(FileFormat format) {
  const std::string_view list = codec_for(format).extensions;
  return list.substr(0, list.find('.', 1));
}

std::optional<FileFormat> format_named(std::string_view name) {
  for (int i = 0; i <= static_cast<int>(FileFormat::hdr); ++i) {
    const auto format = static_cast<FileFormat>(i);
    if (lists_extension(codec_for(format).extensions, name)) return format;
  }
  return std::nullopt;
}

bool is_writable(FileFormat format) { return format <= FileFormat::webp; }
bool is_available(FileFormat format) { return codec_for(format).open != nullptr; }

std::optional<FileFormat> detect_format(ByteSpan start) {
  using std::string_view_literals::operator""sv;
  start = start.first(std::min(start.size(), signature_bytes));
  const auto begins = [&](std::string_view text) { return has_text(start, 0, text); };
  if (begins("\xff\xd8\xff")) return FileFormat::jpeg;
  if (begins("\x89PNG")) return FileFormat::png;
  if (begins("II*\0"sv) || begins("MM\0*"sv) || begins("II+\0"sv) || begins("MM\0+"sv)) return FileFormat::tiff;
  if (begins("RIFF") && has_text(start, 8, "WEBP")) return FileFormat::webp;
  if (has_text(start, 4, "ftyp")) return format_of_brands(start);
  if (begins("GIF87a") || begins("GIF89a")) return FileFormat::gif;
  if (begins("#?RADIANCE") || begins("#?RGBE")) return FileFormat::hdr;
  if (begins("BM") && is_one_of(number_at(start, 14, 4, std::endian::little), {12, 40, 52, 56, 64, 108, 124})) {
    return FileFormat::bmp;
  }
  if (looks_like_pnm(start)) return FileFormat::pnm;
  if (looks_like_tga(start)) return FileFormat::tga;
  return std::nullopt;
}

bool has_image_extension(const std::filesystem::path& path) {
  return format_named(path.extension().native()).has_value();
}

bool has_raw_extension(const std::filesystem::path& path) {
  return lists_extension(
      ".3fr.arw.cr2.cr3.crw.dcr.dng.erf.fff.gpr.iiq.kdc.mef.mos.mrw.nef.nrw.orf.pef.raf.raw.rw2.rwl.sr2.srf.srw.x3f",
      path.extension().native());
}

bool is_camera_raw(ByteSpan file) { return has_sensor_data(file); }

}  // namespace texflow::io
