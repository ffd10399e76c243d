#include "tests/io/fixtures.hpp"

namespace texflow::test {
namespace {

std::vector<double> milliseconds_of(const io::Contents& contents) {
  std::vector<double> times;
  for (const io::Frame& frame : contents.frames) times.push_back(std::round(1000 * frame.seconds));
  return times;
}

std::vector<double> colour_at(const io::Frame& frame, int x, int y) {
  return samples_of(io::adapt(io::cut_out(frame.image, {x, y, 1, 1}), Format::u8x3));
}

TEST_CASE("an animation keeps its frames and their timing in every format that holds one") {
  SKIP_WITHOUT_PILLOW();
  const std::string name = GENERATE("timed.gif", "timed.png", "timed.webp");
  INFO(name);
  const io::Contents source = io::decode(oddity(name));
  REQUIRE(milliseconds_of(source) == std::vector<double>{50, 100, 200});
  CHECK(source.plays == (name == "timed.gif" ? 3 : 2));  // GIF counts the repeats.
  CHECK(colour_at(source.frames[2], 2, 3) == std::vector<double>{0, 255, 0});
  CHECK(colour_at(source.frames[2], 3, 3) == std::vector<double>{0, 0, 255});
  for (const io::FileFormat format : {io::FileFormat::png, io::FileFormat::webp, io::FileFormat::avif}) {
    INFO(io::facts_of(format).name);
    const io::Contents back = round_trip(source, format);
    REQUIRE(milliseconds_of(back) == milliseconds_of(source));
    CHECK((back.plays == source.plays || io::mentions(listed(written(source, format).losses), "how often it plays")));
    for (std::size_t i = 0; i < 3; ++i) CHECK(identical(back.frames[i].image, source.frames[i].image));
  }
  CHECK(round_trip(source, io::FileFormat::tiff).frames.size() == 3);
  CHECK(listed(written(source, io::FileFormat::tiff).losses) == "the timing of its frames");
  CHECK_REFUSED(written(source, io::FileFormat::jpeg), "JPEG cannot hold its 3 frames");
}

TEST_CASE("frames are composed as their disposal and blending say, and come back so") {
  SKIP_WITHOUT_PILLOW();
  for (const auto& [name, trail] : {std::pair("cleared.gif", 0.0), {"cleared.png", 0.0}, {"blended.png", 255.0}}) {
    INFO(name);
    const io::Contents source = io::decode(oddity(name));
    for (const io::Contents& contents :
         {source, round_trip(source, io::FileFormat::png), round_trip(source, io::FileFormat::webp)}) {
      const std::vector<double> last = samples_of(contents.frames.at(2).image);
      CHECK(std::vector{last[3], last[7], last[11], last[15]} == std::vector<double>{trail, trail, 255, 0});
    }
  }
}

TEST_CASE("frames that are alike are not merged") {
  io::Contents contents = io::contents_of(waves({9, 7}, Format::u8x3));
  contents.sequence = io::Sequence::animation;
  contents.frames[0].seconds = 1.0 / 3;
  contents.frames.resize(3, contents.frames[0]);
  CHECK(milliseconds_of(round_trip(contents, io::FileFormat::webp)) == std::vector<double>{333, 334, 333});
  CHECK(round_trip(contents, io::FileFormat::png).frames.size() == 3);
}

TEST_CASE("pages keep their own sizes, formats and metadata") {
  io::Contents contents{.sequence = io::Sequence::pages};
  for (const Image& image : {waves({9, 7}, Format::u8x3), waves({4, 20}, Format::f32x1)}) {
    contents.frames.push_back(io::contents_of(image).frames[0]);
    contents.frames.back().metadata.resolution = {1.0 * image.size().width, 5};
  }
  const io::Contents back = round_trip(contents, io::FileFormat::tiff);
  REQUIRE(back.frames.size() == 2);
  for (std::size_t i = 0; i < 2; ++i) {
    CHECK(identical(back.frames[i].image, contents.frames[i].image));
    CHECK(back.frames[i].metadata == contents.frames[i].metadata);
  }
  CHECK_REFUSED(written(contents, io::FileFormat::webp), "cannot hold its 2 pages");
}

TEST_CASE("a stack with one directory has all its slices") {
  SKIP_WITHOUT_PILLOW();
  const Bytes file = oddity("imagej.tif");
  const io::Contents stack = round_trip(io::decode(file), io::FileFormat::tiff);
  REQUIRE(stack.frames.size() == 6);
  CHECK(samples_of(stack.frames[5].image).back() == 6 * 16 * 32 - 1);
  CHECK(io::probe(oddity("shaped.tif")).frames.size() == 6);
  CHECK_REFUSED(io::decode(ByteSpan(file).first(file.size() - 100)), "truncated");
  CHECK_FALSE(contains(written(io::decode(file, {.first_frame = true}), io::FileFormat::tiff).bytes, "images=6"));
}

TEST_CASE("views and pictures in a row are pages, and reduced copies are not") {
  SKIP_WITHOUT_PILLOW();
  CHECK(io::decode(oddity("stereo.jpg")).frames.size() == 2);
  CHECK(samples_of(io::decode(oddity("pages.pnm")).frames.at(1).image) == std::vector<double>{'c'});
  CHECK(io::probe(oddity("pyramid.tif")).frames_in_file == 1);
  CHECK(io::probe(oddity("preview.jpg")).frames_in_file == 1);
}

TEST_CASE("the first frame alone names the others as lost, and the limit counts them all") {
  SKIP_WITHOUT_PILLOW();
  for (const char* name : {"frames.gif", "frames.png", "frames.tif", "frames.webp"}) {
    INFO(name);
    const io::Contents first = io::decode(fixture(name), {.max_pixels = 67 * 45, .first_frame = true});
    CHECK(first.frames.size() == 1);
    CHECK(first.frames_in_file == 3);
    CHECK_HAS(listed(first.losses), "all but the first of its 3");
    CHECK_REFUSED(io::probe(fixture(name), {.max_pixels = 2 * 67 * 45}), "together beyond the limit");
  }
}

}  // namespace
}  // namespace texflow::test
