#include "runtime/io/byte_order.hpp"
#include "runtime/io/metadata/exif.hpp"
#include "tests/io/embedded.hpp"
#include "tests/io/fixtures.hpp"

namespace texflow::test {
namespace {

constexpr std::array written_formats = {io::FileFormat::jpeg, io::FileFormat::png, io::FileFormat::tiff,
                                        io::FileFormat::webp};

constexpr std::string_view sample_xmp = R"(<?xpacket begin=""?><x:xmpmeta xmlns:x="adobe:ns:meta/"><!-- <b> -->
<rdf:Description tiff:Orientation="6" exif:GPSLatitude = '48,51N' dc:title="a > b" drone:AbsoluteAltitude="3">
<photoshop:City>SECRET PLACE</photoshop:City><Iptc4xmpExt:LocationShown><a><b/>SECRET PLACE</a></Iptc4xmpExt:LocationShown>
<exif:PixelXDimension>67</exif:PixelXDimension><dc:rights>Mine</dc:rights></rdf:Description></x:xmpmeta>)";

bool mentions(io::ByteSpan bytes, std::string_view text) { return io::as_text(bytes).find(text) != std::string::npos; }

std::string seen_by_pillow(const io::Bytes& file) {
  const auto folder = new_folder();
  io::write_file(folder / "image", file);
  run_python(embedded::show_metadata, {folder / "image", folder / "facts"});
  return std::string(io::as_text(io::read_bytes(folder / "facts")));
}

io::Bytes exif_with_maker_note(std::endian order) {
  io::Exif exif{order, {{io::exif_tag::orientation, io::ExifField::of(6)}}};
  exif.photo[io::exif_tag::maker_note] = {7, {'M', 'A', 'K', 'E', 'R'}, 700};
  exif.gps[2] = {5, {1, 0, 0, 0, 2, 0, 0, 0}};
  return io::serialize_exif(exif);
}

TEST_CASE("metadata passes through every format, corrected, and the location can be stripped") {
  SKIP_WITHOUT_PILLOW();
  io::Metadata metadata = io::decode(fixture("orientation6.jpg")).header.metadata;
  metadata.icc = icc_profile(TestProfile::display_p3);
  metadata.xmp = sample_xmp;
  const Image image = waves({30, 20}, Format::u8x3);
  for (const io::FileFormat format : written_formats) {
    INFO(io::name_of(format));
    const io::Bytes file = encoded(image, format, metadata);
    CHECK(seen_by_pillow(file) == "orientation=1 copyright=Mine taken=2020:01:02 03:04:05 size=(30, 20) gps=N icc=" +
                                      std::to_string(metadata.icc.size()));
    CHECK(mentions(file, "SECRET PLACE"));

    io::Metadata again = io::decode(file).header.metadata;
    CHECK(again.icc == metadata.icc);
    CHECK_HAS(again.xmp, "<dc:rights>Mine");
    io::strip_location(again);
    const io::Bytes stripped = encoded(image, format, again);
    CHECK_HAS(seen_by_pillow(stripped), "copyright=Mine taken=2020:01:02 03:04:05 size=(30, 20) gps=None");
    CHECK_FALSE(mentions(stripped, "SECRET PLACE"));
  }
}

TEST_CASE("XMP loses only the properties that it must") {
  io::Metadata metadata{.xmp = std::string(sample_xmp)};
  io::take_orientation(metadata);
  io::set_dimensions(metadata, {1, 1});
  io::strip_location(metadata);
  CHECK(metadata.xmp == R"(<?xpacket begin=""?><x:xmpmeta xmlns:x="adobe:ns:meta/"><!-- <b> -->
<rdf:Description dc:title="a > b">

<dc:rights>Mine</dc:rights></rdf:Description></x:xmpmeta>)");

  for (const char* broken : {"<a exif:GPSLatitude='1>", "<a><b></a>", "<a", "<!DOCTYPE a><a/>"}) {
    metadata.xmp = broken;
    io::strip_location(metadata);
    CHECK(metadata.xmp.empty());
  }
}

TEST_CASE("EXIF loses its thumbnail and keeps its maker note in place, in either byte order") {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    io::Metadata metadata{.exif = exif_with_maker_note(order)};
    io::append(metadata.exif, io::as_bytes("THUMBNAIL"));
    CHECK(io::take_orientation(metadata) == 6);
    CHECK_FALSE(mentions(metadata.exif, "THUMBNAIL"));
    CHECK(io::has_text(metadata.exif, 700, "MAKER"));
    CHECK(io::parse_exif(metadata.exif).value().gps.at(2).value == io::Bytes{1, 0, 0, 0, 2, 0, 0, 0});
    io::strip_location(metadata);
    CHECK_FALSE(mentions(metadata.exif, "MAKER"));
  }
}

