#include <cmath>

#include "runtime/io/containers/fields.hpp"
#include "tests/io/fixtures.hpp"

namespace texflow::test {
namespace {

/// As a viewer that manages colours shows the file, in 8 bits.
std::vector<double> shown(ByteSpan file) {
  const Image image = first_image(file, {.srgb = true});
  return samples_of(io::adapt(image, make_format(Depth::u8, channels_of(image.format()))));
}

auto about(const std::vector<double>& samples, double margin = 1) {
  return Catch::Matchers::Approx(samples).margin(margin);
}

// sharp#2862, libavif#1421: wide-gamut colours shift.
TEST_CASE("Display P3 looks the same in every format, whether a profile or code points say it") {
  // From the published primaries: Display P3 (200, 100, 50) is sRGB (215, 93, 31).
  const Image p3 = image_of<std::uint8_t>({1, 1}, Format::u8x3, {200, 100, 50});
  for (const io::ColourSpace& colour :
       {io::ColourSpace{icc_profile(TestProfile::display_p3)}, {.code_points = {{12, 13}}}}) {
    CHECK(io::has_srgb_curve(colour));
    CHECK_FALSE(io::is_srgb(colour));
    for (const io::FormatFacts& facts : io::file_formats()) {
      if (!facts.writable) continue;
      INFO(facts.name);
      const Bytes file = encoded(p3, facts.format, {}, colour);
      CHECK_THAT(samples_of(first_image(file)), about({200, 100, 50}, facts.lossless ? 0 : 1));
      CHECK_THAT(shown(file), about({215, 93, 31}, facts.lossless ? 1 : 3));
      if (facts.hdr || !colour.code_points) CHECK(io::probe(file).frames[0].colour == colour);
    }
    for (const Format format : {Format::u16x4, Format::f32x4}) {
      CHECK_THAT(shown(encoded(io::adapt(p3, format), io::FileFormat::tiff, {}, colour)), about({215, 93, 31, 255}));
    }
  }
}

TEST_CASE("converting leaves other copies, and sRGB's own pixels, alone") {
  const Image image = waves({20, 20}, Format::u16x3);
  io::Frame frame{.image = image.clone(), .colour = {icc_profile(TestProfile::srgb)}};
  io::convert_to_srgb(frame);
  CHECK(identical(frame.image, image));
  const Image shared = frame.image;
  frame.colour = {icc_profile(TestProfile::display_p3)};
  io::convert_to_srgb(frame);
  CHECK(identical(shared, image));
  CHECK_FALSE(identical(frame.image, image));
  CHECK(frame.colour == io::ColourSpace{});
}

TEST_CASE("a curve outlives a change between grey and colour") {
  // Linear 128 is sRGB 188.
  const Image grey = image_of<std::uint8_t>({1, 1}, Format::u8x1, {128});
  CHECK_THAT(shown(encoded(grey, io::FileFormat::webp, {}, {icc_profile(TestProfile::linear_grey)})),
             about({188, 188, 188}));
  CHECK_THAT(shown(encoded(grey, io::FileFormat::jpeg, {}, {.code_points = {{9, 8}}})), about({188}));
  CHECK(shown(encoded(grey, io::FileFormat::png, {}, {icc_profile(TestProfile::display_p3)})) ==
        std::vector<double>{128});
}

TEST_CASE("PNG's gamma, chromaticities and narrow range count") {
  SKIP_WITHOUT_PILLOW();
  CHECK_THAT(shown(oddity("gamma.png")), about(std::vector<double>(48, 128)));  // From linear 55.
  CHECK(io::probe(oddity("usual_gamma.png")).frames[0].colour == io::ColourSpace{});
  CHECK(shown(oddity("narrow.png"))[0] == 45);  // (55 - 16) / 219.
  const Image orange = image_of<std::uint8_t>({1, 1}, Format::u8x3, {200, 100, 50});
  CHECK_THAT(shown(encoded(orange, io::FileFormat::png, {}, io::probe(oddity("p3.png")).frames[0].colour)),
             about({215, 93, 31}));
}

TEST_CASE("transfer curves have their published values, and an inverse") {
  // PQ's 58.07% and HLG's 75% are 203 nits (BT.2408), and PQ's top is 10,000.
  const auto [transfer, signal, light] = GENERATE(table<int, float, double>({{13, 0.5F, 0.21404},
                                                                             {1, 0.5F, 0.25972},
                                                                             {4, 0.5F, 0.21764},
                                                                             {8, 0.5F, 0.5},
                                                                             {9, 0.5F, 0.1},
                                                                             {16, 0.58069F, 1},
                                                                             {16, 1, 49.261},
                                                                             {18, 0.75F, 1}}));
  INFO(transfer);
  const io::ColourSpace colour{.code_points = {{1, transfer}}};
  const Image linear = io::to_linear(image_of<float>({1, 1}, Format::f32x2, {signal, 0.5F}), colour);
  CHECK_THAT(samples_of(linear), about({light, 0.5}, 1e-3));
  CHECK_THAT(samples_of(io::from_linear(linear, colour, Depth::f32)), about({signal, 0.5}, 1e-5));
}

TEST_CASE("every 8-bit sample comes back from linear light by a profile's curve") {
  SKIP_WITHOUT_PILLOW();
  const io::ColourSpace colour =
      io::probe(encoded(waves({1, 1}, Format::u8x3), io::FileFormat::jpeg, {}, {.code_points = {{1, 1}}}))
          .frames[0]
          .colour;
  std::vector<std::uint8_t> ramp(512);
  for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<std::uint8_t>(i);
  const Image image = image_of({512, 1}, Format::u8x1, ramp);
  CHECK(io::transfer_curves(colour, 3)[0][1] == Approx(0.25972).margin(1e-3));
  CHECK(identical(io::from_linear(io::to_linear(image, colour), colour, Depth::u8), image));
}

TEST_CASE("HDR keeps its label where it can, and is else tone-mapped with 203 nits as white") {
  const io::ColourSpace pq{.code_points = {{9, 16}}};
  const auto as = [&](io::FileFormat format, const std::vector<std::uint16_t>& samples) {
    io::Contents contents = io::contents_of(
        io::adapt(image_of({static_cast<int>(samples.size()), 1}, Format::u16x1, samples), Format::u16x3));
    contents.frames[0].colour = pq;
    return written(contents, format);
  };
  for (const io::FileFormat format : {io::FileFormat::png, io::FileFormat::avif}) {
    CHECK(io::probe(as(format, {38055}).bytes).frames[0].colour == pq);
  }
  CHECK_THAT(shown(as(io::FileFormat::webp, {38055}).bytes), about({255, 255, 255}));
  // 26 nits are 12.8% of white, which is sRGB 100. Then come 203, 400 and 1,000 nits.
  const io::Encoded bright = as(io::FileFormat::webp, {24903, 38055, 42767, 49271});
  const std::vector<double> levels = shown(bright.bytes);
  CHECK(levels[0] == Approx(100).margin(1));
  CHECK(levels[3] > 225);
  CHECK(levels[6] > levels[3] + 5);
  CHECK(levels[9] > levels[6] + 5);
  CHECK(listed(bright.losses) == "its HDR range, which is tone-mapped");
}

TEST_CASE("a Radiance file is linear light, also after a trip through TIFF") {
  const io::Contents source =
      io::decode(as_bytes("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\xb8\xb8\xb8\x7e"));  // 18%.
  const io::Contents tiff = round_trip(source, io::FileFormat::tiff);
  CHECK(identical(tiff.frames[0].image, source.frames[0].image));
  for (const io::Contents& contents : {source, tiff}) {
    CHECK_THAT(samples_of(round_trip(contents, io::FileFormat::jpeg).frames[0].image), about({118, 118, 118}));
  }
}

TEST_CASE("a camera's Adobe RGB, which only EXIF names, gets its profile") {
  io::Exif exif{.photo = {{io::tag::colour_space, io::number_field(io::field_type::u16, {0xffff})}},
                .interoperability = {{io::tag::interoperability_index, io::text_field("R03")}}};
  const Image image = image_of<std::uint8_t>({1, 1}, Format::u8x3, {200, 100, 50});
  const Bytes file = encoded(image, io::FileFormat::png, {exif});
  // From the published primaries and gamma. Once converted, it is not converted again.
  CHECK_THAT(shown(file), about({227, 100, 42}));
  CHECK_THAT(shown(written(io::decode(file, {.srgb = true}), io::FileFormat::png).bytes), about({227, 100, 42}));
  exif.interoperability.clear();
  CHECK(shown(encoded(image, io::FileFormat::png, {exif})) == samples_of(image));
}

TEST_CASE("a damaged profile is named when it is needed") {
  Bytes cut = icc_profile(TestProfile::display_p3);
  cut.resize(200);
  CHECK_REFUSED(shown(encoded(waves({8, 8}, Format::u8x3), io::FileFormat::jpeg, {}, {cut})), "ICC profile is damaged");
}

}  // namespace
}  // namespace texflow::test
