#include "runtime/io/codecs/codec.hpp"

#include "runtime/core/limits.hpp"

namespace texflow::io {
namespace {

template <bool built>
constexpr OpenFunction* stb_if() {
  if constexpr (built) return open_stb;
  return nullptr;
}

// In the order of `FileFormat`.
constexpr auto codecs = std::to_array<Codec>({
    {"JPEG", ".jpg.jpeg.jpe.jfif", "libjpeg-turbo",
#if TEXFLOW_HAS_JPEG
     open_jpeg, write_jpeg
#endif
    },
    {"PNG", ".png", "libpng",
#if TEXFLOW_HAS_PNG
     open_png, write_png
#endif
    },
    {"TIFF", ".tif.tiff", "libtiff",
#if TEXFLOW_HAS_TIFF
     open_tiff, write_tiff
#endif
    },
    {"WebP", ".webp", "libwebp",
#if TEXFLOW_HAS_WEBP
     open_webp, write_webp
#endif
    },
    {"AVIF", ".avif", "libavif",
#if TEXFLOW_HAS_AVIF
     open_avif
#endif
    },
    {"HEIC", ".heic.heif.hif", "libheif",
#if TEXFLOW_HAS_HEIC
     open_heic
#endif
    },
    {"PNM", ".pnm.ppm.pgm.pbm", "texflow", open_pnm},
    {"BMP", ".bmp", "stb_image", stb_if<TEXFLOW_HAS_STB>()},
    {"TGA", ".tga", "stb_image", stb_if<TEXFLOW_HAS_STB>()},
    {"GIF", ".gif", "stb_image", stb_if<TEXFLOW_HAS_STB>()},
    {"HDR", ".hdr", "stb_image", stb_if<TEXFLOW_HAS_STB>()},
});

}  // namespace

const Codec& codec_for(FileFormat format) { return codecs.at(static_cast<std::size_t>(format)); }

const Codec& available_codec(FileFormat format) {
  const Codec& codec = codec_for(format);
  if (codec.open == nullptr) {
    fail(ErrorKind::unsupported, "{} needs {}, which was missing when texflow was built", codec.name, codec.library);
  }
  return codec;
}

void fail_damaged(FileFormat format, std::string_view cause) {
  fail(ErrorKind::file, "damaged {}: {}", name_of(format), cause);
}

void fail_truncated(FileFormat format) { fail_damaged(format, "the file is truncated"); }

Size checked_size(FileFormat format, std::uint64_t width, std::uint64_t height) {
  if (width == 0 || height == 0) fail_damaged(format, "it has no pixels");
  if (width > limits::side || height > limits::side) {
    fail(ErrorKind::limit, "{}x{} is beyond the limit of {} pixels a side", width, height, limits::side);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

void warn_of_code_points(Reader& reader, int primaries, int transfer) {
  const bool wide = primaries == 9 || primaries == 11 || primaries == 12;  // BT.2020 and the two P3s.
  const bool high_range = transfer == 16 || transfer == 18;                // PQ and HLG.
  if (reader.header.metadata.icc.empty() && (wide || high_range)) {
    reader.warnings.emplace_back("its wide-gamut or HDR colours have no ICC profile, and are taken as sRGB");
  }
}

}  // namespace texflow::io
