#pragma once

#include <tiffio.h>

#include <string>

#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/containers/owned.hpp"

namespace texflow::io {

/// libtiff on memory, with its messages kept and not printed.
class TiffFile {
 public:
  /// Without `lists_blocks`, it reads where they lie only if it is asked.
  explicit TiffFile(ByteSpan file, bool lists_blocks = true);
  /// Writes into `output`, which is whole once this object is gone.
  TiffFile(Bytes& output, std::endian order);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }
  [[nodiscard]] ByteSpan content() const { return output_ != nullptr ? ByteSpan(*output_) : input_; }
  /// Throws libtiff's message unless a call succeeded, and none so far has warned of lost data.
  void check(bool succeeded) const;

  /// A field of one value, or its default, or `absent`.
  template <class Value>
  [[nodiscard]] Value field(std::uint32_t tag, Value absent = 0) const {
    TIFFGetFieldDefaulted(get(), tag, &absent);
    return absent;
  }

 private:
  void open(const char* mode);

  ByteSpan input_;
  Bytes* output_ = nullptr;
  std::uint64_t position_ = 0;
  std::string message_;
  bool lost_data_ = false;
  Owned<TIFF, TIFFClose> tiff_;
};

/// Where one of a TIFF's samples lies in packed images: that of the first pixel, and the bytes to the next.
struct SamplePlace {
  std::byte* first;
  std::size_t step;
};
/// In the file's order, for samples of so many `bytes`.
std::vector<SamplePlace> sample_places(Image image, std::span<const Image> bands, int bands_before_alpha, int bytes);

}  // namespace texflow::io
