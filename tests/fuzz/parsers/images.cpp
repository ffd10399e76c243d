// Image files, and the EXIF, XMP and IPTC within them.
#include <algorithm>

#include "runtime/io/codecs/jpeg.hpp"
#include "runtime/io/metadata/exif.hpp"
#include "runtime/io/metadata/iptc.hpp"
#include "tests/fuzz/parser.hpp"

namespace texflow::fuzz {
namespace {

using namespace std::string_literals;

io::Metadata seed_metadata(std::endian order) {
  io::Exif exif{order, {{io::exif_tag::orientation, io::ExifField::of(6)}}};
  exif.photo[io::exif_tag::maker_note] = {7, {'M', 'A', 'K', 'E', 'R'}, 160};
  exif.photo[io::exif_tag::width] = io::ExifField::of(9);
  exif.interoperability[1] = {2, {'R', '0', '3', 0}};
  exif.gps[2] = {5, {1, 0, 0, 0, 2, 0, 0, 0}};
  return {.exif = io::serialize_exif(exif),
          .xmp = R"(<?xpacket begin=""?><x:xmpmeta><!-- <b> --><d tiff:Orientation="6" exif:GPSLatitude = '48,51N')"
                 R"( dc:title="a > b"><photoshop:City><a><b/>X</a></photoshop:City></d></x:xmpmeta>)",
          .iptc = {0x1c, 2, 90, 0, 1, 'X', 0x1c, 2, 116, 0x80, 2, 0, 2, 'U', 's'}};
}

// The input is tried as each kind of block.
bool accepts_metadata(std::string_view input) {
  const io::ByteSpan bytes = io::as_bytes(input);
  io::has_sensor_data(bytes);

  const bool has_resources = !io::iptc_in_resources(bytes).empty();
  promise(std::ranges::equal(io::iptc_in_resources(io::resources_of_iptc(bytes)), bytes), "resources hold their IPTC");

  const io::Bytes block(bytes.begin(), bytes.end());
  io::Metadata metadata{.exif = block, .xmp = std::string(input), .iptc = block};
  const int orientation = io::take_orientation(metadata);
  promise(orientation >= 1 && orientation <= 8, "the orientation is 1 to 8");
  promise(io::take_orientation(metadata) == 1, "the orientation is reset");
  promise(metadata.exif.size() <= 8 * input.size() + 16384 && metadata.xmp.size() <= input.size(), "little grows");

  if (const auto exif = io::parse_exif(metadata.exif)) {
    io::Bytes tiff(bytes.begin(), bytes.end());
    io::add_exif_to_tiff(tiff, *exif);
  }
  io::set_dimensions(metadata, {70000, 3});
  io::declare_srgb(metadata);
  io::strip_location(metadata);
  const auto exif = io::parse_exif(metadata.exif);
  promise(exif.has_value() != metadata.exif.empty(), "what is written can be read");
  promise(!exif || exif->gps.empty(), "the location is gone");

  const io::Metadata once = metadata;
  io::strip_location(metadata);
  promise(metadata.xmp == once.xmp && metadata.iptc == once.iptc, "a second strip changes nothing");
  return exif || !once.xmp.empty() || !once.iptc.empty() || has_resources;
}

bool accepts_image_file(std::string_view input) {
  constexpr std::uint64_t max_pixels = 1 << 14;
  const io::ByteSpan file = io::as_bytes(input);
  io::Header header;
  if (!succeeds([&] { io::check_pixel_count((header = io::probe(file)).size, max_pixels); })) return false;
  Image image;
  const bool decoded = succeeds([&] { image = io::decode(file).image; });
  promise(!decoded || (image.size() == header.size && image.format() == header.format), "the header tells the truth");
  succeeds([&] { io::decode(file, {.labels = true}); });
  promise(!io::is_whole_baseline_jpeg(file) || decoded, "no damaged JPEG is passed to the GPU");
  return decoded;
}

std::vector<std::string> image_seeds() {
  std::vector<std::string> seeds{
      "P3 # note\n2 1\n15\n0 1 2\n13 14 15\n", "P4 9 1\n\xAA\x80", "P5 1 2 300\n\1\2\0\3"s,
      "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\nabc\x83xyz\x80",
      // A GIF, a TGA and a BMP, with palettes of two colours.
      "GIF89a\1\0\1\0\x80\0\0\0\0\0\xFF\xFF\xFF!\xF9\4\1\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"s,
      "\0\1\1\0\0\2\0\x18\0\0\0\0\2\0\1\0\x08\0\1\2\3\4\5\6\0\1"s,
      "BM\x42\0\0\0\0\0\0\0\x3E\0\0\0\x28\0\0\0\2\0\0\0\1\0\0\0\1\0\x08\0"s + std::string(24, '\0') +
          "\1\2\3\0\4\5\6\0\0\1\0\0"s};
  for (const auto file_format :
       {io::FileFormat::jpeg, io::FileFormat::png, io::FileFormat::tiff, io::FileFormat::webp}) {
    for (const Format format : {Format::u8x3, Format::u16x2}) {
      Image image({17, 9}, format);
      std::generate_n(image.row<std::uint8_t>(0), image.byte_count(), [i = 0]() mutable { return ++i * 3; });
      const auto metadata = format == Format::u8x3 ? io::Metadata{} : seed_metadata(std::endian::big);
      seeds.emplace_back(io::as_text(io::encode(image, {.format = file_format, .quality = 50}, metadata).bytes));
    }
  }
  return seeds;
}

std::vector<std::string> binary_words() { return {"\0\0"s, "\0\1"s, "\1\0"s, "\xFF\xFF", "\x7F\xFF", "\xFF\xD0"}; }

}  // namespace

Parser metadata() {
  const io::Metadata big = seed_metadata(std::endian::big);
  const io::Metadata little = seed_metadata(std::endian::little);
  Parser parser{"metadata",
                accepts_metadata,
                {std::string(io::as_text(big.exif)), std::string(io::as_text(little.exif)), big.xmp,
                 std::string(io::as_text(big.iptc)), std::string(io::as_text(io::resources_of_iptc(big.iptc)))},
                binary_words()};
  parser.words.insert(parser.words.end(), {"<", ">", "</", "/>", "\"", "'", "=", ":", "<![CDATA[", "]]>", "<!--", "-->",
                                           "<?", "?>", "exif:GPS", "tiff:Orientation"});
  return parser;
}

Parser image_file() { return {"image", accepts_image_file, image_seeds(), binary_words()}; }

}  // namespace texflow::fuzz
