#include <gif_lib.h>

#include <cstring>
#include <utility>

#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/meaning/animation.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

/// giflib on memory, one record after another.
class GifFile {
 public:
  explicit GifFile(ByteSpan file) : rest(file) {
    const auto read = [](GifFileType* from, GifByteType* to, int wanted) {
      GifFile& self = *static_cast<GifFile*>(from->UserData);
      const ByteSpan part = slice(self.rest, 0, wanted);
      std::ranges::copy(part, to);
      self.rest = self.rest.subspan(part.size());
      return static_cast<int>(part.size());
    };
    int error = 0;
    gif_ = DGifOpen(this, read, &error);
    if (gif_ == nullptr) fail_truncated(FileFormat::gif);
  }
  ~GifFile() { DGifCloseFile(gif_, nullptr); }
  GifFile(const GifFile&) = delete;
  GifFile& operator=(const GifFile&) = delete;

  [[nodiscard]] GifFileType* get() const { return gif_; }
  void check(int result) const {
    if (result != GIF_ERROR) return;
    if (gif_->Error == D_GIF_ERR_READ_FAILED) fail_truncated(FileFormat::gif);
    const char* text = GifErrorString(gif_->Error);
    fail_damaged(FileFormat::gif,
                 gif_->Error == D_GIF_ERR_IMAGE_DEFECT || gif_->Error == D_GIF_ERR_EOF_TOO_SOON || text == nullptr
                     ? "a frame's data is wrong or ends early"
                     : text);
  }

  ByteSpan rest;

 private:
  GifFileType* gif_ = nullptr;
};

class GifReader final : public Reader {
 public:
  GifReader(ByteSpan file, const DecodeOptions& options) : Reader(FileFormat::gif, options), file_(file), gif_(file) {
    contents.plays = 1;
    read_records();
    if (parts_.empty()) fail_damaged(FileFormat::gif, "it has no frame");
    const Part& first = parts_.front();
    // Browsers enlarge a canvas that is too small for the first frame.
    const Size size{std::max(gif_.get()->SWidth, first.area.x + first.area.width),
                    std::max(gif_.get()->SHeight, first.area.y + first.area.height)};
    const bool fills = first.area == Rect{0, 0, size.width, size.height};
    const bool alpha = !fills || first.transparent >= 0 || (parts_.size() > 1 && first.disposal != Disposal::keep) ||
                       std::any_of(parts_.begin(), parts_.end() - 1,
                                   [](const Part& part) { return part.disposal == Disposal::clear; });
    for (const Part& part : parts_) {
      Frame* frame = add_frame(size.width, size.height, alpha ? Format::u8x4 : Format::u8x3);
      if (frame == nullptr) continue;
      check_pixel_count({part.area.width, part.area.height}, max_pixels());
      frame->seconds = part.seconds;
    }
    Frame& frame = contents.frames.front();
    frame.metadata = std::move(found_.metadata);
    frame.colour = std::move(found_.colour);
    if (const int aspect = gif_.get()->AspectByte; aspect != 0 && aspect + 15 != 64) {
      frame.metadata.resolution = {64, aspect + 15.0, Resolution::Unit::none};
    }
    if (parts_.size() > 1) contents.sequence = Sequence::animation;
    indexed_ = contents.frames.size() == 1 && (fills || exact());
    if (indexed_) set_palette(frame, palette_of(first), 8);
  }

  void read(std::size_t index, Frame& frame) override {
    const Part& part = parts_[index];
    const Size size{part.area.width, part.area.height};
    if (indexed_) {
      Image indices = index_image(frame);
      std::memset(indices.data(), std::max(part.transparent, 0), indices.byte_count());
      if (!is_blank(part)) paste(indices_of(part), indices, {part.area.x, part.area.y});
      return finish_indices(indices, frame);
    }
    if (index == 0) canvas_.emplace(frame.image.size(), Format::u8x4);
    Image colours(is_blank(part) ? Size{1, 1} : size, Format::u8x4);
    is_blank(part) ? void(std::memset(colours.data(), 0, 4)) : look_up(indices_of(part), palette_of(part), colours);
    Image shown = frame.has_alpha() ? frame.image : Image(frame.image.size(), Format::u8x4);
    canvas_->show(colours, {part.area.x, part.area.y}, true, is_blank(part) ? Disposal::keep : part.disposal, shown);
    if (!frame.has_alpha()) paste(adapt(shown, Format::u8x3), frame.image);
  }

 private:
  struct Part {
    int transparent = -1;
    double seconds = 0;
    Disposal disposal = Disposal::keep;
    Rect area;
    ByteSpan from;  ///< Its descriptor, and all after it.
  };

  static bool is_blank(const Part& part) { return part.area.width == 0 || part.area.height == 0; }

