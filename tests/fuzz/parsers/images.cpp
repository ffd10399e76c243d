// Image files, and the EXIF, XMP, IPTC, Photoshop resources and descriptions within them.
#include <algorithm>
#include <texflow/io/rows.hpp>

#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/containers/directories.hpp"
#include "runtime/io/containers/photoshop.hpp"
#include "runtime/io/containers/xml.hpp"
#include "runtime/io/meaning/settle.hpp"
#include "tests/fuzz/parser.hpp"

namespace texflow::fuzz {
namespace {

using namespace std::string_literals;

io::Metadata seed_metadata(bool big_endian) {
  const auto shorts = [](const std::vector<double>& numbers) { return io::number_field(io::field_type::u16, numbers); };
  const auto doubles = [](const std::vector<double>& numbers) {
    return io::number_field(io::field_type::f64, numbers);
  };
  return {
      .exif = {.image = {{io::tag::orientation, shorts({6})},
                         {io::tag::description, io::text_field(big_endian ? "ImageJ=1\nimages=2\nunit=um\nxorigin=3\n"
                                                                          : R"({"shape": [9, 17, 3]})")},
                         {io::tag::pixel_scale, doubles({10, 10, 0})},
                         {io::tag::tie_points, doubles({0, 0, 0, 5, 5, 0})}},
               .photo = {{io::tag::maker_note, io::text_field("A MAKER'S NOTE")},
                         {io::tag::subject_area, shorts({3, 3, 2, 2})}},
               .interoperability = {{1, io::text_field("R03")}},
               .gps = {{2, io::number_field(io::field_type::fraction, {0.5})}},
               .big_endian = big_endian,
               .maker_note_offset = 60},
      .xmp =
          R"(<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><!-- <b> --><rdf:Description)"
          R"( xmlns:t="http://ns.adobe.com/tiff/1.0/" t:Orientation="6" t:GPS='4' xmlns:a="http://ns.adobe.com/xmp/sType/Area#")"
          R"( xmlns:r="http://www.metadataworkinggroup.com/schemas/regions/"><rdf:li><r:Area a:x="0.2" a:w="0.1"/></rdf:li>)"
          R"(</rdf:Description></rdf:RDF>)",
      .iptc = {0x1c, 2, 90, 0, 1, 'X', 0x1c, 2, 116, 0x80, 2, 0, 2, 'U', 's'},
      .resolution = {{204, 98}},
      .texts = {{"Comment", "note"}},
      .resources = {{2000, "Cut", Bytes(26, 0)}}};
}

/// Takes the contents through what a batch does to them.
void edit_and_write(io::Contents contents, io::FileFormat format) {
  for (std::size_t i = 0; i < contents.frames.size(); ++i)
    io::follow(contents, i, {contents.frames[i].size, io::Mapping{0, -1, 5, 1, 0, -2}});
  io::Encoded encoded;
  if (!succeeds([&] { encoded = io::encode(contents, {.format = format}); })) return;
  io::Contents back;
  promise(succeeds([&] { back = io::decode(encoded.bytes); }), "what is written can be read");
  promise(back.frames.size() == contents.frames.size(), "every frame is written");
  promise(back.frames[0].orientation == 1, "the orientation is applied once");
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
  edit_and_write(contents, input.size() % 2 == 0 ? io::FileFormat::tiff : io::FileFormat::jpeg);

  io::strip(contents, io::Strip::location);
  promise(metadata.exif.gps.empty(), "the location is gone");
  const io::Metadata once = metadata;
  io::strip(contents, io::Strip::location);
  promise(metadata.exif == once.exif && metadata.iptc == once.iptc, "a second strip changes nothing");
  return accepted;
}

/// The lower half of the first frame.
void read_some_rows(ByteSpan file) {
  io::RowReader reader(file, {.first_frame = true});
  const io::Frame& frame = reader.contents().frames.front();
  Image row({frame.size.width, 1}, frame.format);
  for (int y = frame.size.height / 2; y < frame.size.height; ++y) reader.sources().front().read(y, row);
  reader.finish();
}

bool accepts_image_file(std::string_view input) {
  constexpr std::uint64_t max_pixels = 1 << 14;
  const ByteSpan file = as_bytes(input);
  io::Contents header;
  if (!succeeds([&] { header = io::probe(file, {.max_pixels = max_pixels}); })) return false;
  io::Contents contents;
  const bool decoded = succeeds([&] { contents = io::decode(file); });
  for (std::size_t i = 0; decoded && i < header.frames.size(); ++i) {
    const Image& image = contents.frames.at(i).image;
    promise(image.size() == header.frames[i].size && image.format() == header.frames[i].format,
            "the header tells the truth");
  }
  promise(succeeds([&] { read_some_rows(file); }) || !decoded, "what decodes whole is read by rows too");
  if (decoded) edit_and_write(contents, input.size() % 2 == 0 ? io::FileFormat::tiff : io::FileFormat::png);
  if (succeeds([&] { contents = io::decode(file, {.max_pixels = max_pixels, .exact = true}); }))
    edit_and_write(contents, io::FileFormat::tiff);
  if (header.file_format != io::FileFormat::jpeg) return decoded;
  const bool first_decodes = succeeds([&] { io::decode(file, {.first_frame = true}); });
  promise(!io::is_whole_baseline_jpeg(file) || first_decodes, "no damaged JPEG is passed to the GPU");
  succeeds([&] { io::strip_jpeg(file, io::Strip::location); });
  return decoded;
}

std::vector<std::string> image_seeds() {
  const std::string bmp = "BM\x42\0\0\0\0\0\0\0\x3E\0\0\0\x28\0\0\0\2\0\0\0\1\0\0\0\1\0\x08\0"s;
  std::vector<std::string> seeds{
      "P3 # note\n2 1\n15\n0 1 2\n13 14 15\n", "P4 9 1\n\xAA\x80", "P5 1 2 300\n\1\2\0\3"s,
      "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\nabc\x83xyz\x80",
      // A GIF of two frames, a TGA, a BMP and one of runs, with palettes of two colours.
      "GIF89a\1\0\1\0\x80\0\0\0\0\0\xFF\xFF\xFF!\xF9\4\1\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"s,
      "\0\1\1\0\0\2\0\x18\0\0\0\0\2\0\1\0\x08\0\1\2\3\4\5\6\0\1"s,
      bmp + std::string(24, '\0') + "\1\2\3\0\4\5\6\0\0\1\0\0"s,
      bmp + '\1' + std::string(23, '\0') + "\1\2\3\0\4\5\6\0\2\1\0\1"s};
  for (const io::FormatFacts& facts : io::file_formats()) {
    if (!facts.writable || !facts.available) continue;
    for (const Format format : {Format::u8x3, Format::u16x2}) {
      Image image({17, 9}, format);
      std::generate_n(image.row<std::uint8_t>(0), image.byte_count(), [i = 0]() mutable { return ++i * 3; });
      io::Contents contents = io::contents_of(image);
      contents.sequence = io::Sequence::animation;
      if (format != Format::u8x3) contents.frames[0].metadata = seed_metadata(true);
      if (format == Format::u8x3 && facts.sequence != io::Sequence::still)
        contents.frames.push_back(contents.frames[0]);
      seeds.emplace_back(as_text(io::encode(contents, {.format = facts.format, .quality = 50}).bytes));
      if (facts.format != io::FileFormat::tiff) continue;
      const io::EncodeOptions plain{
          .format = facts.format, .compression = io::Compression::none, .tile = format == Format::u8x3 ? 16 : 0};
      seeds.emplace_back(as_text(io::encode(contents, plain).bytes));
    }
  }
  return seeds;
}

std::vector<std::string> binary_words() { return {"\0\0"s, "\0\1"s, "\1\0"s, "\xFF\xFF", "\x7F\xFF", "\xFF\xD0"}; }

}  // namespace

Parser metadata() {
  const io::Metadata big = seed_metadata(true);
  const auto text = [](const Bytes& bytes) { return std::string(as_text(bytes)); };
  Parser parser{
      "metadata",
      accepts_metadata,
      {text(io::serialize_exif(big.exif)), text(io::serialize_exif(seed_metadata(false).exif)), big.xmp, text(big.iptc),
       text(io::serialize_resources(big.resources, big.iptc)),
       R"(<OME xmlns="openmicroscopy.org/Schemas/OME"><Pixels SizeX="17" SizeY="9" PhysicalSizeX="2" Type="uint8"/><ROI/></OME>)"},
      binary_words()};
  parser.words.insert(parser.words.end(), {"<", ">", "</", "/>", "\"", "'", "=", ":", "<![CDATA[", "]]>", "<!--", "-->",
                                           "<?", "?>", "xmlns", "rdf:li", "\xFF\xD8\xFF\xDB"});
  return parser;
}

Parser image_file() { return {"image", accepts_image_file, image_seeds(), binary_words()}; }

}  // namespace texflow::fuzz
