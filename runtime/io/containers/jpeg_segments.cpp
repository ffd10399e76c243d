#include "runtime/io/containers/jpeg_segments.hpp"

#include "runtime/io/containers/directories.hpp"
#include "runtime/io/containers/jpeg_labels.hpp"
#include "runtime/io/containers/photoshop.hpp"
#include "runtime/io/containers/xml.hpp"

namespace texflow::io {
namespace {

/// The next marker that is no restart, or the end of the bytes.
std::size_t next_jpeg_marker(ByteSpan bytes, std::size_t from, Trail& trail) {
  for (std::size_t at = as_text(bytes).find('\xff', from); at < bytes.size() - 1;
       at = as_text(bytes).find('\xff', at + 1)) {
    trail.reach(&bytes[at]);
    const int code = bytes[at + 1];
    if (code > 1 && code != 0xff && (code < 0xd0 || code > 0xd7)) return at;
  }
  return bytes.size();
}

/// Gathers the blocks that JPEG cuts into several segments.
class JpegMetadataReader {
 public:
  JpegMetadataReader(ByteSpan file, Frame& frame, Contents& contents)
      : file_(file), frame_(frame), contents_(contents) {}

  void take(const JpegSegment& segment) {
    ByteSpan data = segment.data;
    const auto is = [&](int app, std::string_view label) {
      if (segment.marker != jpeg::app + app || !has_text(data, 0, label)) return false;
      data = data.subspan(label.size());
      return true;
    };
    if (!jpeg::is_metadata(segment.marker, data) || is_padding(data)) return;
    if (segment.marker == jpeg::comment) {
      while (data.back() == 0) data = data.first(data.size() - 1);
      frame_.metadata.texts.push_back({"Comment", std::string(as_text(data))});
    } else if (is(0, jpeg::jfif_label)) {
      take_jfif(data);
    } else if (is(0, "JFXX\0"sv)) {
      attach_preview(contents_, file_, slice(data, 1));
    } else if (is(1, exif_label.substr(0, 5))) {
      data = slice(data, 1);
      if (exif_.empty() || DirectoryReader(data).valid()) exif_.emplace_back();
      append(exif_.back(), data);
    } else if (is(1, jpeg::xmp_label)) {
      take_xmp(as_text(data));
    } else if (is(1, jpeg::extended_xmp_label)) {
      extensions_[as_text(slice(data, 0, 32))][big_at(data, 36, 4)] = slice(data, 40);
    } else if (is(2, jpeg::icc_label)) {
      icc_count_ = big_at(data, 1, 1);
      icc_[big_at(data, 0, 1)] = slice(data, 2);
    } else if (is(13, jpeg::resources_label)) {
      append(resources_, data);
    } else if (is(11, "JP")) {
      lose_metadata(contents_.losses, "its content credentials or other JUMBF boxes");
    } else if (!(is(2, jpeg::index_label) || is(2, "urn:iso:std:iso:ts:21496") ||  // These describe attachments,
                 is(0, "AVI1") || (data.size() <= 15 && is(12, "Ducky")))) {       // and these the old compression.
      lose_metadata(contents_.losses, fmt::format("its APP{} segment \"{}\"", segment.marker - jpeg::app,
                                                  printable(terminated(data), 16)));
    }
  }

  void finish() {
    for (const Bytes& block : exif_) read_exif_block(block, frame_, contents_);
    if (icc_.size() == icc_count_ || icc_count_ == 0) {
      for (const auto& [place, piece] : icc_) append(frame_.colour.icc, piece);
    } else {
      lose_metadata(contents_.losses, "its damaged ICC profile");
    }
    for (const auto& [digest, pieces] : extensions_) {
      Bytes extension;
      for (const auto& [offset, piece] : pieces) append(extension, piece);
      // One that the packet does not name is left over from an earlier edit.
      if (!mentions(frame_.metadata.xmp, digest) || !join(as_text(extension))) {
        lose_metadata(contents_.losses, "its damaged extended XMP");
      }
    }
    read_resources(resources_, frame_, contents_);
  }

 private:
  void take_jfif(ByteSpan data) {
    const Resolution resolution{static_cast<double>(big_at(data, 3, 2)), static_cast<double>(big_at(data, 5, 2)),
                                static_cast<Resolution::Unit>(big_at(data, 2, 1) % 3)};
    if (resolution.unit != Resolution::Unit::none || resolution.x != resolution.y) {
      frame_.metadata.resolution = resolution;
    }
    if (big_at(data, 7, 2) != 0) attach_preview(contents_);
  }

  void take_xmp(std::string_view packet) {
    if (frame_.metadata.xmp.empty()) {
      frame_.metadata.xmp = packet;
    } else if (packet != frame_.metadata.xmp && !join(packet)) {
      lose_metadata(contents_.losses, "its second packet of XMP");
    }
  }

