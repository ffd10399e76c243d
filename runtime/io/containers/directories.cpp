#include "runtime/io/containers/directories.hpp"

#include <utility>

namespace texflow::io {
namespace {

/// Between little-endian and `order`.
Bytes reordered(ByteSpan from, std::uint16_t type, std::endian order) {
  Bytes value = copy_of(from);
  const int word = type == field_type::fraction || type == 10 ? 4 : element_bytes(type);
  if (order == std::endian::little || word == 1) return value;
  for (auto at = value.begin(); at != value.end(); at += word) std::reverse(at, at + word);
  return value;
}

/// These are streams of bytes, whatever type they claim. Photoshop calls IPTC longs.
bool is_stream_tag(std::uint16_t id) { return is_among(id, {tag::xmp, tag::iptc, tag::photoshop, tag::icc}); }

/// A writer makes these anew, or has no use for them.
bool is_storage_tag(std::uint16_t id) {
  const auto within = [&](int first, int last) { return id >= first && id <= last; };
  return within(254, 266) || within(277, 281) || within(288, 293) || within(320, 330) || within(332, 347) ||
         within(512, 521) || within(32995, 32998) ||
         is_among(id, {tag::strip_offsets, 284, 317, 529, 530, 532, 50674, 59932, 59933});
}

}  // namespace

DirectoryReader::DirectoryReader(ByteSpan tiff) : tiff_(tiff), budget_(16 * tiff.size() + (1 << 20)) {
  layout_.order = has_text(tiff, 0, "MM") ? std::endian::big : std::endian::little;
  layout_.big = number(2, 2) == 43;
  if ((has_text(tiff, 0, "MM") || has_text(tiff, 0, "II")) && (layout_.big || number(2, 2) == 42)) {
    first_ = number(layout_.offset_bytes(), layout_.offset_bytes());
    cover(0, layout_.header_bytes());
  }
}

bool DirectoryReader::has_directory_at(std::uint64_t offset) const {
  return offset >= layout_.header_bytes() && holds(tiff_, offset, layout_.count_bytes());
}

bool DirectoryReader::spend(std::uint64_t bytes) {
  budget_ -= std::min(bytes, budget_);
  return budget_ > 0;
}

Directory DirectoryReader::read(std::uint64_t offset) {
  Directory directory;
  if (!has_directory_at(offset)) return directory;
  const int word = layout_.offset_bytes();
  std::uint64_t entry = offset + layout_.count_bytes();
  for (std::uint64_t left = number(offset, layout_.count_bytes()); left > 0; --left, entry += layout_.entry_bytes()) {
    if (!holds(tiff_, entry, layout_.entry_bytes()) || !spend(layout_.entry_bytes())) return directory;
    const auto id = static_cast<std::uint16_t>(number(entry, 2));
    auto type = static_cast<std::uint16_t>(number(entry + 2, 2));
    const std::uint64_t length = std::min<std::uint64_t>(number(entry + 4, word), tiff_.size()) * element_bytes(type);
    const std::uint64_t start = std::cmp_greater(length, word) ? number(entry + 4 + word, word) : entry + 4 + word;
    if (length == 0 || !holds(tiff_, start, length)) continue;
    cover(start, length);
    if (is_stream_tag(id) && element_bytes(type) > 1) type = field_type::undefined;
    if (id == tag::maker_note) directory.maker_note_offset = start;
    if (id == tag::photoshop_layers) {  // They may be most of the file, and are only named.
      directory.fields[id] = {field_type::undefined, {0}};
    } else if (spend(length)) {
      directory.fields.try_emplace(id, Field{type, reordered(tiff_.subspan(start, length), type, layout_.order)});
    }
  }
  directory.next = number(entry, word);
  cover(offset, entry + word - offset);
  return directory;
}

Exif DirectoryReader::describe(Fields page) {
  const auto below = [&](Fields& parent, std::uint16_t pointer) {
    Directory child = read(count_of(parent, pointer));
    parent.erase(pointer);
    return child;
  };
  Exif exif{.image = std::move(page), .big_endian = layout_.order == std::endian::big};
  Directory photo = below(exif.image, tag::photo_directory);
  exif.photo = std::move(photo.fields);
  if (photo.maker_note_offset <= 0xffffffff)
    exif.maker_note_offset = static_cast<std::uint32_t>(photo.maker_note_offset);
  exif.gps = below(exif.image, tag::gps_directory).fields;
  exif.interoperability = below(exif.photo, tag::interoperability_directory).fields;
  exif.image.erase(tag::interoperability_directory);
  erase_fields(exif.photo, {tag::jpeg_offset, tag::jpeg_bytes, 59932});  // The last is Windows' padding.
  std::erase_if(exif.image, [](const auto& field) { return is_storage_tag(field.first); });
  return exif;
}

void DirectoryReader::cover(std::uint64_t offset, std::uint64_t count) {
  const ByteSpan part = slice(tiff_, offset, count);
  if (part.empty()) return;
  if (covered_.empty() || covered_.back().second != offset) covered_.emplace_back(offset, offset);
  covered_.back().second += part.size();  // So the strips of a tall image take one entry.
}

std::vector<ByteSpan> DirectoryReader::uncovered() {
  std::ranges::sort(covered_);
  std::vector<ByteSpan> runs;
  std::uint64_t reached = 0;
  for (const auto& [begin, end] : covered_) {
    if (begin > reached) runs.push_back(tiff_.subspan(reached, begin - reached));
    reached = std::max(reached, end);
  }
  if (reached < tiff_.size()) runs.push_back(tiff_.subspan(reached));
  return runs;
}

DirectoryWriter::DirectoryWriter(TiffLayout layout, const Exif& first) : layout_(layout), link_(layout.offset_bytes()) {
  append(tiff_, layout.order == std::endian::big ? "MM" : "II");
  append_number(tiff_, 2, layout.big ? 43 : 42, layout.order);
  if (layout.big) append_number(tiff_, 2, 8, layout.order);
  tiff_.resize(layout.header_bytes());

  constexpr std::size_t farthest_note = 16384;
  const auto note = first.photo.find(tag::maker_note);
  if (note != first.photo.end() && note->second.value.size() > 8 && element_bytes(note->second.type) == 1 &&
      first.maker_note_offset >= tiff_.size() && first.maker_note_offset <= farthest_note) {
    note_offset_ = first.maker_note_offset;
    tiff_.resize(note_offset_);
    append(tiff_, note->second.value);
  }
}

void DirectoryWriter::skip_to(std::uint64_t offset) {
  header_ = std::exchange(tiff_, {});
  skipped_ = offset;
}

std::uint64_t DirectoryWriter::add_bytes(ByteSpan bytes) {
  append(tiff_, bytes);
  return size() - bytes.size();
}

std::pair<std::size_t, std::size_t> DirectoryWriter::add_directory(const Fields& fields) {
  const int word = layout_.offset_bytes();
  const std::size_t start = tiff_.size() + tiff_.size() % 2;
  std::size_t entry = start + layout_.count_bytes();
  tiff_.resize(entry + fields.size() * layout_.entry_bytes() + word);
  put_number(tiff_, start, layout_.count_bytes(), layout_.order, fields.size());
  for (const auto& [id, given] : fields) {
    require(element_bytes(given.type) != 0 && given.value.size() % element_bytes(given.type) == 0,
            "the field of tag {} has an unknown type, or bytes that do not fit its type", id);
    const bool too_wide = !layout_.big && given.type >= field_type::u64 && given.type <= field_type::directory64;
    const Field& field = too_wide ? number_field(field_type::f64, numbers_of(fields, id)) : given;
    const Bytes value = reordered(field.value, field.type, layout_.order);
    put_number(tiff_, entry, 2, layout_.order, id);
    put_number(tiff_, entry + 2, 2, layout_.order, field.type);
    put_number(tiff_, entry + 4, word, layout_.order, value.size() / element_bytes(field.type));
    if (std::ssize(value) <= word) {
      std::ranges::copy(value, &tiff_[entry + 4 + word]);
    } else {
      const bool placed = id == tag::maker_note && note_offset_ != 0;
      const std::uint64_t offset = placed ? std::exchange(note_offset_, 0) : add_bytes(value);
      put_number(tiff_, entry + 4 + word, word, layout_.order, offset);
      tiff_.resize(tiff_.size() + tiff_.size() % 2);
    }
    entry += layout_.entry_bytes();
  }
  return {skipped_ + start, skipped_ + entry};
}

void DirectoryWriter::add_page(Exif page, const std::vector<Fields>& sub_images) {
  const std::uint16_t pointer_type = layout_.big ? field_type::directory64 : field_type::u32;
  const auto link = [&](Fields& parent, std::uint16_t pointer, const Fields& child) {
    parent.erase(pointer);
    if (child.empty()) return;
    const auto offset = static_cast<double>(add_directory(child).first);
    parent[pointer] = number_field(pointer_type, {offset});
  };
  link(page.photo, tag::interoperability_directory, page.interoperability);
  link(page.image, tag::photo_directory, page.photo);
  link(page.image, tag::gps_directory, page.gps);
  std::vector<double> offsets;
  offsets.reserve(sub_images.size());
  for (const Fields& fields : sub_images) offsets.push_back(static_cast<double>(add_directory(fields).first));
  if (!offsets.empty()) page.image[tag::sub_images] = number_field(pointer_type, offsets);
  const auto [start, next_link] = add_directory(page.image);
  const std::size_t at = std::exchange(link_, next_link);
  put_number(at < skipped_ ? header_ : tiff_, at < skipped_ ? at : at - skipped_, layout_.offset_bytes(), layout_.order,
             start);
}

bool is_empty(const Exif& exif) {
  return exif.image.empty() && exif.photo.empty() && exif.interoperability.empty() && exif.gps.empty();
}

std::optional<Exif> parse_exif(ByteSpan block) {
  DirectoryReader reader(has_text(block, 0, exif_label) ? block.subspan(exif_label.size()) : block);
  if (!reader.valid()) return std::nullopt;
  return reader.describe(reader.read(reader.first()).fields);
}

Bytes serialize_exif(const Exif& exif) {
  if (is_empty(exif)) return {};
  DirectoryWriter writer({exif.big_endian ? std::endian::big : std::endian::little}, exif);
  writer.add_page(exif);
  return writer.take();
}

void read_exif_block(ByteSpan block, Frame& frame, Contents& contents) {
  while (has_text(block, 0, exif_label)) block = block.subspan(exif_label.size());
  if (is_padding(block)) return;
  DirectoryReader reader(block);
  Directory first = reader.read(reader.first());
  Exif exif = reader.describe(std::move(first.fields));
  if (!reader.valid() || reader.exhausted()) {
    lose_metadata(contents.losses, "its damaged EXIF");
  } else if (is_empty(frame.metadata.exif)) {
    frame.metadata.exif = std::move(exif);
    if (reader.has_directory_at(first.next)) attach_preview(contents);
  } else if (!is_empty(exif) && exif != frame.metadata.exif) {
    lose_metadata(contents.losses, "its second block of EXIF");
  }
}

}  // namespace texflow::io
