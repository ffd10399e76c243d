#include "runtime/io/containers/riff_chunks.hpp"

#include "runtime/io/containers/directories.hpp"
#include "runtime/io/containers/photoshop.hpp"

namespace texflow::io {
namespace {

void read_riff_chunks(ByteSpan rest, ByteSpan file, Frame& frame, Contents& contents, bool within_frame) {
  while (holds(rest, 8, little_at(rest, 4, 4))) {
    const std::string_view type = as_text(rest.first(4));
    const ByteSpan data = rest.subspan(8, little_at(rest, 4, 4));
    rest = slice(rest, 8 + data.size() + data.size() % 2);
    if (type == "ANMF" && !within_frame) {
      read_riff_chunks(slice(data, 16), file, frame, contents, true);
    } else if (type == "EXIF") {
      read_exif_block(data, frame, contents);
    } else if (type == "ICCP" && frame.colour.icc.empty()) {
      frame.colour.icc = copy_of(data);
    } else if (type == "XMP " && frame.metadata.xmp.empty()) {
      frame.metadata.xmp = as_text(data);
    } else if (type == "PSAI" && has_text(data, 0, "8BIM")) {
      read_resources(data, frame, contents);
    } else if (!is_among(type, {"VP8 ", "VP8L", "VP8X", "ALPH", "ANIM"}) && !is_padding(data)) {
      attach(contents, Attachment::Kind::unknown, fmt::format("its {} chunk", printable(type)), file, data);
    }
  }
  account_for_trailer(contents, file, rest);
}

}  // namespace

void read_webp_metadata(ByteSpan file, Frame& frame, Contents& contents) {
  const ByteSpan riff = slice(file, 0, 8 + little_at(file, 4, 4));
  read_riff_chunks(slice(riff, 12), file, frame, contents, false);
  account_for_trailer(contents, file, file.subspan(riff.size()));
}

}  // namespace texflow::io