  bool join(std::string_view more) {
    constexpr int most = 8;  // Each parses all that came before.
    std::optional<std::string> joined = ++joins_ <= most ? joined_xmp(frame_.metadata.xmp, more) : std::nullopt;
    if (joined) frame_.metadata.xmp = std::move(*joined);
    return joined.has_value();
  }

  using Pieces = std::map<std::uint64_t, ByteSpan>;
  ByteSpan file_;
  Frame& frame_;
  Contents& contents_;
  std::vector<Bytes> exif_;
  Pieces icc_;
  std::uint64_t icc_count_ = 0;
  std::map<std::string_view, Pieces> extensions_;
  Bytes resources_;
  int joins_ = 0;
};

struct IndexedPicture {
  std::uint64_t kind;
  std::uint64_t size;
};

/// The pictures that the multi-picture index (CIPA DC-007) lists after the first, by their offsets in the file.
std::map<std::uint64_t, IndexedPicture> indexed_pictures(const JpegParts& parts, ByteSpan file) {
  constexpr std::uint16_t entries_tag = 0xb002;
  std::map<std::uint64_t, IndexedPicture> pictures;
  for (const JpegSegment& segment : parts.segments) {
    if (segment.marker != jpeg::app + 2 || !has_text(segment.data, 0, jpeg::index_label)) continue;
    const ByteSpan index = segment.data.subspan(jpeg::index_label.size());
    DirectoryReader reader(index);
    const Bytes entries = reader.read(reader.first()).fields[entries_tag].value;
    for (std::size_t at = 16; holds(entries, at, 16); at += 16) {
      const auto word = [&](std::size_t offset) { return number_at(entries, at + offset, 4, reader.layout().order); };
      pictures[index.data() - file.data() + word(8)] = {word(0) >> 16 & 0xff, word(4)};
    }
    break;
  }
  return pictures;
}

bool names_gain_map(ByteSpan picture) {
  const std::string_view start = as_text(slice(picture, 0, 1 << 17));
  return mentions(start, "hdr-gain-map") || mentions(start, "HDRGainMap") || mentions(start, "iso:ts:21496");
}

}  // namespace

JpegParts split_jpeg(ByteSpan bytes, Trail trail) {
  JpegParts parts{.end = bytes.size()};
  if (bytes.size() < 2) return parts;
  for (std::size_t at = next_jpeg_marker(bytes, 2, trail); at < bytes.size();) {
    const int marker = bytes[at + 1];
    if (marker == jpeg::end || marker == jpeg::start) {
      parts.end = marker == jpeg::end ? at + 2 : at;
      break;
    }
    const std::uint64_t length = std::max<std::uint64_t>(big_at(bytes, at + 2, 2), 2);
    const std::size_t next = next_jpeg_marker(bytes, at + 2 + length, trail);
    parts.segments.push_back(
        {marker, slice(bytes, at + 4, length - 2), slice(bytes, at, marker == jpeg::scan ? next - at : length + 2)});
    at = next;
  }
  return parts;
}

void read_jpeg_metadata(const JpegParts& parts, ByteSpan file, Frame& frame, Contents& contents) {
  JpegMetadataReader reader(file, frame, contents);
  for (const JpegSegment& segment : parts.segments) reader.take(segment);
  reader.finish();
}

std::vector<ByteSpan> read_jpeg_trailer(const JpegParts& parts, ByteSpan file, Contents& contents) {
  constexpr std::uint64_t preview_class = 1;
  constexpr std::uint64_t view_class = 2;
  std::vector<ByteSpan> views;
  std::size_t reached = parts.end;
  if (reached == file.size()) return views;
  for (const auto& [offset, entry] : indexed_pictures(parts, file)) {
    // Editors leave an index whose pictures are gone or have moved.
    if (offset < reached || !has_text(file, offset, "\xff\xd8\xff")) continue;
    account_for_trailer(contents, file, file.subspan(reached, offset - reached));
    const ByteSpan picture = slice(file, offset, std::max<std::uint64_t>(entry.size, 3));
    reached = offset + picture.size();
    if (entry.kind == view_class) {
      views.push_back(picture);
    } else if (entry.kind == preview_class) {
      attach_preview(contents, file, picture);
    } else if (names_gain_map(picture) || names_gain_map(file.first(parts.end))) {
      attach_gain_map(contents, file, picture);
    } else {
      attach(contents, Attachment::Kind::picture, "an attached picture, such as a depth map", file, picture);
    }
  }
  account_for_trailer(contents, file, file.subspan(reached));
  return views;
}

}  // namespace texflow::io
