#include "tests/io/fixtures.hpp"

#define CMS_NO_REGISTER_KEYWORD
#include <lcms2.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstring>
#include <random>

#include "runtime/core/numbers.hpp"
#include "tests/io/embedded.hpp"

namespace texflow::test {
namespace {

bool exits_well(std::vector<std::string> words) {
  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  int status = 1;
  return posix_spawnp(&child, pointers[0], nullptr, nullptr, pointers.data(), environ) == 0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

const std::string& python_with_pillow() {
  static const std::string found = [] {
    for (const char* python : {"/usr/bin/python3", "python3"}) {
      if (exits_well({python, "-c",
                      "import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, ['PIL', 'tifffile'])))"}))
        return python;
    }
    return "";
  }();
  return found;
}

struct ScratchRoot {
  ScratchRoot() : path(std::filesystem::temp_directory_path() / "texflow-io-XXXXXX") { REQUIRE(mkdtemp(path.data())); }
  ~ScratchRoot() {
    std::error_code ignored;
    if (getpid() == owner) std::filesystem::remove_all(path, ignored);  // And not a forked child.
  }
  pid_t owner = getpid();
  std::string path;
  int count = 0;
};

}  // namespace

std::filesystem::path new_folder() {
  static ScratchRoot root;
  auto folder = std::filesystem::path(root.path) / std::to_string(root.count++);
  std::filesystem::create_directory(folder);
  return folder;
}

bool has_pillow() { return !python_with_pillow().empty(); }

void run_python(const Source& script, std::initializer_list<std::filesystem::path> arguments) {
  std::vector<std::string> words = {python_with_pillow(), "-c", std::string(script.text)};
  words.insert(words.end(), arguments.begin(), arguments.end());
  INFO(script.path);
  REQUIRE(exits_well(words));
}

const std::filesystem::path& fixture_folder() {
  static const std::filesystem::path folder = [] {
    auto made = new_folder();
    run_python(embedded::make_fixtures, {made});
    return made;
  }();
  return folder;
}

Bytes fixture(const std::string& name) { return read_bytes(fixture_folder() / name); }

Bytes oddity(const std::string& name) {
  static const std::filesystem::path folder = [] {
    auto made = new_folder();
    run_python(embedded::make_oddities, {made});
    return made;
  }();
  return read_bytes(folder / name);
}

Image waves(Size size, Format format) {
  const int channels = channels_of(format);
  Image image(size, make_format(Depth::f32, channels));
  std::minstd_rand random(7);
  auto* sample = image.row<float>(0);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const double noise = static_cast<double>(random() % 100) * 1e-4;
      for (int c = 0; c < channels; ++c) {
        *sample++ = static_cast<float>(0.5 + 0.4 * std::sin(0.06 * x + c) * std::cos(0.05 * y - c) + noise);
      }
    }
  }
  return io::adapt(image, format, {});
}

io::Encoded written(const io::Contents& contents, io::FileFormat format) {
  return io::encode(contents, {.format = format, .lossless = format != io::FileFormat::jpeg});
}

Bytes encoded(const Image& image, io::FileFormat format, const io::Metadata& metadata, const io::ColourSpace& colour) {
  io::Contents contents = io::contents_of(image);
  contents.frames[0].metadata = metadata;
  contents.frames[0].colour = colour;
  return written(contents, format).bytes;
}

io::Contents round_trip(const io::Contents& contents, io::FileFormat format, const io::DecodeOptions& options) {
  return io::decode(written(contents, format).bytes, options);
}

Image first_image(ByteSpan file, const io::DecodeOptions& options) {
  return io::decode(file, options).frames.front().image;
}

std::string listed(const std::vector<io::Loss>& losses) {
  std::string text;
  for (const io::Loss& loss : losses) text += (text.empty() ? "" : "; ") + loss.what;
  return text;
}

std::string xmp_of(std::string_view attributes, std::string_view elements) {
  return R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
         R"(<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:tiff="http://ns.adobe.com/tiff/1.0/")"
         R"( xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:xmp="http://ns.adobe.com/xap/1.0/")"
         R"( xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" )" +
         std::string(attributes) + ">" + std::string(elements) + "</rdf:Description></rdf:RDF></x:xmpmeta>";
}

std::vector<double> samples_of(const Image& image) {
  const auto all = [&]<class Sample>(Sample) {
    return std::vector<double>(image.row<Sample>(0), image.row<Sample>(image.size().height));
  };
  const Depth depth = depth_of(image.format());
  if (depth == Depth::s16) return all(std::int16_t{});
  return depth == Depth::u8 ? all(std::uint8_t{}) : depth == Depth::f32 ? all(float{}) : all(std::uint16_t{});
}

bool identical(const Image& a, const Image& b) {
  return a.size() == b.size() && a.format() == b.format() && std::memcmp(a.data(), b.data(), a.byte_count()) == 0;
}

double psnr_between(const Image& a, const Image& b) {
  if (a.size() != b.size() || a.format() != b.format()) return 0;
  if (identical(a, b)) return INFINITY;
  const std::vector<double> first = samples_of(a);
  const std::vector<double> second = samples_of(b);
  double sum = 0;
  for (std::size_t i = 0; i < first.size(); ++i) sum += (first[i] - second[i]) * (first[i] - second[i]);
  return 20 * std::log10(full_scale(depth_of(a.format())) / std::sqrt(sum / static_cast<double>(first.size())));
}

Bytes icc_profile(TestProfile which) {
  const cmsCIExyY d65{0.3127, 0.3290, 1};
  const cmsCIExyYTRIPLE p3{{0.680, 0.320, 1}, {0.265, 0.690, 1}, {0.150, 0.060, 1}};
  const std::array srgb_curve = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  cmsToneCurve* curve = which == TestProfile::linear_grey ? cmsBuildGamma(nullptr, 1)
                                                          : cmsBuildParametricToneCurve(nullptr, 4, srgb_curve.data());
  const std::array curves = {curve, curve, curve};
  cmsHPROFILE profile = which == TestProfile::srgb         ? cmsCreate_sRGBProfile()
                        : which == TestProfile::display_p3 ? cmsCreateRGBProfile(&d65, &p3, curves.data())
                                                           : cmsCreateGrayProfile(cmsD50_xyY(), curve);
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile, nullptr, &size);
  Bytes bytes(size);
  cmsSaveProfileToMem(profile, bytes.data(), &size);
  cmsCloseProfile(profile);
  cmsFreeToneCurve(curve);
  return bytes;
}

}  // namespace texflow::test
