#include <random>

#include "runtime/io/codecs/codec.hpp"
#include "tests/io/fixtures.hpp"

namespace texflow::test {
namespace {

std::optional<Image> decoded_or_refused(ByteSpan file) {
  try {
    return first_image(file, {.max_pixels = 1 << 20});
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Calls `visit` with the name, bytes and pixels of each kind of file.
template <class Visit>
void for_each_fixture(Visit visit) {
  for (const auto& entry : std::filesystem::directory_iterator(fixture_folder())) {
    const std::string name = entry.path().filename();
    const Bytes file = fixture(name);
    if (name.starts_with("orientation") || !io::facts_of(io::detect_format(file).value()).available) continue;
    INFO(name);
    visit(name, file, first_image(file));
  }
}

Bytes with_bit_flipped(Bytes file, std::size_t bit) {
  file[bit / 8] ^= 1 << bit % 8;
  return file;
}

TEST_CASE("a truncated file fails, unless no pixel is missing") {
  SKIP_WITHOUT_PILLOW();
  for_each_fixture([](const std::string& name, const Bytes& file, const Image& whole) {
    if (name == "plain.pnm") return;  // A number cut short is still a number.
    const std::size_t size = file.size();
    for (const std::size_t kept :
         {size / 50, size / 8, size / 3, size / 2, size * 9 / 10, size - 30, size - 5, size - 1}) {
      INFO(kept << " of " << size << " bytes");
      const Bytes start(file.data(), file.data() + kept);
      const std::optional<Image> image = decoded_or_refused(start);
      CHECK((!image || identical(*image, whole)));
    }
  });
  CHECK_REFUSED(io::decode({}), "the file is empty");
  CHECK_REFUSED(io::decode(as_bytes("<html>404</html>")), "not an image");
  CHECK_REFUSED(io::decode(ByteSpan(fixture("RGB.jpg")).first(900)), "damaged JPEG: the file is truncated");
}

TEST_CASE("a flipped bit never crashes a reader, and never changes a PNG's pixels") {
  SKIP_WITHOUT_PILLOW();
  for_each_fixture([](const std::string& name, const Bytes& file, const Image& whole) {
    std::minstd_rand random(3);
    for (int round = 0; round < 24; ++round) {
      const std::size_t bit = random() % (8 * (round % 2 == 0 ? file.size() : std::min<std::size_t>(file.size(), 200)));
      INFO("bit " << bit);
      const std::optional<Image> image = decoded_or_refused(with_bit_flipped(file, bit));
      if (name.ends_with(".png")) CHECK((!image || identical(*image, whole)));
    }
  });
}

TEST_CASE("a PNG whose transparency has a damaged name is refused") {
  SKIP_WITHOUT_PILLOW();
  const Bytes file = fixture("transparent.png");
  const std::size_t name = as_text(file).find("tRNS");
  REQUIRE(name < file.size());
  for (std::size_t bit = 8 * name; bit < 8 * (name + 4); ++bit) CHECK(!decoded_or_refused(with_bit_flipped(file, bit)));
}

TEST_CASE("a JPEG with a hole, or cut short and closed, fails; padding and trailers are harmless") {
  const Bytes file = encoded(waves({320, 240}, Format::u8x3), io::FileFormat::jpeg);
  const auto replaced = [&](std::size_t from, std::size_t to, const Bytes& with) {
    Bytes result(file.data(), file.data() + from);
    io::append(result, with);
    io::append(result, ByteSpan(file).subspan(to));
    return result;
  };
  const std::size_t half = file.size() / 2;
  const std::size_t end = file.size() - 2;
  const Bytes repeat(&file[half], &file[half + 600]);
  for (const Bytes& damaged : {replaced(half, end, {}), replaced(half, half + 600, {}), replaced(half, half, repeat),
                               replaced(half, half + 2, {0xff, 0xd3})}) {
    CHECK_REFUSED(io::decode(damaged), "damaged JPEG");
    CHECK_FALSE(io::is_whole_baseline_jpeg(damaged));
  }
  const Image whole = first_image(file);
  CHECK(identical(first_image(replaced(end, end, Bytes(40))), whole));
  CHECK(identical(first_image(replaced(20, 20, {1, 2, 3})), whole));
  CHECK(identical(first_image(replaced(end + 2, end + 2, repeat)), whole));
  CHECK(io::is_whole_baseline_jpeg(replaced(end + 2, end + 2, repeat)));
}

TEST_CASE("the check before the GPU passes whole baseline JPEGs, and none that libjpeg finds damaged") {
  SKIP_WITHOUT_PILLOW();
  for_each_fixture([](const std::string& name, const Bytes& file, const Image&) {
    const bool baseline = name == "RGB.jpg" || name == "L.jpg" || name == "422.jpg" || name == "restarts.jpg";
    CHECK(io::is_whole_baseline_jpeg(file) == baseline);
    for (std::size_t bit = 0; baseline && bit < 8 * file.size(); bit += file.size() / 16) {
      const Bytes flipped = with_bit_flipped(file, bit);
      INFO("bit " << bit);
      if (!decoded_or_refused(flipped)) CHECK_FALSE(io::is_whole_baseline_jpeg(flipped));
    }
  });
}

TEST_CASE("quirks that leave every pixel are read, with a warning") {
  SKIP_WITHOUT_PILLOW();
  const auto check = [](ByteSpan quirky, ByteSpan clean, const char* warning) {
    INFO(warning);
    const io::Contents contents = io::decode(quirky);
    CHECK(identical(contents.frames[0].image, first_image(clean)));
    CHECK_HAS(contents.warnings.at(0), warning);
    CHECK(listed(written(contents, io::FileFormat::png).losses).empty());
  };
  for (const auto& [name, cut] : {std::pair("RGB.jpg", 2), {"progressive.jpg", 2}, {"RGB.png", 12}, {"P.gif", 1}}) {
    const Bytes file = fixture(name);
    check(ByteSpan(file).first(file.size() - cut), file, "end marker");
  }
  Bytes spare = fixture("RGB.jpg");
  spare.insert(spare.end() - 2, {9, 77, 201, 3, 54, 128, 19, 250, 33, 91, 6, 170, 42, 8, 99, 15});
  check(spare, fixture("RGB.jpg"), "spare bytes");
  check(oddity("text_checksum.png"), oddity("plain.png"), "checksum");
  check(oddity("spare_rows.png"), oddity("plain.png"), "spare bytes");
}

TEST_CASE("a progressive JPEG that stops between its scans fails") {
  SKIP_WITHOUT_PILLOW();
  const Bytes file = fixture("progressive.jpg");
  CHECK_REFUSED(io::decode(ByteSpan(file).first(as_text(file).rfind("\xff\xc4"))), "truncated");
}

TEST_CASE("a run-length BMP is read, with its jumps") {
  SKIP_WITHOUT_PILLOW();
  for (const char* name : {"runs8.bmp", "runs4.bmp"}) {
    const Bytes file = oddity(name);
    CHECK(samples_of(first_image(file, {.exact = true})) == std::vector<double>{0, 0, 2, 2, 1, 1, 1, 1, 1, 2, 3, 0});
    CHECK_REFUSED(io::decode(ByteSpan(file).first(file.size() - 6)), "truncated");
  }
}

TEST_CASE("a GIF whose data ends before its frame does fails") {
  SKIP_WITHOUT_PILLOW();
  Bytes file = fixture("P.gif");
  const std::size_t frame = as_text(file).find(std::string_view(",\0\0\0\0", 5));
  file[8] = file.at(frame + 7) = 90;
  CHECK_REFUSED(io::decode(file), "ends early");
}

}  // namespace
}  // namespace texflow::test
