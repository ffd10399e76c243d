// TIFF's structure of directories, classic and big, which also holds EXIF and a JPEG's index of pictures.
// libexif reads no TIFF files and moves maker notes, and libtiff hides the tags that it does not know.
#pragma once

#include "runtime/io/containers/account.hpp"
#include "runtime/io/containers/fields.hpp"

namespace texflow::io {

struct TiffLayout {
  std::endian order = std::endian::little;
  bool big = false;
  [[nodiscard]] int offset_bytes() const { return big ? 8 : 4; }
  [[nodiscard]] int count_bytes() const { return big ? 8 : 2; }
  [[nodiscard]] std::size_t entry_bytes() const { return big ? 20 : 12; }
  [[nodiscard]] std::size_t header_bytes() const { return big ? 16 : 8; }
};

struct Directory {
  Fields fields;  ///< Those whose values are in the file.
  std::uint64_t next = 0;
  std::uint64_t maker_note_offset = 0;
};

class DirectoryReader {
 public:
  explicit DirectoryReader(ByteSpan tiff);

  [[nodiscard]] bool valid() const { return has_directory_at(first_); }
  [[nodiscard]] bool has_directory_at(std::uint64_t offset) const;
  [[nodiscard]] std::uint64_t first() const { return first_; }
  [[nodiscard]] const TiffLayout& layout() const { return layout_; }

  /// Empty if there is none at the offset.
  Directory read(std::uint64_t offset);
  /// A page's fields and the directories below it, less the fields that say how its pixels are stored.
  Exif describe(Fields page);
  /// Whether directories or values overlap so much that reading them stopped.
  [[nodiscard]] bool exhausted() const { return budget_ == 0; }

  /// Notes bytes that the structure refers to. Directories and their values are noted as they are read.
  void cover(std::uint64_t offset, std::uint64_t count);
  /// The runs of bytes that nothing refers to.
  std::vector<ByteSpan> uncovered();

 private:
  [[nodiscard]] std::uint64_t number(std::uint64_t offset, int width) const {
    return number_at(tiff_, offset, width, layout_.order);
  }
  bool spend(std::uint64_t bytes);

  ByteSpan tiff_;
  TiffLayout layout_;
  std::uint64_t first_ = 0;
  std::uint64_t budget_;  // Fields that all point at one large value must not multiply it.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> covered_;
};

/// Builds a TIFF structure, one page after another.
class DirectoryWriter {
 public:
  /// Many maker notes hold offsets from the start, so that of `first` stays where it was unless that wastes much.
  DirectoryWriter(TiffLayout layout, const Exif& first);
  /// Before any page: leaves the file up to this even offset to others. `take` then gives what lies from there on.
  void skip_to(std::uint64_t offset);
  /// Returns their offset.
  std::uint64_t add_bytes(ByteSpan bytes);
  void add_page(Exif page, const std::vector<Fields>& sub_images = {});
  [[nodiscard]] std::uint64_t size() const { return skipped_ + tiff_.size(); }
  Bytes take() { return std::move(tiff_); }
  [[nodiscard]] ByteSpan skipped_header() const { return header_; }

 private:
  /// Returns its offset, and that of its link to the next.
  std::pair<std::size_t, std::size_t> add_directory(const Fields& fields);

  TiffLayout layout_;
  Bytes header_;
  std::uint64_t skipped_ = 0;
  Bytes tiff_;
  std::size_t link_;
  std::size_t note_offset_ = 0;
};

inline constexpr std::string_view exif_label = "Exif\0\0"sv;

bool is_empty(const Exif& exif);
/// Gives the frame an EXIF block, and accounts for its thumbnail, for damage and for a second block.
void read_exif_block(ByteSpan block, Frame& frame, Contents& contents);

}  // namespace texflow::io
