#include "tests/fuzz/parsers/contents.hpp"

#include <array>

#include "runtime/io/containers/directories.hpp"

namespace texflow::fuzz {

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

std::vector<std::string> binary_words() { return {{0, 0}, {0, 1}, {1, 0}, "\xFF\xFF", "\x7F\xFF", "\xFF\xD0"}; }

void edit_and_write(io::Contents contents, std::size_t way) {
  constexpr std::array formats{io::FileFormat::tiff, io::FileFormat::png, io::FileFormat::jpeg};
  const std::array<std::optional<io::Mapping>, 4> mappings{io::Mapping{0, -1, 5, 1, 0, -2},
                                                           io::Mapping{2, 0, -1, 0, 0.5, 0}, std::nullopt, io::unmoved};
  for (std::size_t i = 0; i < contents.frames.size(); ++i)
    io::follow(contents, i, {contents.frames[i].size, mappings[way % mappings.size()]});
  io::Encoded encoded;
  const bool written = succeeds([&] {
    if (way % 5 == 0) io::convert_to_srgb(contents.frames.front());
    encoded = io::encode(contents, {.format = formats[way % formats.size()]});
  });
  if (!written) return;
  io::Contents back;
  promise(succeeds([&] { back = io::decode(encoded.bytes); }), "what is written can be read");
  promise(back.frames.size() == contents.frames.size(), "every frame is written");
  promise(back.frames[0].orientation == 1, "the orientation is applied once");
}

}  // namespace texflow::fuzz
