// Puts metadata and frames into a PNG file.
#define ZLIB_CONST
#include <fmt/format.h>
#include <zlib.h>

#include <cmath>

#include "runtime/io/containers/photoshop.hpp"
#include "runtime/io/containers/png_chunks.hpp"
#include "runtime/io/containers/resolution.hpp"

namespace texflow::io {
namespace {

void append_chunk(Bytes& file, std::string_view type, ByteSpan head, ByteSpan data = {}) {
  append_number(file, 4, head.size() + data.size());
  const std::size_t start = file.size();
  append(file, type);
  append(file, head);
  append(file, data);
  append_number(file, 4, crc32_z(0, &file[start], file.size() - start));
}

Bytes deflated(ByteSpan data) {
  uLongf size = compressBound(data.size());
  Bytes bytes(size);
  if (compress2(bytes.data(), &size, data.data(), data.size(), 3) != Z_OK) throw std::bad_alloc();
  bytes.resize(size);
  return bytes;
}

/// A JPEG's comment states no encoding, so what is not UTF-8 is taken for Latin-1.
bool is_utf8_beyond_ascii(std::string_view text) {
  bool any = false;
  int owed = 0;
  for (const std::uint8_t byte : as_bytes(text)) {
    const int ones = std::countl_one(byte);
    if ((ones == 1) != (owed > 0) || ones > 4) return false;
    owed = ones == 1 ? owed - 1 : std::max(ones - 1, 0);
    any |= ones > 0;
  }
  return any && owed == 0;
}

void append_text(Bytes& file, const std::string& key, std::string_view value) {
  constexpr std::size_t worth_compressing = 4096;
  const bool compress = value.size() > worth_compressing && key != png_xmp_key;
  const bool utf8 = key == png_xmp_key || is_utf8_beyond_ascii(value);
  std::string head = key + '\0';
  if (utf8) head += compress ? "\1\0\0\0"sv : "\0\0\0\0"sv;
  if (!utf8 && compress) head += '\0';
  append_chunk(file,
               utf8       ? "iTXt"
               : compress ? "zTXt"
                          : "tEXt",
               as_bytes(head), compress ? ByteSpan(deflated(as_bytes(value))) : as_bytes(value));
}

void append_raw_profile(Bytes& file, const std::string& kind, ByteSpan block) {
  if (block.empty()) return;
  std::string text = fmt::format("\n{}\n{:8}\n", kind, block.size());
  for (std::size_t at = 0; at < block.size(); at += 36) {
    text += fmt::format("{:02x}\n", fmt::join(slice(block, at, 36), ""));
  }
  append_text(file, std::string(png_raw_key) + kind, text);
}

/// Whether it fits.
bool append_png_resolution(Bytes& file, const Resolution& given) {
  const bool metres = given.unit != Resolution::Unit::none;
  const Resolution resolution = metres ? in_unit(given, Resolution::Unit::centimetre) : given;
  const bool whole = resolution.x == std::round(resolution.x) && resolution.y == std::round(resolution.y);
  const double scale = metres ? 100 : whole ? 1 : 1e6 / std::max(resolution.x, resolution.y);
  Bytes data;
  for (const double value : {resolution.x * scale, resolution.y * scale}) {
    if (!(value >= 0.5 && value < 0x7fffffff)) return false;
    append_number(data, 4, std::lround(value));
  }
  data.push_back(metres ? 1 : 0);
  append_chunk(file, "pHYs", data);
  return true;
}

Bytes frame_control(std::uint32_t sequence, Rect area, double seconds) {
  Bytes data;
  append_number(data, 4, sequence);
  for (const int value : {area.width, area.height, area.x, area.y}) append_number(data, 4, value);
  int scale = 1000;
  while (scale > 1 && seconds * scale > 65535) scale /= 10;
  append_number(data, 2, std::lround(std::min(seconds * scale, 65535.0)));
  append_number(data, 2, scale);
  append_number(data, 2, 0);  // It replaces its area, and stays.
  return data;
}

}  // namespace

void append_png_metadata(Bytes& file, const Frame& frame, Losses& losses) {
  const Metadata& metadata = frame.metadata;
  if (const auto& points = frame.colour.code_points) {
    append_chunk(
        file, "cICP",
        Bytes{static_cast<std::uint8_t>(points->primaries), static_cast<std::uint8_t>(points->transfer), 0, 1});
  }
  if (!frame.colour.icc.empty()) append_chunk(file, "iCCP", as_bytes("ICC\0\0"sv), deflated(frame.colour.icc));
  const bool has_resolution = metadata.resolution && append_png_resolution(file, *metadata.resolution);
  const Bytes exif = serialize_exif(exif_with_resolution(metadata, has_resolution));
  if (!exif.empty()) append_chunk(file, "eXIf", exif);
  if (!metadata.xmp.empty()) append_text(file, std::string(png_xmp_key), metadata.xmp);
  append_raw_profile(file, "iptc", serialize_resources({}, metadata.iptc));
  append_raw_profile(file, "8bim", serialize_resources(metadata.resources));
  for (const Text& text : metadata.texts) {
    if (text.key.empty() || text.key.size() > 79 || mentions(text.key, "\0"sv) || mentions(text.value, "\0"sv)) {
      lose_metadata(losses, fmt::format("its text \"{}\", which is not valid in a PNG", printable(text.key)));
    } else {
      append_text(file, text.key, text.value);
    }
  }
  for (const auto& [type, data] : metadata.chunks) {
    require(type.size() == 4 && (type[0] & 0x20) != 0, "\"{}\" is not the type of an ancillary chunk", printable(type));
    append_chunk(file, type, data);
  }
}

Bytes assemble_png(const std::vector<PngPiece>& pieces, const Contents& contents, Losses& losses) {
  Bytes file = copy_of(as_bytes(png_signature));
  std::uint32_t sequence = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    bool started = false;
    for (const PngChunk& chunk : split_png(pieces[i].png)) {
      const bool pixels = chunk.type == "IDAT";
      if (pixels && !started) {
        append_chunk(file, "fcTL", frame_control(sequence++, pieces[i].area, contents.frames[i].seconds));
        started = true;
      }
      Bytes head;
      if (i > 0 && pixels) {
        append_number(head, 4, sequence++);
        append_chunk(file, "fdAT", head, chunk.data);
      }
      if (i > 0 || chunk.type == "IEND") continue;
      append(file, chunk.whole);
      if (chunk.type != "IHDR") continue;
      append_png_metadata(file, contents.frames.front(), losses);
      append_number(head, 4, pieces.size());
      append_number(head, 4, contents.plays);
      append_chunk(file, "acTL", head);
      file.reserve(file.size() + pieces[0].png.size());
    }
  }
  append_chunk(file, "IEND", {});
  return file;
}

}  // namespace texflow::io
