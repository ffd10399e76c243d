// Image files of any size, a few rows at a time. docs/large-images.md tells which files allow that.
#pragma once

#include <texflow/io/codecs.hpp>
#include <texflow/strips.hpp>

namespace texflow::io {

/// Gives the rows that `decode` would, and throws as that does. One thread at a time may use it and its sources.
class TEXFLOW_API RowReader {
 public:
  /// Reads the header. The bytes must outlive it. The options `srgb` and `allocate` are refused.
  explicit RowReader(ByteSpan file, const DecodeOptions& options = {});
  /// The same for a `MappedFile` of its own.
  explicit RowReader(const std::filesystem::path& path, const DecodeOptions& options = {});
  ~RowReader();
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;

  /// What `probe` gives, and the losses and warnings that the rows have shown since.
  [[nodiscard]] const Contents& contents() const;
  /// Empty if the file is read by rows. Otherwise it is decoded whole for the first, and this says why: `it is an
  /// interlaced PNG`.
  [[nodiscard]] const std::string& why_whole() const;
  /// About the most bytes of pixels that it holds.
  [[nodiscard]] std::uint64_t memory() const;

  /// One for the frame's image, and then one for each band. They take rows in any order, but going up in a PNG or a
  /// JPEG starts from its top.
  [[nodiscard]] std::vector<RowSource> sources(std::size_t frame = 0);
  /// After the last row that is wanted. It reads the rest of a PNG, a JPEG or a TIFF's strip, whose damage may show
  /// only there.
  void finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Gives all the rows of a frame to the sinks, from the top. The first takes the image and the others its bands, and
/// each run of rows goes to all of them in turn, as from `run_in_strips`. It is called twice for a frame that keeps a
/// palette, few bits or a wide type only if they hold every pixel.
using FrameSource = std::function<void(std::size_t frame, const std::vector<RowSink>& sinks)>;

/// Writes the file that `encode` would, and returns its losses. It goes by each frame's `size`, `format` and
/// `band_count`, and throws as `check_encodable` does before it asks for a row.
TEXFLOW_API std::vector<Loss> encode_rows(const Contents& contents, const EncodeOptions& options,
                                          const FrameSource& source, const ByteSink& file);

/// Empty if `encode_rows` writes rows as they come. Otherwise it gathers them all, and this says why.
TEXFLOW_API std::string why_encoded_whole(const Contents& contents, const EncodeOptions& options);

}  // namespace texflow::io
