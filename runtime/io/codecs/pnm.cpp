// PBM, PGM and PPM, plain and binary. stb_image reads only some of these, and swaps the bytes of 16-bit ones.
#include <algorithm>
#include <cctype>

#include "runtime/core/numbers.hpp"
#include "runtime/io/byte_order.hpp"
#include "runtime/io/codecs/codec.hpp"

namespace texflow::io {
namespace {

class PnmReader final : public Reader {
 public:
  explicit PnmReader(ByteSpan file)
      : rest_(file.subspan(2)), plain_(file[1] <= '3'), bitmap_(file[1] == '1' || file[1] == '4') {
    const std::uint64_t width = number();
    header.size = checked_size(FileFormat::pnm, width, number());
    const std::uint64_t white = bitmap_ ? 1 : number();
    if (white < 1 || white > 65535) fail_damaged(FileFormat::pnm, "its largest value must be 1 to 65535");
    white_ = static_cast<std::uint32_t>(white);
    header.format = make_format(white > 255 ? Depth::u16 : Depth::u8, file[1] == '3' || file[1] == '6' ? 3 : 1);
    if (!plain_ && !rest_.empty()) rest_ = rest_.subspan(1);  // One blank ends the header.
  }

  void read(const DecodeOptions& options, Decoded& decoded) override {
    pitch_ = bitmap_ ? divide_up(header.size.width, 8) : row_bytes(header.size, header.format);
    if (rest_.size() < pitch_ * header.size.height) fail_truncated(FileFormat::pnm);
    Image& image = decoded.image = Image(header.size, header.format);
    if (!plain_ && white_ == 255) {
      std::copy_n(rest_.data(), image.byte_count(), image.row<std::uint8_t>(0));
    } else if (white_ <= 255) {
      read_samples<std::uint8_t>(image, options.labels ? white_ : 255);
    } else {
      read_samples<std::uint16_t>(image, options.labels ? white_ : 65535);
    }
  }

 private:
  template <class Sample>
  void read_samples(Image& image, std::uint32_t new_white) {
    for (int y = 0; y < header.size.height; ++y) {
      auto* row = image.row<Sample>(y);
      for (std::size_t i = 0; i < image.pitch() / sizeof(Sample); ++i) {
        const std::uint64_t value =
            plain_    ? number(bitmap_ ? 1 : 12)
            : bitmap_ ? rest_[y * pitch_ + i / 8] >> (7 - i % 8) & 1
                      : number_at(rest_, y * pitch_ + i * sizeof(Sample), sizeof(Sample), std::endian::big);
        if (value > white_) fail_damaged(FileFormat::pnm, "a sample is above its largest value");
        row[i] = static_cast<Sample>(rescaled(bitmap_ ? 1 - value : value, white_, new_white));  // In PBM, 1 is black.
      }
    }
  }

  std::uint64_t number(int most_digits = 12) {
    for (bool comment = false; !rest_.empty(); rest_ = rest_.subspan(1)) {
      comment = rest_[0] == '#' || (comment && rest_[0] != '\n' && rest_[0] != '\r');
      if (!comment && std::isspace(rest_[0]) == 0) break;
    }
    if (rest_.empty()) fail_truncated(FileFormat::pnm);
    if (std::isdigit(rest_[0]) == 0) fail_damaged(FileFormat::pnm, "a number was expected");
    std::uint64_t value = 0;
    for (; most_digits > 0 && !rest_.empty() && std::isdigit(rest_[0]) != 0; --most_digits, rest_ = rest_.subspan(1)) {
      value = value * 10 + (rest_[0] - '0');
    }
    return value;
  }

  ByteSpan rest_;
  bool plain_;
  bool bitmap_;
  std::uint32_t white_ = 1;
  std::size_t pitch_ = 0;  // Of binary rows; plain ones are no shorter.
};

}  // namespace

std::unique_ptr<Reader> open_pnm(ByteSpan file) { return std::make_unique<PnmReader>(file); }

}  // namespace texflow::io
