#include <numeric>

#include "runtime/core/numbers.hpp"
#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/codecs/png_state.hpp"
#include "runtime/io/codecs/png_stream.hpp"
#include "runtime/io/containers/png_chunks.hpp"
#include "runtime/io/meaning/animation.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

/// Whether one damaged letter would have made this name of an optional chunk that decides pixels.
bool may_be_misnamed(std::string_view type) {
  return std::ranges::any_of(std::array{"tRNS", "acTL", "fcTL", "fdAT"}, [type](const char* name) {
    return std::inner_product(type.begin(), type.end(), name, 0, std::plus(), std::not_equal_to()) == 1;
  });
}

/// libpng, within the rows of one frame.
struct PngDecoding {
  PngDecoding(std::span<const PngChunk> pixels, Trail trail) : stream(pixels, trail) {}

  PngStream stream;
  PngState state{true};
  int passes = 1;
  int next_row = 0;
};

class PngReader final : public Reader {
 public:
  PngReader(ByteSpan file, const DecodeOptions& options) : Reader(FileFormat::png, options) {
    if (!has_text(file, 0, png_signature)) fail_damaged(FileFormat::png, "its signature is wrong");
    const std::vector<PngChunk> chunks = split_png(file, Trail(mapped()));
    if (chunks.empty()) fail_truncated(FileFormat::png);
    if (chunks[0].type == "CgBI") fail(ErrorKind::unsupported, "Apple's variant of PNG for iPhone apps is not read");
    if (chunks[0].type != "IHDR" || chunks[0].data.size() != 13) fail_damaged(FileFormat::png, "it has no header");
    header_ = checked(chunks[0]);
    size_ = checked_size(FileFormat::png, big_at(header_, 0, 4), big_at(header_, 4, 4));
    find_parts(chunks);
    parts_.size() > 1 || parts_[0].area != Rect{0, 0, size_.width, size_.height} ? add_animation() : add_still();
    read_png_metadata(chunks, file, contents.frames.front(), contents);
  }

  void read(std::size_t index, Frame& frame) override {
    const Part& part = parts_[index];
    if (!composed_) {
      decompress(part, frame.image);
    } else {
      if (index == 0) canvas_.emplace(size_, frame.format);
      Image piece({part.area.width, part.area.height}, frame.format);
      decompress(part, piece);
      canvas_->show(piece, {part.area.x, part.area.y}, part.blend, part.disposal, frame.image);
    }
    if (narrow_range_ && !frame.exact) widen_range(frame.image);
  }

  [[nodiscard]] std::string why_whole(std::size_t /*index*/) const override {
    return composed_ ? "it is an animation" : header_[12] != PNG_INTERLACE_NONE ? "it is an interlaced PNG" : "";
  }

  void read_rows(std::size_t /*index*/, int top, Frame& rows) override {
    // libpng cannot go on after an error.
    std::unique_ptr<PngDecoding> decoding = std::move(decoding_);
    if (!decoding || top < decoding->next_row) decoding = start(parts_.front(), rows.format);
    skip_to(*decoding, top);
    for (int y = 0; y < rows.image.size().height; ++y, ++decoding->next_row)
      png_read_row(decoding->state.png, rows.image.row<png_byte>(y), nullptr);
    if (narrow_range_ && !rows.exact) widen_range(rows.image);
    decoding_ = std::move(decoding);
    if (decoding_->next_row == size_.height) finish_rows();
  }

  void finish_rows() override {
    const std::unique_ptr<PngDecoding> decoding = std::move(decoding_);
    if (!decoding) return;
    skip_to(*decoding, size_.height);
    png_read_end(decoding->state.png, nullptr);
  }

 private:
  struct Part {
    Rect area;
    double seconds = 0;
    Disposal disposal = Disposal::keep;
    bool blend = false;
    std::vector<PngChunk> data;
  };

  [[nodiscard]] int bits() const { return header_[8]; }
  [[nodiscard]] int colour_type() const { return header_[9]; }

