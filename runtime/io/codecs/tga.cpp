#include "runtime/io/codecs/stb.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

class TgaReader final : public Reader {
 public:
  TgaReader(ByteSpan file, const DecodeOptions& options) : Reader(FileFormat::tga, options), file_(file) {
    const auto [size, channels] = stb_header(FileFormat::tga, file);
    Frame& frame = *add_frame(size.width, size.height, make_format(Depth::u8, channels));
    if ((file[17] & 0x10) != 0) frame.orientation = 2;  // stb_image ignores right-to-left.
    const std::string_view label = terminated(slice(file, 18, file[0]));
    if (!label.empty()) frame.metadata.texts.push_back({"Comment", std::string(label)});
    if (file[1] != 0 && file[7] >= 24 && file[16] == 8) read_palette(frame);
    if (file.size() >= header_bytes + footer_bytes && has_text(file, file.size() - 18, "TRUEVISION-XFILE"))
      read_footer(frame);
  }

  void read(std::size_t /*index*/, Frame& frame) override {
    std::size_t unread = 0;
    if (frame.palette.empty()) {
      unread = stb_read(FileFormat::tga, file_, frame.image).size();
    } else {  // stb_image gives only colours, so it gets the indices as a grey image.
      Bytes grey = copy_of(file_.first(header_bytes));
      std::fill_n(grey.begin(), 8, 0);
      grey[2] = static_cast<std::uint8_t>(file_[2] + 2);
      append(grey, slice(file_, header_bytes + file_[0] + little_at(file_, 5, 2) * (file_[7] / 8)));
      Image indices = index_image(frame);
      unread = stb_read(FileFormat::tga, grey, indices).size();
      finish_indices(indices, frame);
    }
    if (premultiplied_ && frame.has_alpha()) unpremultiply(frame.image);
    if (!has_footer_) account_for_trailer(contents, file_, file_.last(unread));
  }

 private:
  static constexpr std::size_t header_bytes = 18;
  static constexpr std::size_t footer_bytes = 26;

  void read_palette(Frame& frame) const {
    const std::size_t stride = file_[7] / 8;
    const ByteSpan table = slice(file_, header_bytes + file_[0], little_at(file_, 5, 2) * stride);
    Palette palette(std::min<std::size_t>(little_at(file_, 3, 2), 256),
                    palette_entry(0, 0, 0));  // Before the first entry.
    for (std::size_t at = 0; holds(table, at, stride) && palette.size() < 256; at += stride) {
      palette.push_back(palette_entry(table[at + 2], table[at + 1], table[at], stride == 4 ? table[at + 3] : 255));
    }
    if (palette.empty()) fail_damaged(FileFormat::tga, "it has no palette");
    set_palette(frame, std::move(palette), 8);
  }

  void read_footer(Frame& frame) {
    has_footer_ = true;
    const ByteSpan footer = file_.last(footer_bytes);
    if (little_at(footer, 4, 4) != 0) attach(contents, Attachment::Kind::unknown, "its developer's area");
    if (little_at(footer, 0, 4) == 0) return;
    const ByteSpan area = slice(file_, little_at(footer, 0, 4), 495);
    const auto add_text = [&](const char* key, std::size_t at, std::size_t room) {
      const std::string_view text = terminated(slice(area, at, room));
      if (!is_padding(as_bytes(text))) frame.metadata.texts.push_back({key, std::string(text)});
    };
    add_text("Author", 2, 41);
    for (std::size_t line = 0; line < 4; ++line) add_text("Comment", 43 + 81 * line, 81);
    add_text("Title", 379, 41);
    add_text("Software", 426, 41);
    if (const auto width = little_at(area, 474, 2), height = little_at(area, 476, 2); width != height) {
      frame.metadata.resolution = {static_cast<double>(height), static_cast<double>(width), Resolution::Unit::none};
    }
    if (little_at(area, 482, 4) != 0) lose_metadata(contents.losses, "its table of colour corrections");
    if (little_at(area, 486, 4) != 0) attach_preview(contents);
    premultiplied_ = little_at(area, 494, 1) == 4;
  }

  ByteSpan file_;
  bool has_footer_ = false;
  bool premultiplied_ = false;
};

}  // namespace

std::unique_ptr<Reader> open_tga(ByteSpan file, const DecodeOptions& options) {
  return std::make_unique<TgaReader>(file, options);
}

}  // namespace texflow::io