TEST_CASE("JPEG splits a large profile, and warns of XMP that it cannot hold") {
  io::Metadata metadata{.icc = icc_profile(TestProfile::srgb), .xmp = std::string(70'000, ' ')};
  metadata.icc.resize(150'000, 7);
  const io::Encoded jpeg = io::encode(waves({8, 8}, Format::u8x3), {.format = io::FileFormat::jpeg}, metadata);
  CHECK_HAS(jpeg.warnings.at(0), "70000 bytes of XMP");
  CHECK(io::probe(jpeg.bytes).metadata.icc == metadata.icc);
}

// sharp#2862, #4186: wide-gamut colours shift.
TEST_CASE("pixels match their profile, kept or converted") {
  // From the published primaries: Display P3 (200, 100, 50) is sRGB (215, 93, 31), and its red is beyond sRGB's.
  const Image p3 = image_of<std::uint8_t>({2, 1}, Format::u8x4, {200, 100, 50, 3, 255, 0, 0, 255});
  const io::Metadata profile{.icc = icc_profile(TestProfile::display_p3)};
  for (const Format format : {Format::u8x4, Format::u16x4, Format::f32x4}) {
    const io::Bytes file = encoded(io::adapt(p3, format, {}), io::FileFormat::tiff, profile);
    CHECK(identical(io::adapt(io::decode(file).image, Format::u8x4, {}), p3));
    const io::Decoded converted = io::decode(file, {.srgb = true});
    CHECK(converted.header.metadata.icc.empty());
    CHECK_THAT(samples_of(io::adapt(converted.image, Format::u8x4, {})),
               Catch::Matchers::Approx(std::vector<double>{215, 93, 31, 3, 255, 0, 0, 255}).margin(1));
  }

  const Image deep = waves({20, 20}, Format::u16x3);
  CHECK(identical(
      io::decode(encoded(deep, io::FileFormat::png, {icc_profile(TestProfile::srgb)}), {.srgb = true}).image, deep));

  // WebP has no grey, so it cannot take a grey profile. Linear 128 is sRGB 188.
  const io::Encoded webp =
      io::encode(image_of<std::uint8_t>({1, 1}, Format::u8x1, {128}),
                 {.format = io::FileFormat::webp, .lossless = true}, {icc_profile(TestProfile::linear_grey)});
  CHECK(samples_of(io::decode(webp.bytes).image) == std::vector<double>{188, 188, 188});
}

TEST_CASE("a camera's Adobe RGB, which only EXIF names, gets its profile") {
  io::Exif exif{.photo = {{io::exif_tag::colour_space, io::ExifField::of(0xffff)}},
                .interoperability = {{io::exif_tag::interoperability_index, {2, {'R', '0', '3', 0}}}}};
  const Image image = image_of<std::uint8_t>({1, 1}, Format::u8x3, {200, 100, 50});
  const auto as_srgb = [&] {
    return io::decode(encoded(image, io::FileFormat::png, {.exif = io::serialize_exif(exif)}), {.srgb = true}).image;
  };
  // From the published primaries and gamma.
  CHECK_THAT(samples_of(as_srgb()), Catch::Matchers::Approx(std::vector<double>{227, 100, 42}).margin(1));
  CHECK(io::probe(encoded(image, io::FileFormat::png, {io::adobe_rgb_profile()})).metadata.icc ==
        io::adobe_rgb_profile());
  exif.interoperability.clear();
  CHECK(identical(as_srgb(), image));
}

TEST_CASE("colours and channels that are not understood draw a warning") {
  SKIP_WITHOUT_PILLOW();
  const auto folder = new_folder();
  run_python(embedded::make_oddities, {folder});
  const auto header = [&](const char* name) { return io::probe(io::read_bytes(folder / name)); };
  CHECK_HAS(header("profile.png").warnings.at(0), "ICC profile is damaged");
  CHECK_HAS(header("profile.jpg").warnings.at(0), "ICC");
  CHECK_HAS(header("gamma.png").warnings.at(0), "gamma of 1.00");
  CHECK_HAS(header("code_points.png").warnings.at(0), "wide-gamut or HDR");
  CHECK_HAS(header("lab.tif").warnings.at(0), "not RGB");
  CHECK_HAS(header("extra.tif").warnings.at(0), "not marked as alpha");
  CHECK(header("usual_gamma.png").warnings.empty());
  CHECK(header("labelled_exif.png").orientation == 6);
  CHECK(header("compressed_xmp.png").metadata.xmp == "<a/>");
}

TEST_CASE("a profile that cannot serve is named") {
  const Image image = waves({8, 8}, Format::u8x3);
  const io::Decoded decoded = io::decode(encoded(image, io::FileFormat::jpeg, {icc_profile(TestProfile::linear_grey)}));
  CHECK_HAS(decoded.warnings.at(0), "ICC profile");
  CHECK(decoded.header.metadata.icc.empty());
  io::Bytes cut = icc_profile(TestProfile::display_p3);
  cut.resize(200);
  CHECK_REFUSED(io::decode(encoded(image, io::FileFormat::jpeg, {cut}), {.srgb = true}), "ICC profile is damaged");
}

}  // namespace
}  // namespace texflow::test
