// What each codec provides. Orientation, limits and colour are handled above, once.
#pragma once

#include <memory>

#include "runtime/core/report.hpp"
#include "runtime/io/encode.hpp"

namespace texflow::io {

/// An open file. Its constructor fills in the members, and reads no pixels.
class Reader {
 public:
  Reader() = default;
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  /// Sets `image`, as stored (inks, for CMYK), and `palette` and `shrink` if they apply. `at_least` is as stored too.
  virtual void read(const DecodeOptions& options, Decoded& decoded) = 0;

  Header header;                   ///< With the size and the metadata as stored.
  std::optional<int> orientation;  ///< Set where the container's word overrides EXIF's.
  std::vector<std::string> warnings;
};

using OpenFunction = std::unique_ptr<Reader>(ByteSpan file);
/// Takes an image of `stored_format`.
using WriteFunction = Encoded(const Image& image, const EncodeOptions& options, const Metadata& metadata);

OpenFunction open_jpeg, open_png, open_tiff, open_webp, open_avif, open_heic, open_pnm, open_stb;
WriteFunction write_jpeg, write_png, write_tiff, write_webp;

struct Codec {
  std::string_view name;
  std::string_view extensions;  ///< `.jpg.jpeg`, the usual one first.
  std::string_view library;
  OpenFunction* open = nullptr;  ///< Null if it is left out of this build.
  WriteFunction* write = nullptr;
};

const Codec& codec_for(FileFormat format);
/// Throws if it is left out of this build.
const Codec& available_codec(FileFormat format);

[[noreturn]] void fail_damaged(FileFormat format, std::string_view cause);
[[noreturn]] void fail_truncated(FileFormat format);

/// A size from a header, which throws if it is empty or beyond our limits.
Size checked_size(FileFormat format, std::uint64_t width, std::uint64_t height);
/// Throws unless the options are valid and the format can hold the size.
void check_encodable(Size size, const EncodeOptions& options);

/// A value of 0 to `from` on the scale of 0 to `to`, rounded. Both are at most 65535.
constexpr std::uint32_t rescaled(std::uint32_t value, std::uint32_t from, std::uint32_t to) {
  return (value * to + from / 2) / from;
}

inline constexpr std::string_view dropped_profile_warning =
    "its ICC profile is damaged or for other channels, and is dropped";

/// Warns if the colour code points, which are not carried over, are not those of sRGB or near it.
void warn_of_code_points(Reader& reader, int primaries, int transfer);

/// For `std::unique_ptr`s of C libraries' objects.
template <auto destroy>
struct Destroyer {
  template <class Object>
  void operator()(Object* object) const {
    destroy(object);
  }
};
template <class Object, auto destroy>
using Owned = std::unique_ptr<Object, Destroyer<destroy>>;

}  // namespace texflow::io
