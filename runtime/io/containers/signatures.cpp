// Tells a file's format by its first bytes.
#include <cctype>
#include <texflow/io/formats.hpp>

#include "runtime/io/containers/bytes.hpp"

namespace texflow::io {
namespace {

std::optional<FileFormat> format_of_brands(ByteSpan start) {
  std::optional<FileFormat> format;
  const std::size_t end = std::min<std::size_t>(big_at(start, 0, 4), start.size());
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
  const auto word = [&](std::size_t at) { return little_at(start, at, 2); };
  const bool mapped = start[1] == 1 && is_among(start[2], {1, 9}) && is_among(start[7], {15, 16, 24, 32});
  const bool direct = start[1] == 0 && is_among(start[2], {2, 3, 10, 11}) && word(3) == 0 && word(5) == 0;
  return (mapped || direct) && word(12) > 0 && word(14) > 0 && is_among(start[16], {8, 15, 16, 24, 32}) &&
         start[17] < 64;
}

}  // namespace

std::optional<FileFormat> detect_format(ByteSpan start) {
  start = start.first(std::min(start.size(), signature_bytes));
  const auto begins = [&](std::string_view text) { return has_text(start, 0, text); };
  if (begins("\xff\xd8\xff")) return FileFormat::jpeg;
  if (begins("\x89PNG")) return FileFormat::png;
  if (begins("II*\0"sv) || begins("MM\0*"sv) || begins("II+\0"sv) || begins("MM\0+"sv)) return FileFormat::tiff;
  if (begins("RIFF") && has_text(start, 8, "WEBP")) return FileFormat::webp;
  if (has_text(start, 4, "ftyp")) return format_of_brands(start);
  if (begins("GIF87a") || begins("GIF89a")) return FileFormat::gif;
  if (begins("#?RADIANCE") || begins("#?RGBE")) return FileFormat::hdr;
  if (begins("BM") && is_among(little_at(start, 14, 4), {12, 40, 52, 56, 64, 108, 124})) {
    return FileFormat::bmp;
  }
  if (looks_like_pnm(start)) return FileFormat::pnm;
  if (looks_like_tga(start)) return FileFormat::tga;
  return std::nullopt;
}

}  // namespace texflow::io
