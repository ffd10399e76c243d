// stb_image reads BMPs of direct colours. It gives no indices and knows no runs, so palette images are read here.
#include <cstring>
#include <utility>

#include "runtime/core/numbers.hpp"
#include "runtime/io/codecs/stb.hpp"
#include "runtime/io/meaning/profiles.hpp"

namespace texflow::io {
namespace {

class BmpReader final : public Reader {
 public:
  BmpReader(ByteSpan file, const DecodeOptions& options)
      : Reader(FileFormat::bmp, options),
        file_(file),
        header_(slice(file, 14, little_at(file, 14, 4))),
        os2_(header_.size() == 12),
        bits_(static_cast<int>(little_at(header_, os2_ ? 10 : 14, 2))),
        compression_(word(16)) {
    if (header_.size() < little_at(file, 14, 4)) fail_truncated(FileFormat::bmp);
    const bool runs = (compression_ == 1 && bits_ == 8) || (compression_ == 2 && bits_ == 4);
    if (!runs && compression_ != 0 && !(compression_ == 3 && bits_ > 8)) {
      fail(ErrorKind::unsupported, "a BMP of {} bits with compression {} is not read", bits_, compression_);
    }
    if (bits_ > 8) {
      const auto [size, channels] = stb_header(FileFormat::bmp, file);
      add_frame(size.width, size.height, make_format(Depth::u8, channels));
    } else {
      add_indexed();
    }
    read_metadata(contents.frames.front());
  }

  void read(std::size_t /*index*/, Frame& frame) override {
    ByteSpan rest;
    if (bits_ > 8) {
      rest = stb_read(FileFormat::bmp, file_, frame.image);
    } else {
      Image indices = index_image(frame);
      const ByteSpan data = slice(file_, little_at(file_, 10, 4));
      rest = compression_ == 0 ? read_plain(data, indices) : read_runs(data, indices);
      finish_indices(indices, frame);
    }
    if (!profile_.empty() && !rest.empty() && profile_.data() >= rest.data()) {
      rest = rest.subspan(profile_.data() + profile_.size() - rest.data());
    }
    account_for_trailer(contents, file_, rest);
  }

 private:
  [[nodiscard]] std::uint64_t word(std::size_t at) const { return little_at(header_, at, 4); }

  void add_indexed() {
    if (!is_among(bits_, {1, 2, 4, 8})) fail_damaged(FileFormat::bmp, "its header makes no sense");
    const std::int64_t height =
        os2_ ? static_cast<std::int64_t>(little_at(header_, 6, 2)) : static_cast<std::int32_t>(word(8));
    top_down_ = height < 0;
    Frame& frame = *add_frame(little_at(header_, 4, os2_ ? 2 : 4), std::abs(height), Format::u8x3);
    const std::size_t stride = os2_ ? 3 : 4;
    const ByteSpan table = slice(slice(file_, 0, little_at(file_, 10, 4)), 14 + header_.size(), stride << bits_);
    Palette palette;
    for (std::size_t at = 0; holds(table, at, stride); at += stride)
      palette.push_back(palette_entry(table[at + 2], table[at + 1], table[at]));
    if (palette.empty()) fail_damaged(FileFormat::bmp, "it has no palette");
    set_palette(frame, std::move(palette), bits_);
  }

  void read_metadata(Frame& frame) {
    frame.metadata.resolution = {static_cast<double>(word(24)) / 100, static_cast<double>(word(28)) / 100,
                                 Resolution::Unit::centimetre};
    if (header_.size() < 108) return;
    if (has_text(header_, 56, "DEBM")) {
      profile_ = slice(file_, 14 + word(112), word(116));
      frame.colour.icc = copy_of(profile_);
    } else if (has_text(header_, 56, "KNIL")) {
      lose_metadata(contents.losses, "its link to a colour profile");
    } else if (word(56) == 0 && word(100) != 0) {  // Calibrated: X, Y and Z of each primary, and gammas.
      Chromaticities primaries = *chromaticities_of(1);
      for (std::size_t c = 0; c < 3; ++c) {
        const auto sum = static_cast<double>(word(60 + 12 * c) + word(64 + 12 * c) + word(68 + 12 * c));
        for (std::size_t axis = 0; sum > 0 && axis < 2; ++axis)
          primaries[2 * c + axis] = static_cast<double>(word(60 + 12 * c + 4 * axis)) / sum;
      }
      const double gamma = static_cast<double>(word(100)) / 65536;
      frame.colour.icc = profile_of_gamma(gamma > 1 ? 1 / gamma : gamma, primaries, true);
    }
  }

  [[nodiscard]] std::uint8_t* row_of(Image& indices, int y) const {
    return indices.row<std::uint8_t>(top_down_ ? y : indices.size().height - 1 - y);
  }
  [[nodiscard]] std::uint8_t index_in(std::uint8_t byte, std::size_t x) const {
    return static_cast<std::uint8_t>(byte >> (8 - bits_ - x * bits_ % 8) & ((1 << bits_) - 1));
  }

  /// Each returns the bytes that it did not read.
  ByteSpan read_plain(ByteSpan data, Image& indices) const {
    const std::size_t width = indices.size().width;
    const std::size_t used = divide_up<std::size_t>(width * bits_, 8);
    for (int y = 0; y < indices.size().height; ++y, data = slice(data, round_up<std::size_t>(used, 4))) {
      if (data.size() < used) fail_truncated(FileFormat::bmp);
      std::uint8_t* row = row_of(indices, y);
      for (std::size_t x = 0; x < width; ++x) row[x] = index_in(data[x * bits_ / 8], x);
    }
    return data;
  }

  // Pixels that the runs pass over have the first colour. Runs may spill into a row's padding.
  ByteSpan read_runs(ByteSpan data, Image& indices) {
    std::memset(indices.data(), 0, indices.byte_count());
    const std::size_t width = indices.size().width;
    const int height = indices.size().height;
    const auto take = [&](std::size_t count) {
      if (data.size() < count) fail_truncated(FileFormat::bmp);
      return std::exchange(data, data.subspan(count)).first(count);
    };
    std::size_t x = 0;
    for (int y = 0; y < height;) {
      if (data.empty() && y == height - 1 && x >= width) break;
      const ByteSpan code = take(2);
      if (code[0] != 0 || code[1] > 2) {
        const bool repeats = code[0] != 0;
        const std::size_t count = repeats ? code[0] : code[1];
        const ByteSpan values =
            repeats ? code.last(1) : take(round_up<std::size_t>(divide_up<std::size_t>(count * bits_, 8), 2));
        for (std::size_t i = 0; i < count && x < width; ++i)
          row_of(indices, y)[x++] = index_in(values[repeats ? 0 : i * bits_ / 8], i);
      } else if (code[1] == 0) {
        x = 0;
        ++y;
      } else if (code[1] == 1) {
        return data;
      } else {
        const ByteSpan jump = take(2);
        x += jump[0];
        y += jump[1];
      }
    }
    if (has_text(data, 0, "\0\1"sv)) return data.subspan(2);
    note_quirk(contents, "its end marker is missing");
    return data;
  }

  ByteSpan file_;
  ByteSpan header_;
  bool os2_;
  int bits_;
  std::uint64_t compression_;
  bool top_down_ = false;
  ByteSpan profile_;
};

}  // namespace

std::unique_ptr<Reader> open_bmp(ByteSpan file, const DecodeOptions& options) {
  return std::make_unique<BmpReader>(file, options);
}

}  // namespace texflow::io
