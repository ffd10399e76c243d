#include <cstring>
#include <texflow/io.hpp>
#include <texflow/io/codecs.hpp>

#include "runtime/core/numbers.hpp"
#include "runtime/core/report.hpp"

namespace texflow {
namespace {

/// Runs a codec, and puts the path before its error.
template <class Call>
auto naming_file(const std::filesystem::path& path, Call call) {
  try {
    return call();
  } catch (const Error& error) {
    fail(error.kind(), "{}: {}", path.string(), error.what());
  } catch (const std::bad_alloc&) {
    fail(ErrorKind::out_of_memory, "{}: out of host memory", path.string());
  }
}

Image with_last_channel(const Image& image, const Image& band) {
  Image both(image.size(), make_format(depth_of(image.format()), channels_of(image.format()) + 1));
  const std::size_t first = pixel_bytes(image.format());
  const std::size_t last = pixel_bytes(band.format());
  for (std::size_t i = 0; i < pixel_count(image.size()); ++i) {
    std::memcpy(both.data() + i * (first + last), image.data() + i * first, first);
    std::memcpy(both.data() + i * (first + last) + first, band.data() + i * last, last);
  }
  return both;
}

/// An `Image` says nothing of its channels, so a band may take the place of a missing alpha.
Image plain_image(io::Contents contents, const std::filesystem::path& path) {
  for (const std::string& warning : contents.warnings) warn("{}: {}", path.string(), warning);
  for (const io::Loss& loss : contents.losses) {
    if (loss.kind == io::Loss::Kind::content) warn("{}: loading loses {}", path.string(), loss.what);
  }
  const io::Frame& frame = contents.frames.front();
  if (frame.bands.empty()) return frame.image;
  Image image = frame.has_alpha() ? frame.image : with_last_channel(frame.image, frame.bands.front());
  const int channels = channels_of(image.format());
  if (!frame.has_alpha()) warn("{}: its channel {} is not marked as alpha", path.string(), channels);
  if (const int all = channels_of(frame.format) + frame.band_count; all > channels) {
    warn("{}: only {} of its {} channels are loaded", path.string(), channels, all);
  }
  return image;
}

}  // namespace

Image load(const std::filesystem::path& path, const LoadOptions& options) {
  const Bytes file = read_bytes(path);
  const io::DecodeOptions decoding{.max_pixels = options.max_pixels, .first_frame = true, .srgb = options.srgb};
  return naming_file(path, [&] { return plain_image(io::decode(file, decoding), path); });
}

void save(const std::filesystem::path& path, const Image& image, const SaveOptions& options) {
  const io::Encoded encoded = naming_file(path, [&] {
    const std::optional<io::FileFormat> format = io::format_named(path.extension().native());
    if (!format) fail(ErrorKind::invalid_argument, "the name must end in .jpg, .png, .tif, .webp or .avif");
    return io::encode(io::contents_of(image),
                      {.format = *format, .quality = options.quality, .lossless = options.lossless});
  });
  for (const io::Loss& loss : encoded.losses) {
    if (loss.kind == io::Loss::Kind::content) warn("{}: saving loses {}", path.string(), loss.what);
  }
  write_file(path, encoded.bytes);
}

}  // namespace texflow
