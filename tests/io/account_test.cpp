// Every part of a file is carried, dropped by a rule, or listed.
#include "runtime/io/containers/fields.hpp"
#include "tests/io/embedded.hpp"
#include "tests/io/fixtures.hpp"

namespace texflow::test {
namespace {

/// What is lost if the file is written in its own format, where texflow writes that.
std::string rewriting_loses(ByteSpan file, io::Strip what = io::Strip::none) {
  io::Contents contents = io::decode(file);
  io::strip(contents, what);
  return listed(written(contents, io::default_format(contents)).losses);
}

TEST_CASE("ordinary files lose nothing, nor do previews and padding count") {
  SKIP_WITHOUT_PILLOW();
  for (const auto& entry : std::filesystem::directory_iterator(fixture_folder())) {
    const std::string name = entry.path().filename();
    const Bytes file = fixture(name);
    if (io::mentions(name, "CMYK") || io::detect_format(file) > io::FileFormat::webp) continue;
    INFO(name);
    CHECK(rewriting_loses(file) == "");
  }
  for (const char* name :
       {"padding.jpg", "preview.jpg", "pyramid.tif", "private.tif", "texts.png", "gamma.png", "planar.tif",
        "imagej.tif", "shaped.tif", "ome.tif", "stack.tif", "bands.tif", "sparse.tif"}) {
    INFO(name);
    CHECK(rewriting_loses(oddity(name)) == "");
  }
}

TEST_CASE("metadata and attachments that are not carried are listed, until all is stripped") {
  SKIP_WITHOUT_PILLOW();
  const auto [name, loss] = GENERATE(table<std::string, std::string>({
      {"private.jpg", "its APP5 segment \"maker\""},
      {"video.jpg", "its video"},
      {"gain_map.jpg", "its HDR gain map"},
      {"exif.jpg", "its damaged EXIF"},
      {"xmp.jpg", "its damaged XMP"},
      {"profile.jpg", "its damaged ICC profile"},
      {"profile.png", "its ICC profile, which is damaged or for other channels"},
      {"unsafe_chunk.png", "its abCD chunk"},
      {"trailer.png", "99 bytes that follow its picture"},
      {"chunk.webp", "its ABCD chunk"},
      {"trailer.webp", "its video"},
      {"trailer.tif", "8 bytes that follow its picture"},
      {"trailer.gif", "8 bytes that follow its picture"},
      {"trailer.bmp", "8 bytes that follow its picture"},
  }));
  INFO(name);
  CHECK(rewriting_loses(oddity(name)) == loss);
  CHECK(rewriting_loses(oddity(name), io::Strip::location) == loss);
  CHECK(rewriting_loses(oddity(name), io::Strip::all) == "");
}

TEST_CASE("stripping never takes layers, masks or inks off the list") {
  SKIP_WITHOUT_PILLOW();
  CHECK(rewriting_loses(oddity("layers.tif"), io::Strip::all) == "its Photoshop layers");
  CHECK(rewriting_loses(oddity("layers.png"), io::Strip::all) == "its Fireworks layers");
  CHECK(rewriting_loses(oddity("mask.tif"), io::Strip::all) == "its transparency mask");
  CHECK_HAS(rewriting_loses(oddity("lab.tif"), io::Strip::all), "not RGB");
  CHECK_HAS(rewriting_loses(fixture("CMYK.jpg"), io::Strip::all), "CMYK inks");
}

TEST_CASE("an attachment can be cut out of its file") {
  SKIP_WITHOUT_PILLOW();
  const Bytes file = oddity("gain_map.jpg");
  const io::Attachment map = io::probe(file).attachments.at(0);
  CHECK(map.kind == io::Attachment::Kind::gain_map);
  CHECK(first_image(ByteSpan(file).subspan(map.offset, map.size)).size() == Size{4, 4});
}

TEST_CASE("boxes and items beside an AVIF's picture are listed") {
  const Bytes plain = encoded(waves({8, 8}, Format::u8x4), io::FileFormat::avif, {.xmp = xmp_of("")});
  CHECK(listed(io::check_encodable(io::probe(plain), {})) == "");
  Bytes file = plain;
  io::append(file, std::string_view("\0\0\0\x0cmpvdfilm", 12));
  file[as_text(file).find("rdf+xml")] = 'p';
  CHECK(listed(io::check_encodable(io::probe(file), {})) == "its item \"application/pdf+xml\"; its video");
}

TEST_CASE("a HEIC with a tone map is read by any libheif") {
  SKIP_WITHOUT_PILLOW();
  if (!std::filesystem::exists(fixture_folder() / "RGB.heic")) SKIP_TEST("it needs vips with an HEVC encoder");
  const auto path = new_folder() / "a.heic";
  run_python(embedded::add_tone_map, {fixture_folder() / "RGB.heic", path});
  const io::Contents contents = io::decode(read_bytes(path));
  CHECK(identical(contents.frames.at(0).image, first_image(fixture("RGB.heic"))));
  CHECK_HAS(listed(io::check_encodable(contents, {})), "its HDR gain map");
}

TEST_CASE("an AVIF beyond libavif's limit is not called damaged") {
  Bytes file = encoded(waves({8, 8}, Format::u8x3), io::FileFormat::avif);
  const auto claim = [&](int width, int height) {
    io::put_number(file, as_text(file).find("ispe") + 8, 8, std::endian::big,
                   static_cast<std::uint64_t>(width) << 32 | height);
    return io::probe(file).frames[0].size;
  };
  CHECK(claim(40000, 100) == Size{40000, 100});
  CHECK_REFUSED(claim(20000, 20000), "beyond libavif's limit");
}

TEST_CASE("compressed text cannot grow without limit") {
  SKIP_WITHOUT_PILLOW();
  const io::Contents contents = io::probe(oddity("text_bomb.png"));
  CHECK(contents.frames[0].metadata.texts.size() == 1);
  CHECK_HAS(listed(contents.losses), "zTXt");
}

TEST_CASE("what a format has no place for is listed before any pixel is read") {
  io::Contents contents = io::contents_of(waves({8, 8}, Format::u16x3));
  io::Frame& frame = contents.frames[0];
  frame.no_data = 0;
  frame.metadata = {
      .exif = {.image = {{io::tag::tie_points, io::number_field(io::field_type::f64, {0, 0, 0, 5, 5, 0})}}},
      .iptc = {0x1c, 2, 116, 0, 1, 'X'},
      .texts = {{"parameters", "seed 7"}},
      .resources = {{2000, "Cut", Bytes(26)}}};
  const std::string lost =
      "8 of its 16 bits a sample; its text \"parameters\"; its GeoTIFF coordinates; its no-data value; "
      "its IPTC; its Photoshop paths";
  CHECK(listed(written(contents, io::FileFormat::webp).losses) == lost);
  frame.image = {};
  CHECK(listed(io::check_encodable(contents, {.format = io::FileFormat::webp})) == lost);
}

}  // namespace
}  // namespace texflow::test
