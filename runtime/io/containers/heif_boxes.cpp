#include "runtime/io/containers/heif_boxes.hpp"

#include "runtime/io/meaning/curves.hpp"

namespace texflow::io {
namespace {

struct HeifBox {
  std::string_view type;
  ByteSpan data;
};

/// Takes whole boxes from the front of `rest`.
std::vector<HeifBox> take_boxes(ByteSpan& rest) {
  std::vector<HeifBox> boxes;
  while (rest.size() >= 8) {
    const std::uint64_t short_size = big_at(rest, 0, 4);
    const std::size_t head = short_size == 1 ? 16 : 8;
    const std::uint64_t size = short_size == 1 ? big_at(rest, 8, 8) : short_size == 0 ? rest.size() : short_size;
    if (size < head || size > rest.size()) break;
    boxes.push_back({as_text(rest.subspan(4, 4)), rest.subspan(head, size - head)});
    rest = rest.subspan(size);
  }
  return boxes;
}

std::vector<HeifBox> boxes_in(ByteSpan bytes) { return take_boxes(bytes); }

/// Version 0 of these boxes has numbers of 16 bits, and later ones of 32.
int heif_number_bytes(const HeifBox& box, std::uint64_t last_short_version = 0) {
  return big_at(box.data, 0, 1) <= last_short_version ? 2 : 4;
}

class HeifItems {
 public:
  HeifItems(Contents& contents, HeifSummary& summary) : contents_(contents), summary_(summary) {}

  void read(ByteSpan meta) {
    for (const HeifBox& box : boxes_in(slice(meta, 4))) {
      if (box.type == "pitm") primary_ = big_at(box.data, 4, heif_number_bytes(box));
      if (box.type == "iinf") read_items(box);
      if (box.type == "iref") read_references(box);
      if (box.type == "iprp") read_properties(box);
    }
    for (const std::uint64_t id : pictures_) {
      if (id != primary_ && !parts_.contains(id)) summary_.other_pictures.insert(id);
    }
  }

 private:
  void read_items(const HeifBox& list) {
    for (const HeifBox& item : boxes_in(slice(list.data, 4 + heif_number_bytes(list)))) {
      const int width = heif_number_bytes(item, 2);
      const std::string_view type = as_text(slice(item.data, 6 + width, 4));
      const ByteSpan names = slice(item.data, 10 + width);
      const std::string_view content = terminated(slice(names, terminated(names).size() + 1));
      if (is_among(type, {"hvc1", "av01", "grid", "iovl", "iden", "jpeg", "avc1", "vvc1", "unci", "j2k1"})) {
        pictures_.insert(big_at(item.data, 4, width));
      } else if (type == "tmap") {
        summary_.tone_maps.insert(big_at(item.data, 4, width));
        attach_gain_map(contents_);
      } else if (type != "Exif" && !(type == "mime" && content == "application/rdf+xml")) {
        lose_metadata(contents_.losses,
                      fmt::format("its item \"{}\"", printable(content.empty() ? type : content, 60)));
      }
    }
  }

  void read_references(const HeifBox& list) {
    summary_.references = list.data;
    const int width = heif_number_bytes(list);
    for (const HeifBox& reference : boxes_in(slice(list.data, 4))) {
      if (reference.type == "thmb") attach_preview(contents_);
      if (reference.type == "thmb" || reference.type == "auxl") parts_.insert(big_at(reference.data, 0, width));
      for (std::size_t at = width + 2; reference.type == "dimg" && at < reference.data.size(); at += width) {
        parts_.insert(big_at(reference.data, at, width));
      }
    }
  }

  void read_properties(const HeifBox& properties) {
    for (const HeifBox& list : boxes_in(properties.data)) {
      if (list.type != "ipco") continue;
      for (const HeifBox& property : boxes_in(list.data)) {
        if (property.type == "udes") lose_metadata(contents_.losses, "its item's description");
        if (property.type != "auxC") continue;
        const std::string_view kind = terminated(slice(property.data, 4));
        if (mentions(kind, "hdrgainmap")) {
          attach_gain_map(contents_);
        } else if (!kind.ends_with(":alpha") && !kind.ends_with(":auxid:1")) {
          attach(contents_, Attachment::Kind::picture, "its depth map or matte");
        }
      }
    }
  }

  Contents& contents_;
  HeifSummary& summary_;
  std::uint64_t primary_ = 0;
  std::set<std::uint64_t> pictures_;
  std::set<std::uint64_t> parts_;  // Tiles, thumbnails, alpha and the like.
};

}  // namespace

HeifSummary account_for_boxes(ByteSpan file, Contents& contents) {
  HeifSummary summary;
  ByteSpan rest = file;
  bool has_data = false;
  for (const HeifBox& box : take_boxes(rest)) {
    has_data |= box.type == "mdat";
    if (box.type == "meta") {
      HeifItems(contents, summary).read(box.data);
    } else if (box.type == "moov") {
      summary.has_tracks = true;
    } else if (box.type == "mpvd") {
      attach(contents, Attachment::Kind::video, "its video", file, box.data);
    } else if (!is_among(box.type, {"ftyp", "mdat", "free", "skip"}) && !is_padding(box.data)) {
      attach(contents, Attachment::Kind::unknown, fmt::format("its {} box", printable(box.type)), file, box.data);
    }
  }
  // libheif takes a last box that is cut short, and its decoder then invents the rest. Phones append what is no box.
  if (!rest.empty() && (!has_data || has_text(rest, 4, "mdat"))) fail_truncated(contents.file_format);
  account_for_trailer(contents, file, rest);
  return summary;
}

Bytes without_tone_maps(ByteSpan file, const HeifSummary& summary) {
  const ByteSpan old = summary.references;
  const int width = heif_number_bytes({"iref", old});
  Bytes kept = copy_of(slice(old, 0, 4));
  for (const HeifBox& reference : boxes_in(slice(old, 4))) {
    Bytes targets;
    for (std::size_t at = width + 2; holds(reference.data, at, width); at += width) {
      if (!summary.tone_maps.contains(big_at(reference.data, at, width)))
        append(targets, reference.data.subspan(at, width));
    }
    if (targets.empty() || summary.tone_maps.contains(big_at(reference.data, 0, width))) continue;
    append_number(kept, 4, 10 + width + targets.size());
    append(kept, reference.type);
    append(kept, reference.data.first(width));
    append_number(kept, 2, targets.size() / width);
    append(kept, targets);
  }

  // The tone map's own references leave room for a free box, so no offset changes.
  Bytes copy = copy_of(file);
  const std::size_t start = old.empty() ? 0 : old.data() - file.data();
  if (kept.size() + 8 > old.size() || !has_text(file, start - 4, "iref")) return copy;
  put_number(copy, start - 8, 4, std::endian::big, 8 + kept.size());
  append_number(kept, 4, old.size() - kept.size());
  append(kept, "free");
  std::ranges::copy(kept, &copy[start]);
  return copy;
}

void set_heif_colour(Frame& frame, ByteSpan icc, std::optional<CodePoints> points) {
  frame.colour = {copy_of(icc), points};
  if (!icc.empty() && !is_hdr(frame.colour)) frame.colour.code_points.reset();
}

}  // namespace texflow::io
