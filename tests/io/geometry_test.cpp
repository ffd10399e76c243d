// What describes geometry follows the pixels, or is removed and named.
#include "runtime/io/containers/fields.hpp"
#include "tests/io/fixtures.hpp"

namespace texflow::test {
namespace {

// Of a picture of 64 by 48.
constexpr io::Change halved{{32, 24}, io::Mapping{0.5, 0, 0, 0, 0.5, 0}};
constexpr io::Change right_half{{32, 48}, io::Mapping{1, 0, -32, 0, 1, 0}};
constexpr io::Change clockwise{{48, 64}, io::Mapping{0, -1, 48, 1, 0, 0}};
constexpr io::Change warped{{64, 48}, std::nullopt};

struct Followed {
  io::Metadata metadata;
  std::string lost;
};

Followed after(const io::Change& change, const io::Metadata& metadata) {
  io::Contents contents{.frames = {{.size = {64, 48}, .metadata = metadata}}};
  io::follow(contents, 0, change);
  return {contents.frames[0].metadata, listed(contents.losses)};
}

io::Field doubles(const std::vector<double>& numbers) { return io::number_field(io::field_type::f64, numbers); }

TEST_CASE("a resolution follows if it is unequal or measured, and stays if it is a wish for printing") {
  CHECK(after(halved, {.resolution = {{300, 300}}}).metadata.resolution == io::Resolution{300, 300});
  CHECK(after(clockwise, {.resolution = {{256, 128}}}).metadata.resolution == io::Resolution{128, 256});
  CHECK(after(warped, {.resolution = {{256, 128}}}).lost == "the size of its pixels");
  const io::Exif imagej{.image = {{io::tag::description, io::text_field("ImageJ=1.53\nunit=um\nmin=3\nxorigin=40\n")}}};
  const io::Metadata measured = after(halved, {.exif = imagej, .resolution = {{2, 2}}}).metadata;
  CHECK(measured.resolution == io::Resolution{1, 1});
  CHECK(io::text_of(measured.exif.image, io::tag::description) == "ImageJ=1.53\nunit=um\nxorigin=20\nyorigin=0\n");
}

TEST_CASE("a GeoTIFF keeps its place on the map") {
  io::Metadata map{.exif = {.image = {{io::tag::pixel_scale, doubles({10, 10, 0})},
                                      {io::tag::tie_points, doubles({0, 0, 0, 5000, 9000, 0})}}}};
  const auto tag_after = [&](const io::Change& change, std::uint16_t id) {
    return io::numbers_of(after(change, map).metadata.exif.image, id);
  };
  CHECK(tag_after(right_half, io::tag::tie_points) == std::vector<double>{0, 0, 0, 5320, 9000, 0});
  CHECK(tag_after(halved, io::tag::pixel_scale) == std::vector<double>{20, 20, 0});
  // The new top left corner was the bottom left one. To the right lies north, and downwards east.
  CHECK(tag_after(clockwise, io::tag::model_matrix) ==
        std::vector<double>{0, 10, 0, 5000, 10, 0, 0, 8520, 0, 0, 0, 0, 0, 0, 0, 1});
  CHECK(after(warped, map).lost == "its GeoTIFF coordinates");
  CHECK(after(warped, map).metadata == io::Metadata{});

  // Where coordinates are those of centres, the first centre moves half an old pixel inwards.
  map.exif.image[io::tag::geo_keys] = io::number_field(io::field_type::u16, {1, 1, 0, 1, 1025, 0, 1, 2});
  CHECK(tag_after(halved, io::tag::tie_points) == std::vector<double>{0, 0, 0, 5005, 8995, 0});
}

TEST_CASE("GDAL's statistics do not outlive the values") {
  const io::Exif exif{
      .image = {{io::tag::gdal_metadata,
                 io::text_field(R"(<G><Item name="STATISTICS_MEAN">4</Item><Item name="UNIT">m</Item></G>)")}}};
  CHECK(io::text_of(after(halved, {exif}).metadata.exif.image, io::tag::gdal_metadata) ==
        R"(<G><Item name="UNIT">m</Item></G>)");
}

TEST_CASE("faces and the subject follow a turn, and go with the part that is cropped away") {
  const io::Metadata faces{
      .exif = {.photo = {{io::tag::subject_area, io::number_field(io::field_type::u16, {12, 6, 8, 4})}}},
      .xmp = xmp_of("xmlns:r='http://www.metadataworkinggroup.com/schemas/regions/' "
                    "xmlns:a='http://ns.adobe.com/xmp/sType/Area#'",
                    "<r:Regions><r:RegionList><rdf:Bag><rdf:li><r:Name>Statue</r:Name><r:Area a:x='0.2' a:y='0.1' "
                    "a:w='0.2' a:h='0.1'/>"
                    "</rdf:li></rdf:Bag></r:RegionList></r:Regions>")};
  const io::Metadata turned = after(clockwise, faces).metadata;
  CHECK_HAS(turned.xmp, R"(a:x="0.9" a:y="0.2" a:w="0.1" a:h="0.2")");
  CHECK(io::numbers_of(turned.exif.photo, io::tag::subject_area) == std::vector<double>{42, 12, 4, 8});
  CHECK_FALSE(io::mentions(after(right_half, faces).metadata.xmp, "Statue"));
  CHECK_HAS(after(warped, faces).lost, "its regions");

  io::Metadata sideways = faces;
  sideways.exif.image[io::tag::orientation] = io::number_field(io::field_type::u16, {6});
  CHECK(io::probe(encoded(waves({64, 48}, Format::u8x1), io::FileFormat::png, sideways)).frames[0].metadata.xmp ==
        turned.xmp);
}

TEST_CASE("a panorama knows its place on the sphere") {
  const io::Metadata sphere{
      .xmp = xmp_of("xmlns:p='http://ns.google.com/photos/1.0/panorama/' p:FullPanoWidthPixels='128' "
                    "p:FullPanoHeightPixels='64' p:CroppedAreaLeftPixels='10' p:CroppedAreaTopPixels='8'")};
  CHECK_HAS(after(halved, sphere).metadata.xmp,
            R"(p:FullPanoWidthPixels="64" p:FullPanoHeightPixels="32" p:CroppedAreaLeftPixels="5")");
  CHECK_HAS(after(right_half, sphere).metadata.xmp, R"(p:CroppedAreaLeftPixels="42")");
  CHECK(after(clockwise, sphere).lost == "its mark as a panorama");
}

TEST_CASE("a clipping path follows") {
  const auto path_through = [](double x, double y) {
    Bytes knot{0, 2};
    for (const double value : {y, x, y, x, y, x}) io::append_number(knot, 4, std::lround(value * 0x1p24));
    return std::vector<io::Resource>{{2000, "Cut", knot}};
  };
  const io::Metadata metadata{.resources = path_through(0.25, 0.5)};
  CHECK(after(halved, metadata).metadata == metadata);
  CHECK(after(right_half, metadata).metadata.resources == path_through(-0.5, 0.5));
  CHECK(after(warped, metadata).lost == "its Photoshop paths");
}

TEST_CASE("a description's shape and OME's sizes follow") {
  SKIP_WITHOUT_PILLOW();
  const auto turned = [](const char* name) {
    io::Contents contents = io::decode(oddity(name));
    for (std::size_t i = 0; i < contents.frames.size(); ++i) {
      io::follow(contents, i, {{16, 32}, io::Mapping{0, -1, 16, 1, 0, 0}});
      contents.frames[i].image = waves({16, 32}, Format::f32x1);
    }
    return std::string(
        io::text_of(round_trip(contents, io::FileFormat::tiff).frames[0].metadata.exif.image, io::tag::description));
  };
  CHECK(turned("shaped.tif") == R"({"shape": [6, 32, 16]})");
  const std::string ome = turned("ome.tif");
  for (const char* fact :
       {R"(Type="float")", R"( SizeX="16")", R"( SizeY="32")", R"(PhysicalSizeX="0.25")", R"(PhysicalSizeY="0.5")"})
    CHECK_HAS(ome, fact);
}

TEST_CASE("pixels of another size that nobody explained take no geometry along") {
  io::Contents contents{
      .frames = {{.image = waves({5, 5}, Format::u8x1), .size = {64, 48}, .metadata = {.resolution = {{204, 98}}}}}};
  CHECK(listed(written(contents, io::FileFormat::png).losses) == "the size of its pixels");
  contents.frames[0].shrink = 2;
  contents.frames[0].image = waves({32, 24}, Format::u8x1);
  CHECK(round_trip(contents, io::FileFormat::jpeg).frames[0].metadata.resolution == io::Resolution{102, 49});
}

}  // namespace
}  // namespace texflow::test
