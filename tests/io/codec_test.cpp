#include "runtime/io/byte_order.hpp"
#include "runtime/io/metadata/exif.hpp"
#include "tests/io/fixtures.hpp"

namespace texflow::test {
namespace {

using io::FileFormat;
using Samples = std::vector<double>;

TEST_CASE("lossless formats give back every pixel format that they hold") {
  for (int i = 0; i <= static_cast<int>(Format::f32x4); ++i) {
    const Image image = waves({37, 21}, static_cast<Format>(i));
    for (const FileFormat format : {FileFormat::png, FileFormat::tiff, FileFormat::webp}) {
      INFO(to_string(image.format()) << " as " << io::name_of(format));
      const Image back = io::decode(io::encode(image, {.format = format, .lossless = true}).bytes).image;
      CHECK(identical(back, io::adapt(image, io::stored_format(format, image.format()), {})));
    }
  }
}

TEST_CASE("16 bits stay 16 bits, and round to 8 where they must") {
  const Image image = image_of<std::uint16_t>({4, 1}, Format::u16x1, {256, 257, 386, 65535});
  CHECK(identical(io::decode(encoded(image, FileFormat::png)).image, image));
  CHECK(identical(io::decode(encoded(image, FileFormat::tiff)).image, image));
  CHECK(samples_of(io::adapt(image, Format::u8x1, {})) == Samples{1, 1, 2, 255});
  const Image floats = image_of<float>({4, 1}, Format::f32x1, {-1, 0.5F, 7, NAN});
  CHECK(samples_of(io::adapt(floats, Format::u8x1, {})) == Samples{0, 128, 255, 0});
}

TEST_CASE("JPEG flattens alpha onto the background") {
  const Image image = image_of<std::uint8_t>({3, 1}, Format::u8x2, {0, 0, 100, 51, 30, 255});
  CHECK(samples_of(io::adapt(image, Format::u8x3, {255, 0, 10})) == Samples{255, 0, 10, 224, 20, 28, 30, 30, 30});
  const Image clear = image_of<std::uint8_t>({1, 1}, Format::u8x2, {0, 0});
  CHECK(samples_of(io::decode(encoded(clear, FileFormat::jpeg)).image) == Samples{255});
  const io::EncodeOptions on_red{.format = FileFormat::jpeg, .quality = 100, .background = {254, 0, 0}};
  CHECK(samples_of(io::decode(io::encode(clear, on_red).bytes).image) == Samples{254, 0, 0});
}

TEST_CASE("quality and subsampling reach the file") {
  const Image image = waves({160, 120}, Format::u8x3);
  for (const FileFormat format : {FileFormat::jpeg, FileFormat::webp}) {
    const auto fidelity = [&](int quality) {
      return psnr_between(io::decode(io::encode(image, {.format = format, .quality = quality}).bytes).image, image);
    };
    CHECK(fidelity(90) > 40);
    CHECK(fidelity(10) < fidelity(90) - 3);
  }
  const auto luma_factors = [&](io::Subsampling subsampling, int quality) {
    const io::Bytes file = io::encode(image, {FileFormat::jpeg, quality, subsampling}).bytes;
    return file[io::as_text(file).find("\xff\xc0") + 11];
  };
  CHECK(luma_factors(io::Subsampling::s444, 50) == 0x11);
  CHECK(luma_factors(io::Subsampling::s422, 50) == 0x21);
  CHECK(luma_factors(io::Subsampling::s420, 99) == 0x22);
  CHECK(luma_factors(io::Subsampling::automatic, 90) == 0x22);
  CHECK(luma_factors(io::Subsampling::automatic, 91) == 0x11);
}

TEST_CASE("what a format cannot do is refused") {
  const Image image = waves({16384, 1}, Format::u8x1);
  CHECK_REFUSED(encoded(image, FileFormat::webp), "16383 pixels a side");
  CHECK_REFUSED(encoded(image, FileFormat::gif), "GIF is only read");
  CHECK_REFUSED(encoded({}, FileFormat::png), "empty");
  CHECK_REFUSED(io::encode(image, {.format = FileFormat::jpeg, .quality = 0}), "1 to 100");
  CHECK_REFUSED(io::encode(image, {.format = FileFormat::jpeg, .lossless = true}), "cannot be lossless");
  CHECK_REFUSED(io::encode(image, {.format = FileFormat::jpeg, .labels = true}), "would change u8x1 labels");
}

TEST_CASE("very long images pass through PNG and TIFF") {
  const Image image = waves({1'000'001, 1}, Format::u8x1);
  CHECK(identical(io::decode(encoded(image, FileFormat::png)).image, image));
  CHECK(identical(io::decode(encoded(image, FileFormat::tiff)).image, image));
}

TEST_CASE("the limit on pixels is checked before allocating") {
  const io::ByteSpan huge = io::as_bytes("P6 60000000 60000000 255 ");
  CHECK(io::probe(huge).size == Size{60'000'000, 60'000'000});
  CHECK_REFUSED(io::decode(huge), "beyond the limit of 1000000000");
  const io::Bytes small = encoded(waves({10, 10}, Format::u8x3), FileFormat::jpeg);
  CHECK_REFUSED(io::decode(small, {.max_pixels = 99}), "10x10 is 100 pixels");
  CHECK_NOTHROW(io::decode(small, {.max_pixels = 100}));
}

TEST_CASE("shrink-on-load never goes below the upright size asked for") {
  SKIP_WITHOUT_PILLOW();
  const io::Bytes file = fixture("orientation6.jpg");
  const io::Decoded quarter = io::decode(file, {.at_least = {11, 16}});
  CHECK(quarter.header.size == Size{45, 67});
  CHECK(quarter.shrink == 4);
  CHECK(quarter.image.size() == Size{12, 17});
  CHECK(io::decode(file, {.at_least = {12, 17}}).shrink == 4);
  CHECK(io::decode(file, {.at_least = {13, 16}}).shrink == 2);
  CHECK(io::decode(file, {.at_least = {1, 1}, .labels = true}).shrink == 1);
  CHECK(io::decode(fixture("RGB.png"), {.at_least = {1, 1}}).shrink == 1);
}

TEST_CASE("label images keep their indices and palette") {
  SKIP_WITHOUT_PILLOW();
  const io::Decoded png = io::decode(fixture("P.png"), {.labels = true});
  for (const char* name : {"P.png", "P.tif", "P.bmp", "P.tga", "P.gif", "transparent.gif", "transparent.png"}) {
    INFO(name);
    const io::Decoded labels = io::decode(fixture(name), {.labels = true});
    CHECK(identical(labels.image, png.image));
    const Image colours = io::adapt(io::decode(fixture(name)).image, Format::u8x4, {});
    CHECK(std::equal(colours.row<std::uint8_t>(0), colours.row<std::uint8_t>(0) + 4,
                     labels.palette.at(*labels.image.row<std::uint8_t>(0)).begin()));
  }

  const io::Palette same_colours = {{9, 9, 9, 255}, {9, 9, 9, 255}};
  const Image indices = image_of<std::uint8_t>({3, 1}, Format::u8x1, {1, 0, 255});
  for (const FileFormat format : {FileFormat::png, FileFormat::tiff}) {
    const io::Bytes file = io::encode(indices, {.format = format, .labels = true, .palette = same_colours}).bytes;
    const io::Decoded back = io::decode(file, {.labels = true});
    CHECK(identical(back.image, indices));
    CHECK(back.palette.at(1) == same_colours[1]);
  }
  CHECK(samples_of(io::decode(io::as_bytes("P2 3 1 3 0 1 3"), {.labels = true}).image) == Samples{0, 1, 3});
  const Samples bits = samples_of(io::decode(fixture("1.png"), {.labels = true}).image);
  CHECK(*std::max_element(bits.begin(), bits.end()) == 1);
}

TEST_CASE("dropped frames and pages draw a warning") {
  SKIP_WITHOUT_PILLOW();
  for (const char* name : {"frames.gif", "frames.png", "frames.tif", "frames.webp"}) {
    INFO(name);
    CHECK_HAS(io::decode(fixture(name)).warnings.at(0), "only the first of its 3");
  }
  CHECK(io::decode(fixture("P.gif")).warnings.empty());
}

TEST_CASE("the default output format follows from the input") {
  CHECK(io::default_output_format({FileFormat::webp}) == FileFormat::webp);
  CHECK(io::default_output_format({FileFormat::bmp}) == FileFormat::png);
  CHECK(io::default_output_format({FileFormat::hdr, {}, Format::f32x3}) == FileFormat::tiff);
  CHECK(io::default_output_format({.file_format = FileFormat::heic, .lossy = true}) == FileFormat::jpeg);
  CHECK(io::default_output_format({.file_format = FileFormat::avif, .format = Format::u8x4, .lossy = true}) ==
        FileFormat::png);
}

TEST_CASE("formats are known by content, names and extensions") {
  CHECK(io::format_named(".JPeG") == FileFormat::jpeg);
  CHECK(io::extension_of(FileFormat::tiff) == ".tif");
  CHECK(io::has_image_extension("a.b.HEIC"));
  CHECK(io::has_raw_extension("a.NEF"));
  for (const char* name : {"", "png", "a.", "a.pn", "a.txt", "a.nef"}) CHECK_FALSE(io::has_image_extension(name));
  for (const char* text : {"", "P", "P1", "P2P networks", "BMW service record, 2020", "....ftypmp42"}) {
    CHECK_FALSE(io::detect_format(io::as_bytes(text)));
  }
  CHECK_FALSE(io::detect_format(io::Bytes(100)));
}

TEST_CASE("camera RAW is told from TIFF") {
  const io::Bytes plain = encoded(waves({8, 8}, Format::u8x3), FileFormat::tiff);
  CHECK_FALSE(io::is_camera_raw(plain));
  io::Bytes dng = plain;
  io::add_exif_to_tiff(dng, {.image = {{50706, io::ExifField::of(1)}}});
  CHECK(io::is_camera_raw(dng));
  CHECK_REFUSED(io::decode(dng), "camera RAW");

  // As in NEF and ARW: a preview first, and the sensor's data in a sub-image.
  io::Bytes nef = plain;
  const auto sub_image = static_cast<std::uint32_t>(nef.size());
  io::append(nef, io::Bytes{1, 0, 6, 1, 3, 0, 1, 0, 0, 0, 0x23, 0x80, 0, 0, 0, 0, 0, 0});
  io::add_exif_to_tiff(nef, {.image = {{330, io::ExifField::of(sub_image)}}});
  CHECK(io::is_camera_raw(nef));
}

}  // namespace
}  // namespace texflow::test
