#include "runtime/io/containers/fields.hpp"
#include "runtime/io/containers/jpeg_segments.hpp"
#include "tests/io/embedded.hpp"
#include "tests/io/fixtures.hpp"

namespace texflow::test {
namespace {

std::string seen_by_pillow(const Bytes& file) {
  const auto folder = new_folder();
  write_file(folder / "image", file);
  run_python(embedded::show_metadata, {folder / "image", folder / "facts"});
  return std::string(as_text(read_bytes(folder / "facts")));
}

io::Contents with_metadata(const io::Metadata& metadata, io::FileFormat format = io::FileFormat::png) {
  return io::decode(encoded(waves({8, 6}, Format::u8x3), format, metadata));
}

TEST_CASE("metadata passes through every format, corrected, and the location can be stripped") {
  SKIP_WITHOUT_PILLOW();
  io::Metadata metadata = io::probe(fixture("orientation6.jpg")).frames[0].metadata;
  metadata.xmp = xmp_of("", "<photoshop:City>SECRET PLACE</photoshop:City><dc:rights>Mine</dc:rights>");
  metadata.resolution = {300, 300};
  const io::ColourSpace colour{icc_profile(TestProfile::display_p3)};
  for (const io::FormatFacts& facts : io::file_formats()) {
    if (!facts.writable) continue;
    INFO(facts.name);
    const Bytes file = encoded(waves({30, 20}, Format::u8x3), facts.format, metadata, colour);
    const bool pillow_reads = facts.format != io::FileFormat::avif;
    if (pillow_reads) {
      CHECK(seen_by_pillow(file) == "orientation=1 copyright=Mine taken=2020:01:02 03:04:05 size=(30, 20) gps=N icc=" +
                                        std::to_string(colour.icc.size()));
    }
    io::Contents again = io::decode(file);
    CHECK(again.frames[0].metadata.exif.gps == metadata.exif.gps);
    CHECK(again.frames[0].metadata.xmp == metadata.xmp);
    const io::Resolution resolution = again.frames[0].metadata.resolution.value();
    CHECK(resolution.x * (resolution.unit == io::Resolution::Unit::inch ? 1 : 2.54) == Approx(300).margin(0.01));

    io::strip(again, io::Strip::location);
    const Bytes stripped = written(again, facts.format).bytes;
    if (pillow_reads)
      CHECK_HAS(seen_by_pillow(stripped), "copyright=Mine taken=2020:01:02 03:04:05 size=(30, 20) gps=None");
    CHECK(contains(stripped, "<dc:rights>Mine"));
    CHECK_FALSE(contains(stripped, "SECRET PLACE"));
  }
}

TEST_CASE("IPTC and Photoshop's resources pass through JPEG, PNG and TIFF") {
  const io::Metadata metadata{.iptc = {0x1c, 2, 116, 0, 1, 'X'}, .resources = {{2000, "Cut", Bytes(70'001, 7)}}};
  for (const io::FileFormat format : {io::FileFormat::jpeg, io::FileFormat::png, io::FileFormat::tiff}) {
    CHECK(with_metadata(metadata, format).frames[0].metadata == metadata);
  }
}

TEST_CASE("texts, chunks and tags that we do not know are carried") {
  SKIP_WITHOUT_PILLOW();
  const io::Metadata png = round_trip(io::decode(oddity("texts.png")), io::FileFormat::png).frames[0].metadata;
  CHECK(png == io::Metadata{.xmp = "<a/>", .texts = {{"Title", "café"}}, .chunks = {{"abCd", {'s', 'a', 'f', 'e'}}}});
  const io::Contents tiff = round_trip(io::decode(oddity("private.tif")), io::FileFormat::tiff);
  CHECK(io::text_of(tiff.frames[0].metadata.exif.image, 65000) == "kept");

  const io::Metadata jpeg =
      with_metadata({.texts = {{"Comment", "a"}, {"Copyright", "b"}, {"seed", "7"}}}, io::FileFormat::jpeg)
          .frames[0]
          .metadata;
  CHECK(jpeg.texts == std::vector<io::Text>{{"Comment", "a"}, {"Comment", "seed: 7"}});
  CHECK(io::text_of(jpeg.exif.image, io::tag::copyright) == "b");
}

TEST_CASE("the orientation counts wherever it is stored, and once") {
  SKIP_WITHOUT_PILLOW();
  CHECK(io::probe(oddity("labelled_exif.png")).frames[0].orientation == 6);
  CHECK(io::probe(oddity("ornt.png")).frames[0].orientation == 6);
  CHECK(io::probe(oddity("raw_exif.png")).frames[0].orientation == 6);
  const io::Contents turned =
      with_metadata({.xmp = xmp_of(R"(xmlns:t="http://ns.adobe.com/tiff/1.0/" t:Orientation="8")")});
  CHECK(turned.frames[0].image.size() == Size{6, 8});
  CHECK(round_trip(turned, io::FileFormat::png).frames[0].orientation == 1);
}

TEST_CASE("JPEG splits a large profile and large XMP, and keeps the small properties in the first packet") {
  const std::string ancestors(150'000, 'a');
  const io::Metadata metadata{.xmp = xmp_of("dc:rights='Mine'", "<photoshop:DocumentAncestors>" + ancestors +
                                                                    "</photoshop:DocumentAncestors>")};
  io::ColourSpace colour{icc_profile(TestProfile::srgb)};
  colour.icc.resize(150'000, 7);
  const Bytes file = encoded(waves({8, 8}, Format::u8x3), io::FileFormat::jpeg, metadata, colour);
  CHECK(contains(io::split_jpeg(file).segments.at(1).data, "Mine"));
  const io::Contents back = round_trip(io::decode(file), io::FileFormat::jpeg);
  CHECK(listed(back.losses) == "");
  CHECK(back.frames[0].colour == colour);
  CHECK(io::mentions(back.frames[0].metadata.xmp, ancestors));
  CHECK_FALSE(io::mentions(back.frames[0].metadata.xmp, "HasExtendedXMP"));
}

TEST_CASE("a maker note stays in place, in either byte order, less its picture") {
  const Bytes thumbnail = encoded(waves({4, 4}, Format::u8x1), io::FileFormat::jpeg);
  for (const bool big_endian : {false, true}) {
    Bytes note = io::copy_of(as_bytes("MAKER"));
    io::append(note, thumbnail);
    io::append(note, "AFTER");
    const io::Exif exif{.photo = {{io::tag::maker_note, {7, note}}},
                        .gps = {{2, io::number_field(5, {0.5})}},
                        .big_endian = big_endian,
                        .maker_note_offset = 700};
    const io::Contents contents = with_metadata({exif});
    const Bytes tiff = written(contents, io::FileFormat::tiff).bytes;
    CHECK(io::has_text(tiff, 0, big_endian ? "MM" : "II"));
    CHECK(io::has_text(tiff, 700, "MAKER"));
    CHECK(io::has_text(tiff, 705 + thumbnail.size(), "AFTER"));
    CHECK_FALSE(contains(tiff, "JFIF"));
    CHECK(identical(first_image(tiff), contents.frames[0].image));
    CHECK(io::parse_exif(tiff).value().gps.at(2).value == Bytes{1, 0, 0, 0, 2, 0, 0, 0});
    CHECK(listed(io::check_encodable(contents, {})) == "");
  }
}

TEST_CASE("no picture within XMP or text is carried, nor a claim to one that is gone") {
  const std::string picture = "/9j/4AAQSkZJRg" + std::string(99, 'A');
  const auto outcome = [](const io::Metadata& metadata) {
    const io::Encoded png = written(with_metadata(metadata), io::FileFormat::png);
    CHECK_FALSE(contains(png.bytes, "/9j/"));
    CHECK_FALSE(contains(png.bytes, "MicroVideo"));
    return listed(png.losses);
  };
  CHECK(outcome({.xmp = xmp_of("", "<xmp:Thumbnails><rdf:Alt><rdf:li>" + picture +
                                       "</rdf:li></rdf:Alt></xmp:Thumbnails>")}) == "");
  CHECK(outcome({.xmp = xmp_of("xmlns:c='http://ns.google.com/photos/1.0/camera/' c:MicroVideo='1'")}) == "");
  CHECK_HAS(outcome({.xmp = xmp_of("xmlns:any='urn:any' any:Original='" + picture + "'")}), "within its XMP");
  CHECK_HAS(outcome({.texts = {{"workflow", "{\"image\": \"" + picture + "\"}"}}}), "within its text");
}

TEST_CASE("stripping the location goes by namespace, and keeps only what is known") {
  io::Contents contents = with_metadata({
      .exif = {.image = {{io::tag::tie_points, io::text_field("SECRET")}, {65000, io::text_field("SECRET")}},
               .photo = {{io::tag::maker_note, io::text_field("SECRET")}}},
      .xmp = xmp_of("xmlns:e='http://ns.adobe.com/exif/1.0/' e:GPSLatitude='SECRET' e:FNumber='KEPT 1' "
                    "xmlns:geo='http://www.w3.org/2003/01/geo/wgs84_pos#' geo:lat='SECRET' xmp:Location='SECRET'",
                    "<!-- SECRET --><dc:rights xmlns:dc='urn:other'>SECRET</dc:rights><dc:coverage>SECRET</dc:coverage>"
                    "<creator xmlns='http://purl.org/dc/elements/1.1/'>KEPT 2</creator>"),
      .iptc = {0x1c, 2, 90, 0, 6, 'S', 'E', 'C', 'R', 'E', 'T', 0x1c, 2, 116, 0, 1, 'X'},
      .texts = {{"exif:GPSLatitude", "SECRET"}, {"Title", "KEPT 3"}},
      .chunks = {{"geOx", {'S', 'E', 'C', 'R', 'E', 'T'}}},
  });
  io::strip(contents, io::Strip::location);
  CHECK(contents.frames[0].metadata.iptc == Bytes{0x1c, 2, 116, 0, 1, 'X'});
  const Bytes file = written(contents, io::FileFormat::png).bytes;
  CHECK_FALSE(contains(file, "SECRET"));
  for (const char* kept : {"KEPT 1", "KEPT 2", "KEPT 3"}) CHECK(contains(file, kept));
}

TEST_CASE("stripping a JPEG leaves its compressed data, and how it looks") {
  SKIP_WITHOUT_PILLOW();
  for (const char* name : {"orientation6.jpg", "progressive.jpg", "CMYK.jpg"}) {
    for (const io::Strip what : {io::Strip::location, io::Strip::all}) {
      INFO(name);
      const Bytes file = fixture(name);
      const io::Encoded stripped = io::strip_jpeg(file, what);
      CHECK(listed(stripped.losses) == "");
      CHECK(as_text(stripped.bytes).ends_with(as_text(file).substr(as_text(file).find("\xff\xdb"))));
      CHECK(identical(first_image(stripped.bytes), first_image(file)));
      CHECK_FALSE(contains(stripped.bytes, "SECRET"));
      CHECK(contains(stripped.bytes, "Mine") == (what == io::Strip::location && contains(file, "Mine")));
    }
  }
  CHECK(listed(io::strip_jpeg(oddity("video.jpg"), io::Strip::location).losses) == "its video");
  CHECK_FALSE(contains(io::strip_jpeg(oddity("video.jpg"), io::Strip::all).bytes, "ftyp"));
  CHECK_HAS(listed(io::strip_jpeg(oddity("stereo.jpg"), io::Strip::all).losses), "all but the first");
  CHECK_REFUSED(io::strip_jpeg(ByteSpan(fixture("RGB.jpg")).first(900), io::Strip::all), "truncated");
}

}  // namespace
}  // namespace texflow::test
