// Whole image files, and their containers alone.
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <texflow/io/rows.hpp>

#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/containers/heif_boxes.hpp"
#include "runtime/io/containers/jpeg_segments.hpp"
#include "runtime/io/containers/png_chunks.hpp"
#include "runtime/io/containers/riff_chunks.hpp"
#include "runtime/io/containers/tiff_pages.hpp"
#include "runtime/io/meaning/settle.hpp"
#include "tests/fuzz/parsers/contents.hpp"

namespace texflow::fuzz {
namespace {

using namespace std::string_literals;

/// Mutations would otherwise never get past a chunk's checksum.
Bytes with_png_checksums(ByteSpan input) {
  Bytes file = io::copy_of(input);
  if (io::detect_format(file) != io::FileFormat::png) return file;
  for (const io::PngChunk& chunk : io::split_png(input)) {
    const std::size_t start = chunk.whole.data() - input.data() + 4;
    const std::size_t count = chunk.data.size() + 4;
    io::put_number(file, start + count, 4, std::endian::big, crc32_z(0, &input[start], count));
  }
  return file;
}

/// The lower half of the first frame.
Image some_rows(ByteSpan file) {
  io::RowReader reader(file, {.first_frame = true});
  const io::Frame& frame = reader.contents().frames.front();
  const int top = frame.size.height / 2;
  Image rows({frame.size.width, frame.size.height - top}, frame.format);
  for (int y = 0; y < rows.size().height; ++y)
    reader.sources().front().read(top + y, rows.view().roi({0, y, frame.size.width, 1}));
  reader.finish();
  return rows;
}

bool ends_with_rows(const Image& image, const Image& rows) {
  return std::equal(rows.data(), rows.data() + rows.byte_count(),
                    image.data() + image.byte_count() - rows.byte_count());
}

bool accepts_image_file(std::string_view input) {
  constexpr std::uint64_t max_pixels = 1 << 14;
  const Bytes file = with_png_checksums(as_bytes(input));
  io::Contents header;
  if (!succeeds([&] { header = io::probe(file, {.max_pixels = max_pixels}); })) return false;
  io::Contents contents;
  const bool decoded = succeeds([&] { contents = io::decode(file); });
  for (std::size_t i = 0; decoded && i < header.frames.size(); ++i) {
    const Image& image = contents.frames.at(i).image;
    promise(image.size() == header.frames[i].size && image.format() == header.frames[i].format,
            "the header tells the truth");
  }
  Image rows;
  promise(succeeds([&] { rows = some_rows(file); }) || !decoded, "what decodes whole is read by rows too");
  if (decoded) {
    const Image& first = contents.frames.front().image;
    promise(rows.format() != first.format() || ends_with_rows(first, rows), "rows have the whole image's pixels");
    edit_and_write(contents, input.size());
  }
  if (succeeds([&] { contents = io::decode(file, {.max_pixels = max_pixels, .exact = true}); }))
    edit_and_write(contents, input.size() + 1);
  if (header.file_format != io::FileFormat::jpeg) return decoded;
  const bool first_decodes = succeeds([&] { io::decode(file, {.at_least = {1, 1}, .first_frame = true}); });
  promise(!io::is_whole_baseline_jpeg(file) || first_decodes, "no damaged JPEG is passed to the GPU");
  succeeds([&] { io::strip_jpeg(file, io::Strip::location); });
  return decoded;
}

void read_container(ByteSpan file, io::Frame& frame, io::Contents& contents) {
  switch (contents.file_format) {
    case io::FileFormat::jpeg: {
      const io::JpegParts parts = io::split_jpeg(file);
      io::read_jpeg_metadata(parts, file, frame, contents);
      io::read_jpeg_trailer(parts, file, contents);
      return void(io::with_jpeg_metadata(file, frame, contents.losses));
    }
    case io::FileFormat::png: {
      const std::vector<io::PngChunk> chunks = io::split_png(file);
      return chunks.empty() ? void() : io::read_png_metadata(chunks, file, frame, contents);
    }
    case io::FileFormat::tiff: frame.metadata.exif = io::read_tiff_pages(file, contents).front().exif; return;
    case io::FileFormat::webp: return io::read_webp_metadata(file, frame, contents);
    default:
      promise(io::without_tone_maps(file, io::account_for_boxes(file, contents)).size() == file.size(), "no box moves");
  }
}

// Without the codecs' libraries, which are slow and refuse most mutations before our own code sees them.
bool accepts_container(std::string_view input) {
  const Bytes file = with_png_checksums(as_bytes(input));
  const std::optional<io::FileFormat> format = io::detect_format(file);
  if (!format) return false;
  io::Contents contents{.file_format = *format};
  io::Frame frame{.size = {17, 9}, .format = Format::u8x3};
  if (!succeeds([&] { read_container(file, frame, contents); })) return false;
  io::settle(frame, 3, contents);
  for (const io::Attachment& attachment : contents.attachments)
    promise(io::holds(file, attachment.offset, attachment.size), "attachments lie within the file");
  return true;
}

std::string heif_box(const std::string& type, const std::string& data) {
  Bytes size;
  io::append_number(size, 4, 8 + data.size());
  return std::string(as_text(size)) + type + data;
}

/// A picture, and a tone map that joins it to a gain map.
std::string heif_seed() {
  const std::string version(4, '\0');
  const auto item = [](char id, const char* type) {
    return heif_box("infe", "\2\0\0\0\0"s + id + "\0\0"s + type + '\0');
  };
  const std::string meta =
      heif_box("pitm", version + "\0\1"s) +
      heif_box("iinf", version + "\0\3"s + item(1, "hvc1") + item(2, "tmap") + item(3, "mime")) +
      heif_box("iref", version + heif_box("dimg", "\0\2\0\1\0\1"s) + heif_box("cdsc", "\0\3\0\2\0\1\0\2"s)) +
      heif_box("iprp", heif_box("ipco", heif_box("auxC", version + "hdrgainmap") + heif_box("udes", "")));
  return heif_box("ftyp", "heic" + version) + heif_box("meta", version + meta) + heif_box("mdat", "x");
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

}  // namespace

Parser image_file() { return {"image", accepts_image_file, image_seeds(), binary_words()}; }

Parser container() {
  Parser parser{"container", accepts_container, image_seeds(), binary_words(), 1000};
  std::erase_if(parser.seeds, [](const std::string& seed) {
    const std::optional<io::FileFormat> format = io::detect_format(as_bytes(seed));
    return !format || !io::facts_of(*format).writable;
  });
  parser.seeds.push_back(heif_seed());
  parser.words.insert(parser.words.end(), {"thmb", "auxl", "moov", "mpvd", "ANMF", "PSAI", "8BIM", "iCCP", "zTXt",
                                           "Raw profile type ", "ICC_PROFILE"});
  return parser;
}

}  // namespace texflow::fuzz
