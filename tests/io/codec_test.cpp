#include "runtime/io/containers/directories.hpp"
#include "tests/io/fixtures.hpp"

namespace texflow::test {
namespace {

using io::FileFormat;
using Samples = std::vector<double>;

TEST_CASE("lossless formats give back every pixel format that they hold") {
  for (int i = 0; i <= static_cast<int>(Format::f32x4); ++i) {
    const Image image = waves({37, 21}, static_cast<Format>(i));
    for (const FileFormat format : {FileFormat::png, FileFormat::tiff, FileFormat::webp}) {
      INFO(to_string(image.format()) << " as " << io::facts_of(format).name);
      const Image back = first_image(encoded(image, format));
      CHECK(identical(back, io::adapt(image, io::stored_format(format, image.format()), {})));
    }
  }
}

TEST_CASE("16 bits stay 16 bits, and round to 8 where they must") {
  const Image image = image_of<std::uint16_t>({4, 1}, Format::u16x1, {256, 257, 386, 65535});
  CHECK(identical(first_image(encoded(image, FileFormat::png)), image));
  CHECK(identical(first_image(encoded(image, FileFormat::tiff)), image));
  CHECK(samples_of(io::adapt(image, Format::u8x1, {})) == Samples{1, 1, 2, 255});
  const Image floats = image_of<float>({4, 1}, Format::f32x1, {-1, 0.5F, 7, NAN});
  CHECK(samples_of(io::adapt(floats, Format::u8x1, {})) == Samples{0, 128, 255, 0});
}

TEST_CASE("JPEG flattens alpha onto the background") {
  const Image image = image_of<std::uint8_t>({3, 1}, Format::u8x2, {0, 0, 100, 51, 30, 255});
  CHECK(samples_of(io::adapt(image, Format::u8x3, {255, 0, 10})) == Samples{255, 0, 10, 224, 20, 28, 30, 30, 30});
  const Image clear = image_of<std::uint8_t>({1, 1}, Format::u8x2, {0, 0});
  CHECK(samples_of(first_image(encoded(clear, FileFormat::jpeg))) == Samples{255});
  const io::EncodeOptions on_red{.format = FileFormat::jpeg, .quality = 100, .background = {254, 0, 0}};
  CHECK(samples_of(first_image(io::encode(io::contents_of(clear), on_red).bytes)) == Samples{254, 0, 0});
}

TEST_CASE("quality and subsampling reach the file") {
  const Image image = waves({160, 120}, Format::u8x3);
  for (const FileFormat format : {FileFormat::jpeg, FileFormat::webp, FileFormat::avif}) {
    const auto fidelity = [&](int quality) {
      return psnr_between(first_image(io::encode(io::contents_of(image), {.format = format, .quality = quality}).bytes),
                          image);
    };
    CHECK(fidelity(90) > 40);
    CHECK(fidelity(10) < fidelity(90) - 3);
  }
  const auto luma_factors = [&](io::Subsampling subsampling, int quality) {
    const Bytes file = io::encode(io::contents_of(image), {FileFormat::jpeg, quality, subsampling}).bytes;
    return file[as_text(file).find("\xff\xc0") + 11];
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
  CHECK_REFUSED(io::encode(io::contents_of(image), {.format = FileFormat::jpeg, .quality = 0}), "1 to 100");
  CHECK_REFUSED(io::encode(io::contents_of(image), {.format = FileFormat::jpeg, .lossless = true}),
                "cannot be lossless");
  io::Contents labels = io::contents_of(image);
  labels.frames[0].exact = true;
  CHECK_REFUSED(written(labels, FileFormat::jpeg), "would change u8x1 labels");
}

TEST_CASE("very long images pass through PNG and TIFF") {
  const Image image = waves({1'000'001, 1}, Format::u8x1);
  CHECK(identical(first_image(encoded(image, FileFormat::png)), image));
  CHECK(identical(first_image(encoded(image, FileFormat::tiff)), image));
}

TEST_CASE("the limit on pixels is checked before allocating") {
  const ByteSpan huge = as_bytes("P6 60000000 60000000 255 ");
  CHECK_REFUSED(io::probe(huge), "beyond the limit of 1000000000");
  CHECK_REFUSED(io::decode(huge), "beyond the limit of 1000000000");
  const Bytes small = encoded(waves({10, 10}, Format::u8x3), FileFormat::jpeg);
  CHECK_REFUSED(io::decode(small, {.max_pixels = 99}), "10x10 is 100 pixels");
  CHECK_NOTHROW(io::decode(small, {.max_pixels = 100}));
}

TEST_CASE("shrink-on-load never goes below the upright size asked for") {
  SKIP_WITHOUT_PILLOW();
  const auto shrunk = [](const char* name, const io::DecodeOptions& options) {
    return io::decode(fixture(name), options).frames[0];
  };
  const io::Frame quarter = shrunk("orientation6.jpg", {.at_least = {11, 16}});
  CHECK(quarter.size == Size{45, 67});
  CHECK(quarter.shrink == 4);
  CHECK(quarter.image.size() == Size{12, 17});
  CHECK(shrunk("orientation6.jpg", {.at_least = {12, 17}}).shrink == 4);
  CHECK(shrunk("orientation6.jpg", {.at_least = {13, 16}}).shrink == 2);
  CHECK(shrunk("orientation6.jpg", {.at_least = {1, 1}, .exact = true}).shrink == 1);
  CHECK(shrunk("RGB.png", {.at_least = {1, 1}}).shrink == 1);
}

TEST_CASE("the pixels land in the caller's memory, whatever is done to them on the way") {
  SKIP_WITHOUT_PILLOW();
  for (const char* name : {"RGB.jpg", "orientation6.png", "CMYK.tif", "P.gif", "flat.hdr", "frames.webp"}) {
    INFO(name);
    std::vector<Image> given;
    const auto allocate = [&](Size size, Format format) { return given.emplace_back(size, format); };
    const io::Contents contents = io::decode(fixture(name), {.srgb = true, .allocate = allocate});
    REQUIRE(given.size() == contents.frames.size());
    CHECK(contents.frames.back().image.data() == given.back().data());
    CHECK(identical(given.front(), first_image(fixture(name), {.srgb = true})));
  }
}

TEST_CASE("AVIF gives back 8 bits exactly, and 12 of 16") {
  for (const Format format : {Format::u8x1, Format::u8x2, Format::u8x3, Format::u8x4}) {
    const Image image = waves({37, 21}, format);
    CHECK(identical(first_image(encoded(image, FileFormat::avif)), image));
  }
  const Image deep = waves({37, 21}, Format::u16x3);
  const io::Encoded avif = written(io::contents_of(deep), FileFormat::avif);
  CHECK(listed(avif.losses) == "4 of its 16 bits a sample");
  CHECK(psnr_between(first_image(avif.bytes), deep) > 80);
}

TEST_CASE("the default output format follows from the input") {
  const auto chosen = [](FileFormat format, Format pixels, bool lossy, std::size_t frames = 1) {
    return io::default_format({format, lossy, format == FileFormat::gif ? io::Sequence::animation : io::Sequence::pages,
                               std::vector(frames, io::Frame{.format = pixels})});
  };
  CHECK(chosen(FileFormat::webp, Format::u8x3, true) == FileFormat::webp);
  CHECK(chosen(FileFormat::bmp, Format::u8x3, false) == FileFormat::png);
  CHECK(chosen(FileFormat::hdr, Format::f32x3, false) == FileFormat::tiff);
  CHECK(chosen(FileFormat::heic, Format::u8x3, true) == FileFormat::jpeg);
  CHECK(chosen(FileFormat::avif, Format::u8x4, true) == FileFormat::png);
  CHECK(chosen(FileFormat::gif, Format::u8x3, false, 2) == FileFormat::webp);
  CHECK(chosen(FileFormat::heic, Format::u8x3, true, 2) == FileFormat::tiff);
}

TEST_CASE("formats are known by content, names and extensions") {
  CHECK(io::format_named(".JPeG") == FileFormat::jpeg);
  CHECK(io::facts_of(FileFormat::tiff).extensions.front() == ".tif");
  CHECK(io::has_image_extension("a.b.HEIC"));
  CHECK(io::has_raw_extension("a.NEF"));
  for (const char* name : {"", "png", "a.", "a.pn", "a.txt", "a.nef"}) CHECK_FALSE(io::has_image_extension(name));
  for (const char* text : {"", "P", "P1", "P2P networks", "BMW service record, 2020", "....ftypmp42"}) {
    CHECK_FALSE(io::detect_format(as_bytes(text)));
  }
  CHECK_FALSE(io::detect_format(Bytes(100)));
}

TEST_CASE("camera RAW is told from TIFF") {
  const Bytes plain = encoded(waves({8, 8}, Format::u8x3), FileFormat::tiff);
  CHECK_FALSE(io::is_camera_raw(plain));
  const auto one = [](double value) { return io::number_field(io::field_type::u32, {value}); };
  const Bytes dng = io::serialize_exif({.image = {{io::tag::dng_version, one(1)}}});
  CHECK_REFUSED(io::decode(dng), "camera RAW");

  // As in NEF and ARW: a preview first, and the sensor's data in a sub-image.
  io::DirectoryWriter nef({}, {});
  const auto sub_image = nef.add_bytes(Bytes{1, 0, 6, 1, 3, 0, 1, 0, 0, 0, 0x23, 0x80, 0, 0, 0, 0, 0, 0});
  nef.add_page({.image = {{io::tag::sub_images, one(static_cast<double>(sub_image))}}});
  CHECK(io::is_camera_raw(nef.take()));
}

}  // namespace
}  // namespace texflow::test
