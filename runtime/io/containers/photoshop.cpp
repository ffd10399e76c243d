#include "runtime/io/containers/photoshop.hpp"

#include "runtime/core/numbers.hpp"
#include "runtime/io/containers/directories.hpp"

namespace texflow::io {
namespace {

constexpr std::uint16_t iptc_resource = 1028;

void take_resource(Resource resource, Frame& frame, Contents& contents) {
  Metadata& metadata = frame.metadata;
  const ByteSpan data = resource.data;
  switch (resource.id) {
    case 1005:  // Pixels an inch, with 16 bits after the point.
      if (!metadata.resolution) {
        metadata.resolution = {static_cast<double>(big_at(data, 0, 4)) / 65536,
                               static_cast<double>(big_at(data, 8, 4)) / 65536};
      }
      break;
    case iptc_resource:
      if (metadata.iptc.empty()) metadata.iptc = std::move(resource.data);
      break;
    case 1033:
    case 1036: attach_preview(contents); break;
    case 1039:
      if (frame.colour.icc.empty()) frame.colour.icc = std::move(resource.data);
      break;
    case 1058:
    case 1059:
      if (is_empty(metadata.exif)) read_exif_block(data, frame, contents);
      break;
    case 1060:
      if (metadata.xmp.empty()) metadata.xmp = as_text(data);
      break;
    case 1030:         // The quality of the old file.
    case 1061: break;  // A digest of the old IPTC.
    default: metadata.resources.push_back(std::move(resource));
  }
}

void append_resource(Bytes& block, std::uint16_t id, std::string_view name, ByteSpan data) {
  name = name.substr(0, 255);
  append(block, "8BIM");
  append_number(block, 2, id);
  append_number(block, 1, name.size());
  append(block, name);
  block.resize(round_up<std::size_t>(block.size(), 2));
  append_number(block, 4, data.size());
  append(block, data);
  block.resize(round_up<std::size_t>(block.size(), 2));
}

}  // namespace

std::optional<Bytes> iptc_without(ByteSpan iptc, IptcFilter unwanted) {
  constexpr std::uint8_t field_marker = 0x1c;
  constexpr int application_record = 2;
  Bytes kept;
  while (holds(iptc, 0, 5) && iptc[0] == field_marker) {
    std::uint64_t length = big_at(iptc, 3, 2);
    if (length > 0x7fff) {  // Then it gives the width of the real length, which follows.
      const int width = static_cast<int>(length & 0x7fff);
      if (width > 4) return std::nullopt;
      length = big_at(iptc, 5, width) + width;
    }
    if (!holds(iptc, 5, length)) return std::nullopt;
    if (iptc[1] != application_record || !unwanted(iptc[2])) append(kept, iptc.first(5 + length));
    iptc = iptc.subspan(5 + length);
  }
  return is_padding(iptc) ? std::optional(std::move(kept)) : std::nullopt;
}

// A resource is a signature, a number, a counted name and counted data.
void read_resources(ByteSpan block, Frame& frame, Contents& contents) {
  while (holds(block, 0, 12) && has_text(block, 0, "8BIM")) {
    const std::size_t data = 6 + round_up(1 + block[6], 2) + 4;
    const std::uint64_t length = big_at(block, data - 4, 4);
    if (!holds(block, data, length)) break;
    take_resource({static_cast<std::uint16_t>(big_at(block, 4, 2)), std::string(as_text(block.subspan(7, block[6]))),
                   copy_of(block.subspan(data, length))},
                  frame, contents);
    block = slice(block, data + round_up<std::uint64_t>(length, 2));
  }
  if (!is_padding(block)) lose_metadata(contents.losses, "its damaged Photoshop resources");
}

Bytes serialize_resources(const std::vector<Resource>& resources, ByteSpan iptc) {
  Bytes block;
  if (!iptc.empty()) append_resource(block, iptc_resource, {}, iptc);
  for (const Resource& resource : resources) append_resource(block, resource.id, resource.name, resource.data);
  return block;
}

}  // namespace texflow::io
