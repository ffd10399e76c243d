#include <texflow/io.hpp>
#include <texflow/io/codecs.hpp>

#include "runtime/core/errors.hpp"
#include "runtime/io/interface/plain_images.hpp"
#include "runtime/io/meaning/pixels.hpp"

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

/// An `Image` says nothing of its channels, so a band may take the place of a missing alpha.
Image plain_image(io::Contents contents, const std::filesystem::path& path) {
  for (const std::string& warning : contents.warnings) warn("{}: {}", path.string(), warning);
  io::warn_of_losses(contents.losses, path.string() + ": loading");
  const io::Frame& frame = contents.frames.front();
  if (frame.bands.empty()) return frame.image;
  Image image = frame.has_alpha() ? frame.image : io::with_last_channel(frame.image, frame.bands.front());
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
    return io::encode_plain(image, {.format = *format, .quality = options.quality, .lossless = options.lossless});
  });
  io::warn_of_losses(encoded.losses, path.string() + ": saving");
  write_file(path, encoded.bytes);
}

}  // namespace texflow
