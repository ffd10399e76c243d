#include <texflow/io.hpp>

#include "runtime/core/report.hpp"
#include "runtime/io/encode.hpp"
#include "runtime/io/files.hpp"

namespace texflow {
namespace {

/// Runs a codec, and puts the path before its warnings and its error.
template <class Call>
auto naming_file(const std::filesystem::path& path, Call call) {
  try {
    auto result = call();
    for (const std::string& warning : result.warnings) warn("{}: {}", path.string(), warning);
    return result;
  } catch (const Error& error) {
    fail(error.kind(), "{}: {}", path.string(), error.what());
  } catch (const std::bad_alloc&) {
    fail(ErrorKind::out_of_memory, "{}: out of host memory", path.string());
  }
}

}  // namespace

Image load(const std::filesystem::path& path, const LoadOptions& options) {
  const io::Bytes file = io::read_bytes(path);
  const io::DecodeOptions decoding{.max_pixels = options.max_pixels, .srgb = options.srgb};
  return naming_file(path, [&] { return io::decode(file, decoding); }).image;
}

void save(const std::filesystem::path& path, const Image& image, const SaveOptions& options) {
  const io::Encoded encoded = naming_file(path, [&] {
    const std::optional<io::FileFormat> format = io::format_named(path.extension().native());
    if (!format) fail(ErrorKind::invalid_argument, "the name must end in .jpg, .png, .tif or .webp");
    return io::encode(image, {.format = *format, .quality = options.quality, .lossless = options.lossless});
  });
  io::write_file(path, encoded.bytes);
}

}  // namespace texflow
