// libFuzzer's entry for the EXIF and XMP parsers. The input is tried as both.
#include "runtime/io/metadata.hpp"

#include <stdexcept>

#include "runtime/io/metadata/exif.hpp"

namespace {

void expect_of_metadata(bool condition, const char* rule) {
  if (!condition) throw std::logic_error(rule);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace io = texflow::io;
  const io::ByteSpan input(data, size);
  io::has_sensor_data(input);

  io::Metadata metadata{.exif = {input.begin(), input.end()}, .xmp = std::string(io::as_text(input))};
  const int orientation = io::take_orientation(metadata);
  expect_of_metadata(orientation >= 1 && orientation <= 8, "the orientation is 1 to 8");
  expect_of_metadata(io::take_orientation(metadata) == 1, "the orientation is reset");
  expect_of_metadata(metadata.exif.size() <= 8 * size + 16384 && metadata.xmp.size() <= size, "nothing grows much");

  if (const auto exif = io::parse_exif(metadata.exif)) {
    io::Bytes tiff(input.begin(), input.end());
    io::add_exif_to_tiff(tiff, *exif);
  }
  io::set_dimensions(metadata, {70000, 3});
  io::declare_srgb(metadata);
  io::strip_location(metadata);
  const auto exif = io::parse_exif(metadata.exif);
  expect_of_metadata(exif.has_value() != metadata.exif.empty(), "what is written can be read");
  expect_of_metadata(!exif || exif->gps.empty(), "the location is gone");

  const std::string xmp = metadata.xmp;
  io::strip_location(metadata);
  expect_of_metadata(metadata.xmp == xmp, "a second strip changes nothing");
  return 0;
}