  [[nodiscard]] Part part_of(ByteSpan control) const {
    const auto word = [&](std::size_t at) { return big_at(control, at, 4); };
    if (control.size() != 26 || word(4) == 0 || word(8) == 0 || word(12) + word(4) > big_at(header_, 0, 4) ||
        word(16) + word(8) > big_at(header_, 4, 4)) {
      fail_damaged(FileFormat::png, "a frame lies outside the picture");
    }
    const auto side = [&](std::size_t at) { return static_cast<int>(word(at)); };
    const std::uint64_t scale = big_at(control, 22, 2);
    return {{side(12), side(16), side(4), side(8)},
            static_cast<double>(big_at(control, 20, 2)) / static_cast<double>(scale != 0 ? scale : 100),
            static_cast<Disposal>(control[24] % 3),
            control[25] != 0};
  }

  void find_parts(const std::vector<PngChunk>& chunks) {
    Part still{{0, 0, size_.width, size_.height}};
    std::uint64_t promised = 0;
    for (const PngChunk& chunk : chunks) {
      if (may_be_misnamed(chunk.type)) checked(chunk);
      if (chunk.type == "PLTE") palette_ = checked(chunk);
      if (chunk.type == "tRNS") transparency_ = checked(chunk);
      if (chunk.type == "cICP")
        narrow_range_ = chunk.data.size() == 4 && chunk.data[3] == 0 && chunk.has_right_checksum();
      if (chunk.type == "acTL" && still.data.empty()) {
        promised = big_at(checked(chunk), 0, 4);
        contents.plays = static_cast<int>(big_at(chunk.data, 4, 4) & PNG_UINT_31_MAX);
      }
      if (chunk.type == "fcTL" && promised > 0) parts_.push_back(part_of(checked(chunk)));
      if (chunk.type == "IDAT") (parts_.empty() ? still : parts_.back()).data.push_back(chunk);
      if (chunk.type == "fdAT" && parts_.empty())
        lose(contents.losses, Loss::Kind::content, "frames that it does not declare");
      if (chunk.type == "fdAT" && !parts_.empty()) parts_.back().data.push_back(chunk);
    }
    if (parts_.size() < promised) fail_truncated(FileFormat::png);
    if (parts_.empty()) {
      parts_.push_back(std::move(still));
    } else if (!still.data.empty()) {
      attach(contents, Attachment::Kind::picture, "its picture for viewers that show no animation");
    }
    if (std::ranges::any_of(parts_, [](const Part& part) { return part.data.empty(); }))
      fail_truncated(FileFormat::png);

    // A key is a sample for each colour. Other types have no use for the chunk.
    const std::size_t key_bytes = colour_type() == PNG_COLOR_TYPE_GRAY  ? 2
                                  : colour_type() == PNG_COLOR_TYPE_RGB ? 6
                                                                        : 0;
    if (colour_type() != PNG_COLOR_TYPE_PALETTE && transparency_.size() != key_bytes) transparency_ = {};
    if (colour_type() == PNG_COLOR_TYPE_PALETTE) {
      palette_ = slice(palette_, 0, 3 * std::min<std::size_t>(palette_.size() / 3, 1 << std::min(bits(), 8)));
      transparency_ = slice(transparency_, 0, palette_.size() / 3);
      if (palette_.empty()) fail_damaged(FileFormat::png, "it has no palette");
    }
  }

