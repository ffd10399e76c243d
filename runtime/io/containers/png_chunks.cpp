#include "runtime/io/containers/png_chunks.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <cmath>

#include "runtime/io/containers/directories.hpp"
#include "runtime/io/containers/jpeg_labels.hpp"
#include "runtime/io/containers/owned.hpp"
#include "runtime/io/containers/photoshop.hpp"
#include "runtime/io/meaning/profiles.hpp"

namespace texflow::io {
namespace {

std::string utf8_of_latin1(std::string_view text) {
  std::string utf8;
  for (const std::uint8_t letter : as_bytes(text)) {
    if (letter >= 0x80) utf8 += static_cast<char>(0xc0 | letter >> 6);
    utf8 += static_cast<char>(letter >= 0x80 ? letter & 0xbf : letter);
  }
  return utf8;
}

/// The kind and the length are a line each, and the rest is hexadecimal.
Bytes raw_profile_bytes(std::string_view text) {
  const std::size_t digits = text.find('\n', text.find_first_not_of(" \n", text.find('\n', 1)));
  Bytes bytes;
  bool low = false;
  for (const char& digit : text.substr(std::min(digits, text.size()))) {
    std::uint8_t value = 0;
    if (std::from_chars(&digit, &digit + 1, value, 16).ec != std::errc{}) continue;
    if (!low) bytes.push_back(0);
    bytes.back() = static_cast<std::uint8_t>(bytes.back() << 4 | value);
    low = !low;
  }
  return bytes;
}

class PngMetadataReader {
 public:
  PngMetadataReader(ByteSpan file, Frame& frame, Contents& contents)
      : file_(file), frame_(frame), contents_(contents) {}

  void take(const PngChunk& chunk) {
    const std::string_view type = chunk.type;
    const ByteSpan data = chunk.data;
    if (type == "IHDR") has_colours_ = (big_at(data, 9, 1) & 2) != 0;
    if (is_among(type, {"IHDR", "PLTE", "IDAT", "IEND", "tRNS", "acTL", "fcTL", "fdAT"})) return;
    if ((type[0] & 0x20) == 0) {
      if (!chunk.has_right_checksum()) fail_damaged(FileFormat::png, "a chunk has a wrong checksum");
      fail(ErrorKind::unsupported, "a PNG with the critical chunk {} is not read", printable(type));
    }
    const bool textual = is_among(type, {"tEXt", "zTXt", "iTXt"});
    if (!chunk.has_right_checksum()) {
      if (type != "tEXt") return lose_damaged(type);
      note_quirk(contents_, "a text has a wrong checksum");
    }
    if (textual) {
      if (!take_text(type, data)) lose_damaged(type);
    } else if (type == "iCCP") {
      frame_.colour.icc = inflated(slice(data, terminated(data).size() + 2)).value_or(Bytes{});
      if (frame_.colour.icc.empty()) lose_metadata(contents_.losses, "its damaged ICC profile");
    } else if (type == "cICP" && data.size() == 4) {
      frame_.colour.code_points = CodePoints{data[0], data[1]};
    } else if (type == "sRGB") {
      srgb_ = true;
    } else if (type == "gAMA") {
      gamma_ = static_cast<double>(big_at(data, 0, 4)) / 1e5;
    } else if (type == "cHRM") {
      const auto at = [&](std::size_t index) { return static_cast<double>(big_at(data, 4 * index, 4)) / 1e5; };
      chromaticities_ = {at(2), at(3), at(4), at(5), at(6), at(7), at(0), at(1)};
    } else if (type == "pHYs") {
      const bool metres = big_at(data, 8, 1) == 1;
      const auto at = [&](std::size_t offset) {
        return static_cast<double>(big_at(data, offset, 4)) / (metres ? 100 : 1);
      };
      frame_.metadata.resolution = {at(0), at(4), metres ? Resolution::Unit::centimetre : Resolution::Unit::none};
    } else if (type == "orNT") {  // ImageMagick's.
      frame_.orientation = static_cast<int>(big_at(data, 0, 1));
    } else if (type == "eXIf" || type == "exIf") {
      read_exif_block(data, frame_, contents_);
    } else {
      take_other(chunk);
    }
  }

  void finish() {
    for (const Bytes& block : raw_exif_) read_exif_block(block, frame_, contents_);
    ColourSpace& colour = frame_.colour;
    if (!srgb_ && colour.icc.empty() && !colour.code_points) {
      colour.icc = profile_of_gamma(gamma_, chromaticities_, has_colours_);
    }
  }

 private:
  void lose_damaged(std::string_view type) {
    lose_metadata(contents_.losses, fmt::format("its damaged {} chunk", printable(type)));
  }

  void take_other(const PngChunk& chunk) {
    constexpr std::size_t largest_unknown = 1024;  // A larger one could be a compressed picture.
    const std::string_view type = chunk.type;
    // Hints about the old pixels or their compression, and the time of the last change.
    if (is_among(type, {"sBIT", "bKGD", "hIST", "sPLT", "iDOT", "tIME"})) return;
    const bool safe_to_copy = (type[3] & 0x20) != 0;
    if (is_among(type, {"mkBT", "mkTS", "mkBS", "mkBF"})) {
      lose(contents_.losses, Loss::Kind::content, "its Fireworks layers");
    } else if (type == "prVW") {
      attach_preview(contents_);
    } else if (is_among(type, {"sCAL", "pCAL", "sTER", "mDCV", "cLLI"}) ||
               (safe_to_copy && chunk.data.size() <= largest_unknown && type != "msOG")) {
      frame_.metadata.chunks.emplace_back(type, copy_of(chunk.data));
    } else {
      attach(contents_, Attachment::Kind::unknown, fmt::format("its {} chunk", printable(type)), file_, chunk.data);
    }
  }