  void read_records() {
    Part next;
    while (true) {
      if (gif_.rest.empty())
        return parts_.empty() ? fail_truncated(FileFormat::gif) : note_quirk(contents, "its end marker is missing");
      if (gif_.rest[0] == 0) {
        note_quirk(contents, "it has spare bytes between its blocks");
        gif_.rest = gif_.rest.subspan(1);
        continue;
      }
      GifRecordType type{};
      gif_.check(DGifGetRecordType(gif_.get(), &type));
      if (type == TERMINATE_RECORD_TYPE) return account_for_trailer(contents, file_, gif_.rest);
      if (type == EXTENSION_RECORD_TYPE) {
        read_extension(next);
        continue;
      }
      next.from = gif_.rest;
      gif_.check(DGifGetImageHeader(gif_.get()));
      const GifImageDesc& image = gif_.get()->Image;
      next.area = {image.Left, image.Top, image.Width, image.Height};
      parts_.push_back(std::exchange(next, {}));
      int code_size = 0;
      GifByteType* block = nullptr;
      gif_.check(DGifGetCode(gif_.get(), &code_size, &block));
      while (block != nullptr) gif_.check(DGifGetCodeNext(gif_.get(), &block));
    }
  }

  void read_extension(Part& next) {
    const ByteSpan start = gif_.rest;
    int code = 0;
    GifByteType* block = nullptr;
    Bytes data;
    for (gif_.check(DGifGetExtension(gif_.get(), &code, &block)); block != nullptr;
         gif_.check(DGifGetExtensionNext(gif_.get(), &block))) {
      append(data, ByteSpan(block + 1, block[0]));
    }
    GraphicsControlBlock control{};
    if (code == GRAPHICS_EXT_FUNC_CODE && DGifExtensionToGCB(data.size(), data.data(), &control) == GIF_OK) {
      const int mode = control.DisposalMode;
      next = {control.TransparentColor, control.DelayTime / 100.0,
              mode == DISPOSE_BACKGROUND ? Disposal::clear
              : mode == DISPOSE_PREVIOUS ? Disposal::restore
                                         : Disposal::keep};
    } else if (code == COMMENT_EXT_FUNC_CODE) {
      found_.metadata.texts.push_back({"Comment", std::string(terminated(data))});
    } else if (code == PLAINTEXT_EXT_FUNC_CODE) {
      lose(contents.losses, Loss::Kind::content, "the text that it draws");
    } else if (has_text(data, 0, "NETSCAPE2.0\1") || has_text(data, 0, "ANIMEXTS1.0\1")) {
      const auto repeats = static_cast<int>(little_at(data, 12, 2));
      contents.plays = repeats == 0 ? 0 : repeats + 1;
    } else if (has_text(data, 0, "ICCRGBG1012")) {
      found_.colour.icc = copy_of(slice(data, 11));
    } else if (has_text(data, 0,
                        "XMP DataXMP")) {  // It is not cut into blocks; a ramp of bytes after it leads readers on.
      const std::string_view packet = as_text(slice(start.first(start.size() - gif_.rest.size()), 13));
      found_.metadata.xmp = packet.substr(0, packet.find("\1\xff\xfe"));
    } else if (!has_text(data, 0, "ImageMagickgamma=0.45")) {
      lose_metadata(contents.losses, fmt::format("its extension \"{}\"", printable(as_text(data), 11)));
    }
  }

  /// Leaves giflib at the start of the part's pixels.
  const GifImageDesc& select(const Part& part) {
    gif_.rest = part.from;
    gif_.check(DGifGetImageHeader(gif_.get()));
    return gif_.get()->Image;
  }

  Palette palette_of(const Part& part) {
    const ColorMapObject* own = select(part).ColorMap;
    const ColorMapObject* map = own != nullptr ? own : gif_.get()->SColorMap;
    if (map == nullptr) fail_damaged(FileFormat::gif, "it has no palette");
    Palette palette;
    for (const GifColorType& colour : std::span(map->Colors, map->ColorCount)) {
      palette.push_back(palette_entry(colour.Red, colour.Green, colour.Blue));
    }
    if (part.transparent < 0) return palette;
    palette.resize(std::max<std::size_t>(palette.size(), part.transparent + 1), palette_entry(0, 0, 0));
    palette[part.transparent][3] = 0;
    if (!exact()) palette[part.transparent] = {};  // A transparent pixel has no colour.
    return palette;
  }

  Image indices_of(const Part& part) {
    using Passes = std::vector<std::pair<int, int>>;  // The first row of each, and its step.
    const Passes passes = select(part).Interlace ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}};
    Image indices({part.area.width, part.area.height}, Format::u8x1);
    for (const auto& [first, step] : passes) {
      for (int y = first; y < part.area.height; y += step) {
        gif_.check(DGifGetLine(gif_.get(), indices.row<GifPixelType>(y), part.area.width));
      }
    }
    return indices;
  }

  ByteSpan file_;
  GifFile gif_;
  std::vector<Part> parts_;
  Frame found_;  // For the metadata, which may come before any frame.
  bool indexed_ = false;
  std::optional<Canvas> canvas_;
};

}  // namespace

std::unique_ptr<Reader> open_gif(ByteSpan file, const DecodeOptions& options) {
  return std::make_unique<GifReader>(file, options);
}

}  // namespace texflow::io
