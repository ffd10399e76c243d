// EXIF, GeoTIFF, XMP, IPTC, Photoshop's resources and descriptions.
#include <algorithm>

#include "runtime/io/containers/directories.hpp"
#include "runtime/io/containers/photoshop.hpp"
#include "runtime/io/containers/tiff_pages.hpp"
#include "runtime/io/containers/xml.hpp"
#include "runtime/io/meaning/settle.hpp"
#include "tests/fuzz/parsers/contents.hpp"

namespace texflow::fuzz {
namespace {

constexpr const char* placed_xmp =
    R"(<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><r:Description)"
    R"( xmlns:p="http://ns.google.com/photos/1.0/panorama/" p:FullPanoWidthPixels="40" p:CroppedAreaLeftPixels="3")"
    R"( xmlns:c="http://ns.adobe.com/camera-raw-settings/1.0/" c:CropTop="0.1" c:AlreadyApplied="False")"
    R"( xmlns:w="http://ns.microsoft.com/photo/1.2/t/Region#" xmlns:x="http://ns.adobe.com/xap/1.0/">)"
    R"(<r:li><w:Rectangle>0.1, 0.2, 0.3, 0.4</w:Rectangle></r:li><x:Thumbnails>/9j/4</x:Thumbnails>)"
    R"(</r:Description></r:RDF>)";

/// With a matrix and keys of GeoTIFF, and a JPEG hidden in a maker's note.
io::Exif mapped_exif() {
  const auto doubles = [](const std::vector<double>& numbers) {
    return io::number_field(io::field_type::f64, numbers);
  };
  return {.image = {{io::tag::model_matrix, doubles({2, 1, 0, 5, 1, -2, 0, 7, 0, 0, 0, 0, 0, 0, 0, 1})},
                    {io::tag::geo_keys, io::number_field(io::field_type::u16, {1, 1, 0, 1, 1025, 0, 1, 2})},
                    {io::tag::x_resolution, doubles({20000})}},
          .photo = {{io::tag::focal_x_resolution, doubles({300})},
                    {io::tag::maker_note,
                     {io::field_type::undefined, {0xff, 0xd8, 0xff, 0xdb, 0, 2, 0xff, 0xda, 0, 2, 7, 0xff, 0xd9}}}}};
}

// The input is tried as each kind of block.
bool accepts_metadata(std::string_view input) {
  const ByteSpan bytes = as_bytes(input);
  io::is_camera_raw(bytes);
  Image image({17, 9}, Format::u8x3);
  std::fill_n(image.data(), image.byte_count(), std::byte{});
  io::Contents contents = io::contents_of(image);
  io::Frame& frame = contents.frames[0];
  io::Metadata& metadata = frame.metadata;
  frame.orientation = 0;
  metadata = {.xmp = std::string(input), .iptc = io::copy_of(bytes)};
  io::read_exif_block(bytes, frame, contents);
  io::read_resources(bytes, frame, contents);
  io::settle(frame, 3, contents);
  promise(frame.orientation >= 1 && frame.orientation <= 8, "the orientation is 1 to 8");
  const bool accepted = metadata != io::Metadata{};

  if (const auto split = io::split_xmp(input, 400); split && !split->extension.empty())
    io::joined_xmp(split->packet, split->extension);
  metadata.exif.image.try_emplace(io::tag::description, io::text_field(input));
  metadata.exif.image.try_emplace(io::tag::gdal_metadata, io::text_field(input));
  edit_and_write(contents, input.size());

  io::strip(contents, io::Strip::location);
  promise(metadata.exif.gps.empty(), "the location is gone");
  const io::Metadata once = metadata;
  io::strip(contents, io::Strip::location);
  promise(metadata.exif == once.exif && metadata.iptc == once.iptc, "a second strip changes nothing");
  return accepted;
}

}  // namespace

Parser metadata() {
  const io::Metadata big = seed_metadata(true);
  const auto text = [](const Bytes& bytes) { return std::string(as_text(bytes)); };
  Bytes knot(26, 1);
  knot[0] = 0;
  Parser parser{
      "metadata",
      accepts_metadata,
      {text(io::serialize_exif(big.exif)), text(io::serialize_exif(seed_metadata(false).exif)), big.xmp, text(big.iptc),
       text(io::serialize_resources(big.resources, big.iptc)),
       R"(<OME xmlns="openmicroscopy.org/Schemas/OME"><Pixels SizeX="17" SizeY="9" PhysicalSizeX="2" Type="uint8"/><ROI/></OME>)",
       R"(<GDALMetadata><Item name="STATISTICS_MEAN">3</Item></GDALMetadata>)", placed_xmp,
       text(io::serialize_exif(mapped_exif())),
       text(io::serialize_resources({{2000, "Cut", knot}, {1032, "", Bytes(20, 1)}, {1005, "", Bytes(16, 1)}}, {}))},
      binary_words()};
  parser.words.insert(parser.words.end(), {"<", ">", "</", "/>", "\"", "'", "=", ":", "<![CDATA[", "]]>", "<!--", "-->",
                                           "<?", "?>", "xmlns", "rdf:li", "\xFF\xD8\xFF\xDB"});
  return parser;
}

}  // namespace texflow::fuzz
