// PBM, PGM and PPM, plain and binary. stb_image reads only some of these, and swaps the bytes of 16-bit ones.
#include <cctype>

#include "runtime/core/numbers.hpp"
#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

class PnmReader final : public Reader {
 public:
  PnmReader(ByteSpan file, const DecodeOptions& options) : Reader(FileFormat::pnm, options), file_(file), rest_(file) {
    // Binary pictures may follow one another. A plain one's end is known only once it is read.
    do {
      add_picture();
      while (!rest_.empty() && std::isspace(rest_[0]) != 0) rest_ = rest_.subspan(1);
    } while (!pictures_.back().plain && detect_format(rest_) == FileFormat::pnm);
    if (!pictures_.back().plain) account_for_trailer(contents, file, rest_);
    if (pictures_.size() > 1) contents.sequence = Sequence::pages;
  }

  void read(std::size_t index, Frame& frame) override {
    const Picture& picture = pictures_[index];
    rest_ = picture.samples;
    if (!picture.plain && picture.white == 255) {
      std::copy_n(rest_.data(), frame.image.byte_count(), frame.image.row<std::uint8_t>(0));
    } else if (picture.white <= 255) {
      read_samples<std::uint8_t>(picture, frame.image, exact() ? picture.white : 255);
    } else {
      read_samples<std::uint16_t>(picture, frame.image, exact() ? picture.white : 65535);
    }
    if (picture.plain) account_for_trailer(contents, file_, rest_);
  }

 private:
  struct Picture {
    bool plain;
    bool bitmap;
    std::uint32_t white = 1;
    std::size_t pitch = 0;  ///< Of binary rows; plain ones are no shorter.
    ByteSpan samples;
  };

  void add_picture() {
    const int kind = rest_[1] - '0';
    rest_ = rest_.subspan(2);
    Picture picture{kind <= 3, kind % 3 == 1};
    std::string comment;
    const std::uint64_t width = number(12, &comment);
    const Size size = checked_size(FileFormat::pnm, width, number(12, &comment));
    const std::uint64_t white = picture.bitmap ? 1 : number(12, &comment);
    if (white < 1 || white > 65535) fail_damaged(FileFormat::pnm, "its largest value must be 1 to 65535");
    picture.white = static_cast<std::uint32_t>(white);
    const Format format = make_format(white > 255 ? Depth::u16 : Depth::u8, kind % 3 == 0 ? 3 : 1);
    if (Frame* frame = add_frame(size.width, size.height, format)) {
      if (is_among(white, {1, 3, 15})) frame->stored.bits = std::countr_one(white);
      if (!comment.empty()) frame->metadata.texts.push_back({"Comment", comment});
    }
    picture.pitch = picture.bitmap ? divide_up(size.width, 8) : row_bytes(size, format);
    picture.samples = picture.plain ? rest_ : slice(rest_, 1);  // One blank ends the header.
    if (picture.samples.size() < picture.pitch * size.height) fail_truncated(FileFormat::pnm);
    rest_ = picture.samples.subspan(picture.pitch * size.height);
    pictures_.push_back(picture);
  }

  template <class Sample>
  void read_samples(const Picture& picture, Image& image, std::uint32_t new_white) {
    for (int y = 0; y < image.size().height; ++y) {
      auto* row = image.row<Sample>(y);
      for (std::size_t i = 0; i < image.pitch() / sizeof(Sample); ++i) {
        const std::uint64_t value = picture.plain ? number(picture.bitmap ? 1 : 12)
                                    : picture.bitmap
                                        ? rest_[y * picture.pitch + i / 8] >> (7 - i % 8) & 1
                                        : big_at(rest_, y * picture.pitch + i * sizeof(Sample), sizeof(Sample));
        if (value > picture.white) fail_damaged(FileFormat::pnm, "a sample is above its largest value");
        // In PBM, 1 is black.
        row[i] = static_cast<Sample>(rescaled(picture.bitmap ? 1 - value : value, picture.white, new_white));
      }
    }
  }

  std::uint64_t number(int most_digits, std::string* comments = nullptr) {
    while (!rest_.empty() && (rest_[0] == '#' || std::isspace(rest_[0]) != 0)) {
      const std::string_view text =
          as_text(rest_).substr(0, rest_[0] == '#' ? as_text(rest_).find_first_of("\r\n") : 1);
      const std::size_t start = text.find_first_not_of("# ");
      if (comments != nullptr && text[0] == '#' && start != std::string_view::npos) {
        comments->append(comments->empty() ? "" : "\n").append(text.substr(start));
      }
      rest_ = rest_.subspan(text.size());
    }
    if (rest_.empty()) fail_truncated(FileFormat::pnm);
    if (std::isdigit(rest_[0]) == 0) fail_damaged(FileFormat::pnm, "a number was expected");
    std::uint64_t value = 0;
    for (; most_digits > 0 && !rest_.empty() && std::isdigit(rest_[0]) != 0; --most_digits, rest_ = rest_.subspan(1)) {
      value = value * 10 + (rest_[0] - '0');
    }
    return value;
  }

  ByteSpan file_;
  ByteSpan rest_;
  std::vector<Picture> pictures_;
};

}  // namespace

std::unique_ptr<Reader> open_pnm(ByteSpan file, const DecodeOptions& options) {
  return std::make_unique<PnmReader>(file, options);
}

}  // namespace texflow::io
