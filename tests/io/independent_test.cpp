// texflow's pixels beside those of Pillow, or of vips where Pillow would lose bits.
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "tests/io/embedded.hpp"
#include "tests/io/fixtures.hpp"

namespace texflow::test {
namespace {

/// In dB; docs/formats.md states them.
double least_psnr(const io::Contents& header) {
  if (io::mentions(listed(header.losses), "CMYK")) return 45;
  if (header.file_format == io::FileFormat::avif) return 35;  // vips repeats chroma samples; we interpolate.
  return header.lossy ? 50 : INFINITY;
}

/// Returns the number of images compared.
int compare_independently(const std::filesystem::path& folder) {
  const auto out = new_folder();
  run_python(embedded::decode_independently, {folder, out});
  std::ifstream index(out / "index");
  Size size;
  int channels = 0;
  int bytes = 0;
  int number = 0;
  for (std::string path;
       index >> size.width >> size.height >> channels >> bytes && std::getline(index >> std::ws, path); ++number) {
    INFO(path);
    const Bytes file = read_bytes(path);
    if (size.width == 0 || !io::facts_of(io::detect_format(file).value()).available) {
      note_skip("some images need vips, or a codec that this build lacks");
      continue;
    }
    Image expected(size, make_format(bytes == 1 ? Depth::u8 : bytes == 2 ? Depth::u16 : Depth::f32, channels));
    std::ifstream(out / std::to_string(number))
        .read(expected.row<char>(0), static_cast<std::streamsize>(expected.byte_count()));

    Image image;
    CHECK(error_of([&] { image = first_image(file); }) == "no error");
    if (image.empty()) continue;
    const io::Contents header = io::probe(file);
    CHECK(header.frames[0].size == image.size());
    CHECK(header.frames[0].format == image.format());
    CHECK(io::format_named(std::filesystem::path(path).extension().string()) == header.file_format);
    // Pillow gives every animation alpha.
    if (header.frames.size() > 1 && channels == 4) image = io::adapt(image, Format::u8x4, {});
    CHECK(to_string(image.format()) == to_string(expected.format()));
    CHECK(psnr_between(image, expected) >= least_psnr(header));
  }
  return number;
}

TEST_CASE("files from other writers decode as they do elsewhere, in all eight orientations") {
  SKIP_WITHOUT_PILLOW();
  CHECK(compare_independently(fixture_folder()) >= 80);
}

TEST_CASE("what texflow writes decodes elsewhere as it does here") {
  SKIP_WITHOUT_PILLOW();
  const auto folder = new_folder();
  for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
    for (int channels = 1; channels <= 4; ++channels) {
      const Format format = make_format(depth, channels);
      for (const char* extension : {".jpg", ".png", ".tif", ".webp"}) {
        save(folder / (std::string(to_string(format)) + extension), waves({37, 21}, format));
      }
    }
  }
  CHECK(compare_independently(folder) == 48);
}

TEST_CASE("every image of the corpus decodes as it does elsewhere") {
  SKIP_WITHOUT_PILLOW();
  const char* corpus = std::getenv("TEXFLOW_CORPUS");
  if (corpus == nullptr) SKIP_TEST("TEXFLOW_CORPUS does not name a folder of images");
  CHECK(compare_independently(corpus) > 0);
}

}  // namespace
}  // namespace texflow::test