  [[nodiscard]] Format expanded_format(bool needs_alpha) const {
    const bool alpha = needs_alpha || (colour_type() & PNG_COLOR_MASK_ALPHA) != 0 || !transparency_.empty();
    return make_format(bits() == 16 ? Depth::u16 : Depth::u8,
                       ((colour_type() & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1) + (alpha ? 1 : 0));
  }

  void add_still() {
    Frame& frame = *add_frame(size_.width, size_.height, expanded_format(false));
    frame.stored.bits = bits() < 8 ? bits() : 0;
    if (colour_type() == PNG_COLOR_TYPE_PALETTE) {
      for (std::size_t i = 0; i < palette_.size() / 3; ++i) {
        frame.palette.push_back(palette_entry(palette_[3 * i], palette_[3 * i + 1], palette_[3 * i + 2],
                                              i < transparency_.size() ? transparency_[i] : 255));
      }
    }
    raw_ = exact() && (colour_type() == PNG_COLOR_TYPE_PALETTE || colour_type() == PNG_COLOR_TYPE_GRAY);
    if (raw_) frame.format = make_format(depth_of(frame.format), 1);
    if (raw_ && frame.palette.empty() && !transparency_.empty())
      frame.no_data = static_cast<double>(big_at(transparency_, 0, 2));
  }

  void add_animation() {
    composed_ = true;
    contents.sequence = Sequence::animation;
    const bool uncovers = parts_[0].area != Rect{0, 0, size_.width, size_.height} ||
                          parts_[0].disposal != Disposal::keep ||
                          std::ranges::count(parts_, Disposal::clear, &Part::disposal) > 0;
    for (const Part& part : parts_) {
      if (Frame* frame = add_frame(size_.width, size_.height, expanded_format(uncovers))) frame->seconds = part.seconds;
    }
  }

  static void skip_to(PngDecoding& decoding, int top) {
    for (; decoding.next_row < top; ++decoding.next_row) png_read_row(decoding.state.png, nullptr, nullptr);
  }

  void decompress(const Part& part, Image& image) {
    const std::unique_ptr<PngDecoding> decoding = start(part, image.format());
    for (int pass = 0; pass < decoding->passes; ++pass) {
      for (int y = 0; y < image.size().height; ++y) png_read_row(decoding->state.png, image.row<png_byte>(y), nullptr);
    }
    png_read_end(decoding->state.png, nullptr);
  }

  std::unique_ptr<PngDecoding> start(const Part& part, Format format) {
    Bytes header = copy_of(header_);
    put_number(header, 0, 4, std::endian::big, part.area.width);
    put_number(header, 4, 4, std::endian::big, part.area.height);
    auto decoding = std::make_unique<PngDecoding>(part.data, Trail(mapped()));
    PngStream& stream = decoding->stream;
    stream.add("IHDR", header);
    if (colour_type() == PNG_COLOR_TYPE_PALETTE) stream.add("PLTE", palette_);
    if (!transparency_.empty()) stream.add("tRNS", transparency_);

    const PngState& state = decoding->state;
    png_structp png = state.png;
    png_set_read_fn(png, &stream, [](png_structp from, png_bytep data, std::size_t count) {
      static_cast<PngStream*>(png_get_io_ptr(from))->read(data, count);
    });
    png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
    png_read_info(png, state.info);
    raw_ ? png_set_packing(png) : png_set_expand(png);
    if (has_alpha(format) && !has_alpha(expanded_format(false))) png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    png_set_swap(png);
    decoding->passes = png_set_interlace_handling(png);
    png_read_update_info(png, state.info);
    if (png_get_rowbytes(png, state.info) != row_bytes({part.area.width, 1}, format))
      fail_damaged(FileFormat::png, "its header makes no sense");

    // libpng warns both of spare data and of a wrong checksum of the pixels, of which only the first is harmless.
    png_set_error_fn(
        png, &contents, [](png_structp, png_const_charp text) { fail_damaged(FileFormat::png, text); },
        [](png_structp from, png_const_charp text) {
          if (!mentions(text, "Too much image data") && !mentions(text, "Extra compressed data") &&
              !mentions(text, "Too many IDATs")) {
            fail_damaged(FileFormat::png, text);
          }
          note_quirk(*static_cast<Contents*>(png_get_error_ptr(from)), "it has spare bytes after its pixels");
        });
    return decoding;
  }

  /// From video's 16 to 235.
  static void widen_range(Image& image) {
    const float step = depth_of(image.format()) == Depth::u8 ? 1.0F / 255 : 256.0F / 65535;
    const std::size_t channels = channels_of(image.format());
    std::vector<float> row;
    for (int y = 0; y < image.size().height; ++y) {
      read_unit_row(image, y, row);
      for (std::size_t first = 0; first < row.size(); first += channels) {
        for (int c = 0; c < colour_channels(image.format()); ++c) row[first + c] = (row[first + c] / step - 16) / 219;
      }
      write_unit_row(row, image, y);
    }
  }

  ByteSpan header_;
  ByteSpan palette_;
  ByteSpan transparency_;
  Size size_;
  std::vector<Part> parts_;
  std::optional<Canvas> canvas_;
  std::unique_ptr<PngDecoding> decoding_;
  bool composed_ = false;
  bool raw_ = false;  // Whether indices and few bits stay as they are.
  bool narrow_range_ = false;
};

}  // namespace

std::unique_ptr<Reader> open_png(ByteSpan file, const DecodeOptions& options) {
  return std::make_unique<PngReader>(file, options);
}

}  // namespace texflow::io