  bool take_text(std::string_view type, ByteSpan data) {
    const auto next = [&] {
      const std::string_view text = terminated(data);
      data = slice(data, text.size() + 1);
      return text;
    };
    const std::string_view key = next();
    const bool compressed = type == "zTXt" || (type == "iTXt" && big_at(data, 0, 1) != 0);
    data = slice(data, type == "iTXt" ? 2 : type == "zTXt" ? 1 : 0);
    if (type == "iTXt") {
      next();
      if (const std::string_view translated = next(); !translated.empty() && translated != key) {
        lose_metadata(contents_.losses, "the translated keys of its texts");
      }
    }
    const std::optional<Bytes> value = compressed ? inflated(data) : copy_of(data);
    if (!value || key.empty()) return false;
    const std::string_view text = as_text(*value);
    if (key == png_xmp_key) {
      take_xmp(text);
    } else if (key.starts_with(png_raw_key)) {
      take_raw_profile(key.substr(png_raw_key.size()), raw_profile_bytes(text));
    } else {
      frame_.metadata.texts.push_back({std::string(key), type == "iTXt" ? std::string(text) : utf8_of_latin1(text)});
    }
    return true;
  }

  void take_xmp(std::string_view packet) {
    if (frame_.metadata.xmp.empty()) frame_.metadata.xmp = packet;
    if (frame_.metadata.xmp != packet) lose_metadata(contents_.losses, "its second packet of XMP");
  }

  void take_raw_profile(std::string_view kind, Bytes block) {
    if (kind == "APP1" && has_text(block, 0, jpeg::xmp_label)) {
      take_xmp(as_text(block).substr(jpeg::xmp_label.size()));
    } else if (kind == "exif" || kind == "APP1") {
      raw_exif_.push_back(std::move(block));  // An eXIf chunk counts first.
    } else if (kind == "xmp") {
      take_xmp(as_text(block));
    } else if (kind == "8bim" || (kind == "iptc" && has_text(block, 0, "8BIM"))) {
      read_resources(block, frame_, contents_);
    } else if (kind == "iptc") {
      frame_.metadata.iptc = std::move(block);
    } else if (kind == "icc" || kind == "icm") {
      if (frame_.colour.icc.empty()) frame_.colour.icc = std::move(block);
    } else {
      lose_metadata(contents_.losses, fmt::format("its raw profile \"{}\"", printable(kind)));
    }
  }

  /// Nothing if it is damaged, or if the file's compressed chunks grow beyond a limit together.
  std::optional<Bytes> inflated(ByteSpan data) {
    z_stream stream{.next_in = data.data(), .avail_in = static_cast<uInt>(data.size())};
    if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
    const Owned<z_stream, inflateEnd> owner(&stream);
    Bytes bytes;
    int status = Z_OK;
    while (status == Z_OK && bytes.size() < room_) {
      bytes.resize(std::min(room_, 2 * bytes.size() + 4096));
      stream.next_out = bytes.data() + stream.total_out;
      stream.avail_out = static_cast<uInt>(bytes.size() - stream.total_out);
      status = inflate(&stream, Z_NO_FLUSH);
    }
    room_ -= stream.total_out;
    bytes.resize(stream.total_out);
    return status == Z_STREAM_END ? std::optional(std::move(bytes)) : std::nullopt;
  }

  ByteSpan file_;
  Frame& frame_;
  Contents& contents_;
  std::size_t room_ = 64 << 20;
  std::vector<Bytes> raw_exif_;
  bool has_colours_ = true;
  bool srgb_ = false;
  double gamma_ = 0;
  std::optional<Chromaticities> chromaticities_;
};

}  // namespace

bool PngChunk::has_right_checksum(Trail trail) const {
  const ByteSpan covered = whole.subspan(4, data.size() + 4);
  uLong sum = 0;
  for (std::size_t at = 0; at < covered.size(); at += Trail::step) {
    const ByteSpan part = slice(covered, at, Trail::step);
    trail.reach(part.data());
    sum = crc32_z(sum, part.data(), part.size());
  }
  return sum == big_at(whole, data.size() + 8, 4);
}

std::vector<PngChunk> split_png(ByteSpan file, Trail trail) {
  std::vector<PngChunk> chunks;
  for (std::size_t at = png_signature.size(); holds(file, at, 12 + big_at(file, at, 4));) {
    const ByteSpan whole = file.subspan(at, 12 + big_at(file, at, 4));
    chunks.push_back({as_text(whole.subspan(4, 4)), whole.subspan(8, whole.size() - 12), whole});
    if (chunks.back().type == "IEND") break;
    if (chunks.back().type == "IDAT") chunks.back().type = "IDAT";  // Asking for it then touches no page of the file.
    trail.reach(whole.data());
    at += whole.size();
  }
  return chunks;
}

void read_png_metadata(const std::vector<PngChunk>& chunks, ByteSpan file, Frame& frame, Contents& contents) {
  PngMetadataReader reader(file, frame, contents);

  for (const PngChunk& chunk : chunks) reader.take(chunk);
  reader.finish();

  const ByteSpan last = chunks.back().whole;
  const ByteSpan rest = file.subspan(last.data() + last.size() - file.data());
  if (chunks.back().type == "IEND") return account_for_trailer(contents, file, rest);
  if (has_text(rest, 4, "IDAT") || has_text(rest, 4, "fdAT")) fail_truncated(FileFormat::png);
  note_quirk(contents, "its end marker is missing");
  if (rest.size() >= 12) account_for_trailer(contents, file, rest);
}

}  // namespace texflow::io
