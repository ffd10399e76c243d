// Bands, wide and narrow samples, palettes, no-data and clipping.
#include "runtime/io/containers/directories.hpp"
#include "tests/io/fixtures.hpp"

namespace texflow::test {
namespace {

using Values = std::vector<double>;

Values stored_tag(ByteSpan tiff, std::uint16_t id) {
  io::DirectoryReader reader(tiff);
  return io::numbers_of(reader.read(reader.first()).fields, id);
}

TEST_CASE("only a channel marked as alpha is alpha, and every band keeps its place") {
  SKIP_WITHOUT_PILLOW();
  const Bytes again = written(io::decode(oddity("bands.tif")), io::FileFormat::tiff).bytes;
  CHECK(stored_tag(again, 338) == Values{0, 2, 0});
  for (const Bytes& file : {oddity("bands.tif"), again}) {
    const io::Frame frame = io::decode(file).frames[0];
    CHECK(samples_of(io::cut_out(frame.image, {17, 0, 1, 1})) == Values{17, 529, 1041, 2065});
    REQUIRE(frame.bands.size() == 2);
    CHECK(samples_of(frame.bands[0])[17] == 1553);
    CHECK(samples_of(frame.bands[1])[17] == 2577);
  }
  CHECK_REFUSED(written(io::decode(again), io::FileFormat::png), "PNG cannot hold its 6 bands");
  CHECK(samples_of(first_image(oddity("premultiplied.tif"))) == Values{199, 80, 60, 128});
}

TEST_CASE("planes stay planes, as their description's shape says") {
  SKIP_WITHOUT_PILLOW();
  const Bytes again = written(io::decode(oddity("planar.tif")), io::FileFormat::tiff).bytes;
  CHECK(stored_tag(again, 284) == Values{2});
  CHECK(contains(again, "[6, 16, 32]"));
  CHECK(samples_of(io::decode(again).frames[0].bands.at(4)).back() == 3071);
}

TEST_CASE("wide and signed samples keep their values and their type") {
  SKIP_WITHOUT_PILLOW();
  const auto [name, value, bits, kind] =
      GENERATE(table<std::string, double, double, double>({{"i1.tif", -128, 8, 2},
                                                           {"u4.tif", 7, 32, 1},
                                                           {"i4.tif", -100000, 32, 2},
                                                           {"f8.tif", 0.1F, 64, 3},
                                                           {"i8.tif", 0x1p60, 64, 2}}));
  INFO(name);
  const Bytes file = oddity(name);
  const io::Encoded again = written(io::decode(file), io::FileFormat::tiff);
  CHECK(samples_of(first_image(again.bytes))[0] == value);
  CHECK(stored_tag(again.bytes, io::tag::bits) == Values{bits});
  CHECK(stored_tag(again.bytes, 339) == Values{kind});
  CHECK(io::mentions(listed(again.losses), "last digits") == (bits == 64));

  const io::Contents exact = round_trip(io::decode(file, {.exact = true}), io::FileFormat::tiff, {.exact = true});
  CHECK(listed(exact.losses) == "");
  if (bits >= 32) CHECK(contains(file, {exact.frames[0].image.row<char>(0), exact.frames[0].image.byte_count()}));
}

TEST_CASE("exact wide samples stay colour and alpha") {
  SKIP_WITHOUT_PILLOW();
  const io::Encoded again = written(io::decode(oddity("wide_rgba.tif"), {.exact = true}), io::FileFormat::tiff);
  CHECK(listed(again.losses) == "");
  const io::Frame frame = io::decode(again.bytes).frames[0];
  CHECK(samples_of(frame.image) == Values{1, 2, 3, 5});
  CHECK(samples_of(frame.bands.at(0)) == Values{4});
}

TEST_CASE("integers that a filter has left fractions are written as floats") {
  SKIP_WITHOUT_PILLOW();
  io::Contents contents = io::decode(oddity("u4.tif"));
  contents.frames[0].image.row<float>(0)[0] = 7.5F;
  CHECK(samples_of(round_trip(contents, io::FileFormat::tiff).frames[0].image) == Values{7.5, 100000});
}

TEST_CASE("the no-data value survives, and fills what a sparse file leaves out") {
  SKIP_WITHOUT_PILLOW();
  const io::Encoded again = written(io::decode(oddity("holes.tif")), io::FileFormat::tiff);
  CHECK(listed(again.losses) == "");
  const io::Frame frame = io::decode(again.bytes, {.exact = true}).frames[0];
  CHECK(frame.no_data == 4294967295.0);
  CHECK(samples_of(frame.image) == Values{65535, 65535, 7, 0});

  const io::Contents sparse = io::decode(oddity("sparse.tif"));
  CHECK(samples_of(io::cut_out(sparse.frames[0].image, {15, 3, 2, 1})) == Values{7, 9});
  CHECK_HAS(sparse.warnings.at(0), "sparse");
}

TEST_CASE("floats that are shown inverted keep their values") {
  SKIP_WITHOUT_PILLOW();
  const io::Frame frame = round_trip(io::decode(oddity("inverted.tif")), io::FileFormat::tiff).frames[0];
  CHECK(samples_of(frame.image) == Values{396.5});
  CHECK(frame.white_is_zero);
}

TEST_CASE("few bits and palettes stay, as long as they hold every pixel") {
  SKIP_WITHOUT_PILLOW();
  for (const char* name : {"1.png", "fax.tif", "1.pnm", "1.bmp", "P.png", "P.tif", "P.gif", "P.bmp", "P.tga",
                           "transparent.png", "transparent.gif"}) {
    for (const io::FileFormat format : {io::FileFormat::png, io::FileFormat::tiff}) {
      INFO(name << " as " << io::facts_of(format).name);
      io::Contents contents = io::decode(fixture(name));
      io::Frame& frame = contents.frames[0];
      const io::Frame back = round_trip(contents, format).frames[0];
      CHECK(identical(back.image, frame.image));
      CHECK(back.palette.empty() == frame.palette.empty());
      CHECK((back.stored.bits == 1) == (frame.stored.bits == 1));
      CHECK(back.stored.fax == (frame.stored.fax && format == io::FileFormat::tiff));

      *frame.image.row<std::uint8_t>(0) ^= 1;
      CHECK(identical(round_trip(contents, format).frames[0].image, frame.image));
    }
  }
}

TEST_CASE("label images keep their indices and palette") {
  SKIP_WITHOUT_PILLOW();
  const Image png = first_image(fixture("P.png"), {.exact = true});
  for (const char* name : {"P.png", "P.tif", "P.bmp", "P.tga", "P.gif", "transparent.gif", "transparent.png"}) {
    INFO(name);
    const io::Frame labels = io::decode(fixture(name), {.exact = true}).frames[0];
    CHECK(identical(labels.image, png));
    CHECK(labels.palette.at(*png.row<std::uint8_t>(0))[1] >> 8 == first_image(fixture(name)).row<std::uint8_t>(0)[1]);
  }

  io::Contents contents = io::contents_of(image_of<std::uint8_t>({3, 1}, Format::u8x1, {1, 0, 255}));
  io::Frame& frame = contents.frames[0];
  frame.exact = true;
  frame.stored.bits = 1;
  frame.palette = io::Palette(2, {2313, 2313, 2313, 65535});
  for (const io::FileFormat format : {io::FileFormat::png, io::FileFormat::tiff}) {
    const io::Frame back = round_trip(contents, format, {.exact = true}).frames[0];
    CHECK(identical(back.image, frame.image));
    CHECK(back.palette.at(1) == frame.palette[1]);
  }
  CHECK(samples_of(first_image(as_bytes("P2 3 1 3 0 1 3"), {.exact = true})) == Values{0, 1, 3});
  CHECK(std::ranges::max(samples_of(first_image(fixture("1.png"), {.exact = true}))) == 1);
}

TEST_CASE("a signed result keeps its source's scale, its clipping is named, and a flat one is refused") {
  io::Contents contents = io::contents_of(image_of<std::int16_t>({3, 1}, Format::s16x1, {0, 100, 255}));
  io::Frame& frame = contents.frames[0];
  frame.white = 255;
  CHECK(listed(written(contents, io::FileFormat::png).losses) == "");
  frame.image = image_of<std::int16_t>({3, 1}, Format::s16x1, {-400, 100, 400});
  const io::Encoded png = written(contents, io::FileFormat::png);
  CHECK(identical(first_image(png.bytes), image_of<std::uint8_t>({3, 1}, Format::u8x1, {0, 100, 255})));
  CHECK(listed(png.losses) == "its values outside 0 to 255, which are clipped");
  CHECK(identical(round_trip(contents, io::FileFormat::tiff).frames[0].image, frame.image));
  frame.image = image_of<std::int16_t>({3, 1}, Format::s16x1, {-400, 0, -3});
  CHECK_REFUSED(written(contents, io::FileFormat::png), "-400 to 0, would be clipped flat");
}

TEST_CASE("JPEG names the transparency that it flattens, if there is any") {
  const auto lost = [](std::uint8_t alpha) {
    return listed(
        written(io::contents_of(image_of<std::uint8_t>({1, 1}, Format::u8x2, {9, alpha})), io::FileFormat::jpeg)
            .losses);
  };
  CHECK(lost(254) == "its transparency");
  CHECK(lost(255) == "");
}

}  // namespace
}  // namespace texflow::test
