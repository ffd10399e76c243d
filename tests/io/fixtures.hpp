#pragma once

#include <filesystem>
#include <initializer_list>
#include <texflow/io.hpp>

#include "runtime/core/source.hpp"
#include "runtime/io/containers/bytes.hpp"
#include "runtime/io/meaning/pixels.hpp"
#include "tests/support/catch.hpp"

namespace texflow::test {

/// A new empty folder, removed when the program ends.
std::filesystem::path new_folder();

bool has_pillow();
#define SKIP_WITHOUT_PILLOW() \
  if (!::texflow::test::has_pillow()) SKIP_TEST("it needs Python with Pillow and tifffile")
void run_python(const Source& script, std::initializer_list<std::filesystem::path> arguments);

/// What make_fixtures.py writes. These need Pillow.
const std::filesystem::path& fixture_folder();
Bytes fixture(const std::string& name);
/// What make_oddities.py writes.
Bytes oddity(const std::string& name);

/// Smooth waves, a little noise, and different in each channel.
Image waves(Size size, Format format);
/// Lossless where the format can be.
Bytes encoded(const Image& image, io::FileFormat format, const io::Metadata& metadata = {},
              const io::ColourSpace& colour = {});
io::Encoded written(const io::Contents& contents, io::FileFormat format);
/// Written and read again.
io::Contents round_trip(const io::Contents& contents, io::FileFormat format, const io::DecodeOptions& options = {});
Image first_image(ByteSpan file, const io::DecodeOptions& options = {});
/// Between semicolons.
std::string listed(const std::vector<io::Loss>& losses);
inline bool contains(ByteSpan bytes, std::string_view text) { return io::mentions(as_text(bytes), text); }
/// A packet with these attributes and elements, in which the usual prefixes are declared.
std::string xmp_of(std::string_view attributes, std::string_view elements = {});

template <class Sample>
Image image_of(Size size, Format format, const std::vector<Sample>& samples) {
  Image image(size, format);
  REQUIRE(samples.size() * sizeof(Sample) == image.byte_count());
  std::copy(samples.begin(), samples.end(), image.row<Sample>(0));
  return image;
}

std::vector<double> samples_of(const Image& image);
bool identical(const Image& a, const Image& b);
/// In dB. 0 if the sizes or formats differ.
double psnr_between(const Image& a, const Image& b);

enum class TestProfile { srgb, display_p3, linear_grey };
Bytes icc_profile(TestProfile which);

}  // namespace texflow::test
