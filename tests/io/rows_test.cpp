#include <fmt/format.h>

#include <texflow/io/rows.hpp>

#include "runtime/io/meaning/planes.hpp"
#include "tests/io/fixtures.hpp"

namespace texflow::test {
namespace {

/// From `top` down, so many rows at a time.
io::Planes read_by_rows(io::RowReader& reader, std::size_t index, int top, int rows) {
  const std::vector<RowSource> sources = reader.sources(index);
  const auto [width, height] = sources.front().size;
  const io::Planes planes = io::new_planes(reader.contents().frames[index], {width, height - top});
  for (int y = top; y < height; y += rows) {
    for (std::size_t i = 0; i < sources.size(); ++i)
      sources[i].read(y, io::borrowed_rows(planes[i], y - top, std::min(rows, height - y)).view());
  }
  return planes;
}

bool rows_are_those_of(const io::Contents& whole, io::RowReader& reader, int rows) {
  bool same = true;
  for (std::size_t index = 0; index < whole.frames.size(); ++index) {
    const io::Planes wanted = io::planes_of(whole.frames[index]);
    const int height = wanted.front().size().height;
    for (const int top : {height / 2, 0}) {
      same = same && std::ranges::equal(read_by_rows(reader, index, top, rows),
                                        io::borrowed_rows(wanted, top, height - top), identical);
    }
  }
  reader.finish();
  return same;
}

io::Encoded encoded_by_rows(const io::Contents& contents, const io::EncodeOptions& options, int rows) {
  const auto source = [&](std::size_t index, const std::vector<RowSink>& sinks) {
    const io::Planes planes = io::planes_of(contents.frames[index]);
    const int height = planes.front().size().height;
    for (int top = 0; top < height; top += rows) {
      for (std::size_t i = 0; i < planes.size(); ++i)
        sinks[i](top, io::borrowed_rows(planes[i], top, std::min(rows, height - top)).view());
    }
  };
  io::Contents header = contents;
  for (io::Frame& frame : header.frames) io::set_planes(frame, {Image()});
  io::Encoded file;
  file.losses = io::encode_rows(header, options, source, [&](std::uint64_t offset, ByteSpan piece) {
    file.bytes.resize(std::max<std::size_t>(file.bytes.size(), offset + piece.size()));
    std::ranges::copy(piece, &file.bytes[offset]);
  });
  return file;
}

/// The file and its losses, or the error.
template <class Encode>
std::string outcome_of_encoding(Encode encode) {
  try {
    const io::Encoded file = encode();
    std::vector<std::string> losses;
    std::ranges::transform(file.losses, std::back_inserter(losses), &io::Loss::what);
    std::ranges::sort(losses);
    return fmt::format("{}: {:x}", fmt::join(losses, "; "), std::hash<std::string_view>()(as_text(file.bytes)));
  } catch (const Error& error) {
    return error.what();
  }
}

void check_encoded_by_rows(const io::Contents& contents, const io::EncodeOptions& options, int rows) {
  CHECK(outcome_of_encoding([&] { return encoded_by_rows(contents, options, rows); }) ==
        outcome_of_encoding([&] { return io::encode(contents, options); }));
}

TEST_CASE("every kind of file is read and written by rows as it is whole", "[rows]") {
  SKIP_WITHOUT_PILLOW();
  int streamed = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(fixture_folder())) {
    for (const bool exact : {false, true}) {
      INFO(entry.path().filename() << (exact ? ", exact" : ""));
      io::Contents whole;
      try {
        whole = io::decode(read_bytes(entry.path()), {.exact = exact});
      } catch (const Error&) {
        continue;
      }
      io::RowReader reader(entry.path(), {.exact = exact});
      CHECK(rows_are_those_of(whole, reader, 7));
      CHECK(reader.contents().losses == whole.losses);
      CHECK(reader.contents().warnings == whole.warnings);
      streamed += reader.why_whole().empty() ? 1 : 0;
      for (const io::FileFormat format : {io::FileFormat::tiff, io::FileFormat::png, io::FileFormat::jpeg})
        check_encoded_by_rows(whole, {.format = format}, 5);
      check_encoded_by_rows(whole, {.format = io::FileFormat::tiff, .tile = 16, .pyramid = true}, 11);
    }
  }
  CHECK(streamed > 50);
}

TEST_CASE("the last row has a say in how a frame is stored", "[rows]") {
  const auto with_last = [](Format format, auto first, auto last) {
    std::vector samples(40 * channels_of(format), first);
    samples.back() = last;
    return io::contents_of(image_of({2, 20}, format, samples));
  };
  using Byte = std::uint8_t;
  std::vector all{with_last(Format::u8x1, Byte{255}, Byte{77}), with_last(Format::u8x3, Byte{9}, Byte{77}),
                  with_last(Format::u8x1, Byte{0}, Byte{77}),   with_last(Format::f32x1, 3.0F, 0.5F),
                  with_last(Format::u8x4, Byte{255}, Byte{0}),  with_last(Format::f32x1, 3.0F, 4.0F)};
  all[0].frames[0].stored.bits = all[2].frames[0].stored.bits = 1;
  all[1].frames[0].palette = all[2].frames[0].palette = {{257 * 9, 257 * 9, 257 * 9, 0xffff}};
  all[2].frames[0].exact = true;
  all[3].frames[0].stored = {io::StoredSamples::Kind::signed_integer, 32};
  for (const io::Contents& contents : all) {
    for (const io::FileFormat format : {io::FileFormat::tiff, io::FileFormat::png, io::FileFormat::jpeg})
      check_encoded_by_rows(contents, {.format = format}, 3);
    const io::Frame& frame = contents.frames.front();
    const Bytes file = encoded_by_rows(contents, {.format = io::FileFormat::tiff}, 3).bytes;
    CHECK(identical(first_image(file, {.exact = frame.exact}), frame.image));
  }
}

TEST_CASE("a TIFF that takes several threads keeps its pixels in every layout", "[rows]") {
  io::Contents contents = io::contents_of(Image({1500, 1450}, Format::u8x3));
  io::Frame& frame = contents.frames.front();
  frame.bands = {Image(frame.size, Format::u8x1)};
  frame.band_count = 1;
  for (Image plane : io::planes_of(frame)) {
    for (std::size_t i = 0; i < plane.byte_count(); ++i) plane.data()[i] = static_cast<std::byte>(i / 5 % 251);
  }
  for (const auto& [compression, tile] : {std::pair{io::Compression::none, 0}, {io::Compression::deflate, 208}}) {
    frame.stored.planar = tile > 0;
    const Bytes file =
        encoded_by_rows(contents, {.format = io::FileFormat::tiff, .compression = compression, .tile = tile}, 333)
            .bytes;
    io::RowReader reader(file);
    CHECK(std::ranges::equal(read_by_rows(reader, 0, 0, 300), io::planes_of(frame), identical));
  }
}

TEST_CASE("damage below the rows that were read fails a PNG or a JPEG", "[rows]") {
  for (const io::FileFormat format : {io::FileFormat::png, io::FileFormat::jpeg}) {
    Bytes file = encoded(waves({300, 400}, Format::u8x3), format);
    std::fill_n(file.end() - 300, 100, 0xff);
    io::RowReader reader(file);
    reader.sources().front().read(0, Image({300, 10}, Format::u8x3).view());
    CHECK_REFUSED(reader.finish(), "damaged");
  }
}

TEST_CASE("rows that are missing, out of order or of another shape are refused", "[rows]") {
  const io::Contents contents = io::contents_of(waves({8, 8}, Format::u8x3));
  const auto give = [&](int top, Size size) {
    const auto source = [&](std::size_t, const std::vector<RowSink>& sinks) {
      sinks[0](top, waves(size, Format::u8x3));
    };
    io::encode_rows(contents, {}, source, [](std::uint64_t, ByteSpan) {});
  };
  CHECK_REFUSED(give(0, {8, 5}), "only 5 of a frame's 8 rows");
  CHECK_REFUSED(give(1, {8, 5}), "from the top");
  CHECK_REFUSED(give(0, {8, 9}), "from the top");
  CHECK_REFUSED(give(0, {7, 8}), "8 wide");
  const Bytes file = io::encode(contents, {}).bytes;
  CHECK_REFUSED(io::RowReader(file).sources()[0].read(5, Image({8, 4}, Format::u8x3).view()), "not among");
  CHECK_REFUSED(io::encode(contents, {.format = io::FileFormat::tiff, .tile = 20}), "multiple of 16");
}

}  // namespace
}  // namespace texflow::test
