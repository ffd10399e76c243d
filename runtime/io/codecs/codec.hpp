// What each codec provides. Orientation, limits, colour and the fitting of metadata are handled above, once.
#pragma once

#include <texflow/io/codecs.hpp>

#include "runtime/io/containers/account.hpp"
#include "runtime/io/meaning/planes.hpp"

namespace texflow::io {

/// An open file. Its constructor fills in `contents` as the file stores them, and reads no pixels.
class Reader {
 public:
  Reader(FileFormat format, const DecodeOptions& options)
      : contents{.file_format = format, .frames_in_file = 0}, options_(options) {}
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  /// Fills the `image` and the `bands` of a frame, which have the stored size. It is called for each in turn.
  virtual void read(std::size_t index, Frame& frame) = 0;
  /// As `RowReader::why_whole`. The next three serve the frames for which it is empty.
  [[nodiscard]] virtual std::string why_whole(std::size_t index) const;
  /// Fills images as wide as the frame with its rows from `top` on.
  virtual void read_rows(std::size_t index, int top, Frame& rows);
  /// Those rows start at a multiple of this, and end at another or with the frame.
  [[nodiscard]] virtual int rows_at_once(std::size_t /*index*/) const { return 1; }
  /// Reads on as far as it takes to trust the rows that were given.
  virtual void finish_rows() {}
  /// Whether `read` honours `Frame::shrink`.
  [[nodiscard]] virtual bool shrinks() const { return false; }
  /// Whether the frame is stored as CMYK, so that its profile is for inks. `read` converts it with `convert_inks`.
  [[nodiscard]] virtual bool has_inks(std::size_t /*index*/) const { return false; }

  Contents contents;
  std::map<std::size_t, Bytes> ink_profiles;  ///< By frame.

 protected:
  /// Counts a frame of the file. Null if it is not to be read. Throws if the size is empty or beyond a limit.
  Frame* add_frame(std::uint64_t width, std::uint64_t height, Format format, int bands = 0);
  /// Converts inks, `u8x4` or `u16x4`, into the frame's colours.
  void convert_inks(std::size_t index, const Image& inks, Image& colours);
  [[nodiscard]] bool exact() const { return options_.exact; }
  [[nodiscard]] const MappedFile* mapped() const { return options_.mapped; }
  [[nodiscard]] std::uint64_t max_pixels() const { return options_.max_pixels; }
  /// Gives the frame a palette, and its format: indices if they are `exact`, else colours.
  void set_palette(Frame& frame, Palette palette, int bits) const;
  /// Where a palette image's indices go, for `finish_indices`.
  static Image index_image(Frame& frame);
  static void finish_indices(const Image& indices, Frame& frame);

 private:
  const DecodeOptions& options_;
  std::uint64_t pixels_ = 0;
};

/// A file that is written by rows, which have been fitted to the format.
class Writer {
 public:
  Writer() = default;
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  virtual ~Writer() = default;

  /// Before each frame's rows. It needs no pixels.
  virtual void begin(const Frame& frame) = 0;
  virtual void write(const Planes& rows) = 0;
  virtual void finish() = 0;
};

using OpenFunction = std::unique_ptr<Reader>(ByteSpan file, const DecodeOptions& options);
/// Takes contents that have been fitted to the format.
using WriteFunction = Bytes(const Contents& contents, const EncodeOptions& options, Losses& losses);
/// Of those contents it needs only the header. All that it is given must outlive the writer.
using StartFunction = std::unique_ptr<Writer>(const Contents& contents, const EncodeOptions& options,
                                              const ByteSink& sink, Losses& losses);

OpenFunction open_jpeg, open_png, open_tiff, open_webp, open_avif, open_heic, open_pnm, open_bmp, open_tga, open_gif,
    open_hdr;
WriteFunction write_animated_png, write_webp, write_avif;
StartFunction start_jpeg, start_png, start_tiff;

struct Codec {
  OpenFunction* open = nullptr;
  WriteFunction* write = nullptr;
  StartFunction* start = nullptr;  ///< For all but animations.
};
/// Throws if it is left out of this build.
Codec available_codec(FileFormat format);

/// A size from a header, which throws if it is empty or beyond our limits.
Size checked_size(FileFormat format, std::uint64_t width, std::uint64_t height);

inline constexpr std::uint16_t opaque_entry = 0xffff;
constexpr std::array<std::uint16_t, 4> palette_entry(int red, int green, int blue, int alpha = 255) {
  const auto wide = [](int value) { return static_cast<std::uint16_t>(257 * value); };
  return {wide(red), wide(green), wide(blue), wide(alpha)};
}

/// Whether the file is baseline, grey or YCbCr, in one scan whose codes make exactly the blocks that it should have.
/// GPU decoders fill in for missing data without a word, so this walks every code, though it computes no pixel.
/// With `spare_bytes`, more may come before a marker if the last code is followed by an encoder's padding.
bool is_whole_baseline_jpeg(ByteSpan file, bool spare_bytes = false);

}  // namespace texflow::io
